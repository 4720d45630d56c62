"""How far a search has come, in words."""

from zermelo.model.text import value_text
from zermelo.model.types import Payoff
from zermelo.runtime.progress import duration
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.searchers.table.walker import Fork

_PLIES, _LEAST_DONE = 12, 0.002


def news(bounds: tuple[Payoff, Payoff], path: list[Fork], moves: int, seconds: float) -> str:
    """`moves` is the number at the root, and `seconds` the time spent on the question in hand."""
    parts = ["value " + " to ".join(map(value_text, bounds))]
    if path:
        parts.append(f"{moves - len(path[0].waiting) - 1} of {moves} first moves settled")
        if path[0].draft < MAX_PLY:
            parts.append(f"{path[0].draft} plies deep")
        if (done := _share_done(path)) > _LEAST_DONE:
            left = seconds * (1 - done) / done
            span = " to ".join(dict.fromkeys([duration(left / 10), duration(left)]))
            parts.append(f"perhaps {span} more for this pass")
    return f" ({'; '.join(parts)})"


def _share_done(path: list[Fork]) -> float:
    """At every other ply one move will do, and at the rest all must fail.

    Later moves are mostly cheaper, since the table knows more. So this is seldom too high.
    """
    path = path[:_PLIES]
    refuted = max((path[::2], path[1::2]), key=lambda forks: sum(fork.failed for fork in forks))
    done, share = 0.0, 1.0
    for fork in refuted:
        share /= fork.failed + 1 + len(fork.waiting)
        done += share * fork.failed
    return done
