"""The worst that can befall a strategy in a game with rewards, once its moves are fixed.

Give each position the worst total with which play can reach it. Play may then stop at an end, and
be paid its payoff too. Or it may go on for ever by moves that do not score, and be paid no more.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from zermelo.model.errors import VerificationError
from zermelo.model.types import Payoff
from zermelo.runtime.jit import Array, kernel
from zermelo.store.values.sums import ROOMY, Sums


class Paid(NamedTuple):
    """Some arcs or some positions, and the place of each one's number in a list."""

    items: Array
    places: Array
    numbers: list[Payoff]


def worst_total(
    first: Array, targets: Array, rewards: Paid, payoffs: Paid, side: int, compiles: bool
) -> tuple[Payoff, int]:
    """For the player on this side, from position 0. Also gives where that play ends, or circles."""
    sums, size = Sums([*rewards.numbers, *payoffs.numbers]), len(first) - 1
    gains, paid = ([side * (sums.code(n) or 0) for n in one.numbers] for one in (rewards, payoffs))
    kind = np.int64 if max(map(abs, [0, *gains, *paid])) * (size + 2) < ROOMY else object

    def run(function: kernel[..., Any], *arguments: Any) -> Any:
        runner: Callable[..., Any] = function.exactly if compiles else function.in_python
        return runner(*arguments)

    by_arc, totals = np.zeros(len(targets), kind), np.zeros(size, kind)
    by_arc[rewards.items] = np.array(gains, kind)[rewards.places]
    counts, queue = np.zeros((2, size + 1), np.int64)
    if not run(
        _least_totals, first, targets, by_arc, totals, counts, queue, np.zeros(size, np.uint8)
    ):
        raise VerificationError("The proof lets play go round a cycle that scores.")
    free = np.flatnonzero(by_arc == 0)
    sources, order = first.searchsorted(free, "right") - 1, np.argsort(targets[free], kind="stable")
    ways_on = np.bincount(sources, minlength=size)
    run(
        _peel,
        targets[free][order].searchsorted(np.arange(size + 1)),
        sources[order],
        ways_on,
        queue,
    )
    totals[payoffs.items] += np.array(paid, kind)[payoffs.places]
    stops = np.concatenate([payoffs.items, np.flatnonzero(ways_on)])
    if not len(stops):
        raise VerificationError("The proof lets play go round a cycle that scores.")
    worst = int(stops[totals[stops].argmin()])
    return sums.value(side * int(totals[worst])), worst


@kernel
def _least_totals(
    first: Array,
    targets: Array,
    gains: Array,
    totals: Array,
    counts: Array,
    queue: Array,
    is_queued: Array,
) -> bool:
    """Bellman and Ford's method. `counts` has the length of each path. False if none is least."""
    head, tail, counts[0] = 0, 1, 1
    while head != tail:
        node, head = queue[head], (head + 1) % len(queue)
        is_queued[node] = 0
        for arc in range(first[node], first[node + 1]):
            target, total = targets[arc], totals[node] + gains[arc]
            if not counts[target] or total < totals[target]:
                totals[target], counts[target] = total, counts[node] + 1
                if counts[target] > len(totals):
                    return False
                if not is_queued[target]:
                    queue[tail], is_queued[target] = target, 1
                    tail = (tail + 1) % len(queue)
    return True


@kernel
def _peel(first: Array, sources: Array, ways_on: Array, queue: Array) -> None:
    """On the reversed arcs. It leaves a way on just where an endless path begins."""
    done = count = 0
    for node in range(len(ways_on)):
        queue[count] = node
        count += ways_on[node] == 0
    while done < count:
        for arc in range(first[queue[done]], first[queue[done] + 1]):
            ways_on[sources[arc]] -= 1
            queue[count] = sources[arc]
            count += ways_on[sources[arc]] == 0
        done += 1
