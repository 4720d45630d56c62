"""The odds in fractions.

A node's expected visits are 1 at the start, plus what each node before it passes on. Those are the
equations of a chain's values, with the arcs turned round.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from zermelo.graphs.components import Components
from zermelo.model.types import CHANCE
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.solvers.methods.chance.markov import Row, chain_values
from zermelo.tools.report.arena import Arena
from zermelo.tools.report.records import Odds, Rates

EXACT_NODES = 10_000
_EFFORT = 1.2e5  # in operations on small fractions
_ZERO = Fraction(0)


class TooLongError(Exception):
    pass


def exact_odds(arena: Arena, found: Components, rests: Array, rates: Rates, work: Work) -> Odds:
    """Raises TooLongError if the fractions are too much work."""
    effort = _EFFORT

    def spend(typical: Fraction, operations: int) -> None:
        nonlocal effort
        bits = typical.denominator.bit_length()
        effort -= operations * (1 + bits / 500 + (bits / 2000) ** 2)
        work.advance()
        if effort < 0:
            raise TooLongError

    into: dict[int, Row] = {arena.start: {}}
    for node in (reached := [arena.start]):
        for target, chance in () if rests[node] else _steps(arena, node, rates):
            spend(chance, 1)
            if target not in into:
                reached.append(target)
            row = into.setdefault(target, {})
            row[node] = row[node] + chance if node in row else chance
    rows = {node: into[node] for node in found.nodes[::-1].tolist() if node in into}
    visits = chain_values(rows, dict.fromkeys(rows, _ZERO) | {arena.start: Fraction(1)}, spend)

    paid: defaultdict[Fraction, Fraction] = defaultdict(Fraction)
    for end, place in zip(arena.ends.tolist(), arena.payoff_places.tolist()):
        paid[arena.payoffs[place]] += visits.get(end, _ZERO)
    win = sum((chance for payoff, chance in paid.items() if payoff > 0), _ZERO)
    loss = sum((chance for payoff, chance in paid.items() if payoff < 0), _ZERO)
    endless = 1 - win - paid[_ZERO] - loss
    expected = sum((payoff * chance for payoff, chance in paid.items()), _ZERO)
    for node in visits.keys() - set(arena.ends.tolist()) if len(arena.totals) else ():
        if rests[node]:  # endless play keeps what it has been paid
            expected += visits[node] * arena.payoffs[arena.totals[node]]
    plies = None if endless else sum((n for node, n in visits.items() if not rests[node]), _ZERO)
    return Odds(rates, win, paid[_ZERO], loss, endless, expected, plies)


def _steps(arena: Arena, node: int, rates: Rates) -> Iterator[tuple[int, Fraction]]:
    """Where play can go next, and how likely that is."""
    arcs = slice(arena.graph.first[node], arena.graph.first[node + 1])
    if arena.graph.turn[node] == CHANCE:
        weights = [arena.weights[place] for place in arena.graph.weights[arcs].tolist()]
        total = sum(weights)
        chances = [weight / total for weight in weights]
    else:
        rate, best = rates[arena.graph.turn[node]], arena.best[arcs].tolist()
        slip = rate / len(best)
        chances = list(map((slip, slip + (1 - rate) / sum(best)).__getitem__, best))
    return (
        (arc >> 1, chance)
        for arc, chance in zip(arena.graph.arcs[arcs].tolist(), chances)
        if chance
    )
