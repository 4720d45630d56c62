"""Checking a search's proof in plain Python, by playing each strategy against every reply.

With one player's moves fixed, the opponent may reach any end that is left, or go round any cycle
for a payoff of 0. The worst of those is what the strategy guarantees. With rewards, see `scoring`.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from zermelo.model.errors import VerificationError
from zermelo.model.text import counted, value_text
from zermelo.model.types import Payoff, Position
from zermelo.proof.scoring import Paid, worst_total
from zermelo.runtime.work import Work
from zermelo.steppers.payoffs import possible_payoffs
from zermelo.store.following import following
from zermelo.store.proof import Proof, Strategy


class End(NamedTuple):
    """Of all the ends with one payoff: an example, and the fewest and the most plies to any."""

    position: Position
    soonest: int
    latest: int  # of no meaning if there is a cycle


class Play(NamedTuple):
    """All that can happen when a strategy is followed."""

    ends: dict[Payoff, End]
    has_cycle: bool
    nodes: int
    has_rewards: bool = False  # then `ends` has just the worst total, where play may also circle


Follow = Callable[[Proof, Strategy, Work], Play]


def check_proof(proof: Proof, follow: Follow, work: Work) -> int:
    """Returns the number of nodes. Raises VerificationError."""
    if not proof.strategies or (proof.distance is not None and len(set(proof.bounds)) > 1):
        raise VerificationError("The proof lacks a strategy.")
    work.begin("checking the proof")
    return sum(judge(proof, one, follow(proof, one, work)) for one in proof.strategies)


def judge(proof: Proof, strategy: Strategy, play: Play) -> int:
    rules, side, bound, distance = proof.rules, strategy.side, strategy.bound, proof.distance

    def fault(text: str) -> VerificationError:
        whose, least = ("first", "at least") if side > 0 else ("second", "at most")
        claim = f"{least} {value_text(bound)}" + (
            f" in {counted(distance, 'ply')}" if distance else ""
        )
        return VerificationError(f"The {whose} player's strategy does not prove {claim}: {text}.")

    def is_worse(a: Payoff, b: Payoff) -> bool:
        return a < b if side > 0 else a > b

    if play.has_rewards:
        ((total, end),) = play.ends.items()
        if distance is not None or strategy.horizon is not None:
            raise fault("the rules have rewards, and so no distance")
        if is_worse(total, bound):
            place = rules.describe(end.position)
            raise fault(f"play can come to position {place}, and pay {value_text(total)} in all")
        return play.nodes
    for payoff, end in play.ends.items():
        place = f"position {rules.describe(end.position)}, which pays {value_text(payoff)}"
        if is_worse(payoff, bound):
            raise fault(f"play can end at {place}")
        if (
            payoff == bound
            and is_worse(0, bound)
            and distance is not None
            and end.latest > distance
        ):
            raise fault(f"play can take {end.latest} plies to an end such as {place}")
        if payoff == bound and is_worse(bound, 0) and end.soonest < (distance or 0):
            raise fault(f"play can end after {end.soonest} plies at {place}")
    if play.has_cycle and is_worse(0, bound):
        raise fault("play can go on for ever")
    if strategy.horizon is not None:
        possible = possible_payoffs(rules.given)
        if not possible or any(is_worse(payoff, bound) for payoff in (0, *possible)):
            raise fault("it stops early, and these rules may have a payoff that is worse")
        if strategy.horizon + 1 < (distance or 0):
            raise fault(f"it stops after {strategy.horizon} plies")
    return play.nodes


def follow_in_python(proof: Proof, strategy: Strategy, work: Work) -> Play:
    whole, rules = proof.rules, following(proof, strategy)
    soonest, successors, payoffs = {rules.start: 0}, {}, dict[Position, Payoff]()
    rewards: list[Payoff] = []
    for p in (order := [rules.start]):
        work.advance(1)
        is_last = soonest[p] == strategy.horizon
        _, payoff, moves, *_ = expansion = (whole if is_last else rules).expand(p)
        successors[p] = [q for _, q in moves if not is_last]
        rewards += expansion.paid if not is_last else ()
        if payoff is not None:
            payoffs[p] = payoff
        for q in successors[p]:
            if q not in soonest:
                soonest[q] = soonest[p] + 1
                order.append(q)

    if any(rewards):
        numbers = {p: number for number, p in enumerate(order)}
        first = np.cumsum([0, *(len(successors[p]) for p in order)])
        targets = np.array([numbers[q] for p in order for q in successors[p]])
        paid = (
            _listed(range(len(rewards)), rewards),
            _listed(map(numbers.__getitem__, payoffs), payoffs.values()),
        )
        total, stop = worst_total(first, targets, *paid, strategy.side, compiles=False)
        return Play({total: End(order[stop], 0, 0)}, False, len(order), True)

    # In topological order, which leaves out just the positions on a cycle or after one.
    ways_in, latest = Counter(q for p in order for q in successors[p]), Counter[Position]()
    for p in (ready := [rules.start] * (not ways_in[rules.start])):
        for q in successors[p]:
            ways_in[q] -= 1
            latest[q] = max(latest[q], latest[p] + 1)
            ready += [q] * (not ways_in[q])
    ends: dict[Payoff, End] = {}
    for p, payoff in payoffs.items():
        end = ends.setdefault(payoff, End(p, soonest[p], 0))
        ends[payoff] = end._replace(latest=max(end.latest, latest[p]))
    return Play(ends, len(ready) < len(order), len(order))


def _listed(items: Iterable[int], numbers: Iterable[Payoff]) -> Paid:
    distinct: dict[Payoff, int] = {}
    places = [distinct.setdefault(number, len(distinct)) for number in numbers]
    return Paid(np.array(list(items), int), np.array(places, int), list(distinct))
