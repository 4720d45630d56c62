"""How long a match must be for the better player to win it."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle, islice

from zermelo.tools.matches.plan import CHALLENGER, CHAMPION, Chances
from zermelo.tools.matches.records import GamesNeeded
from zermelo.tools.matches.recurrence import spreads

LIMIT = 10_000
_ROUNDING = 1e-12  # relative: a chance that is exactly the target has reached it


def games_needed(pattern: Sequence[Chances], target: Fraction) -> GamesNeeded:
    """Every length is tried, since one more game can lower the chance: it may allow a tie, or
    give the weaker player another White."""
    edge = sum(chances.win - chances.loss for chances in pattern)
    if edge == 0:
        return GamesNeeded(float(target), None, None, None, LIMIT)
    allowed = float(1 - target) * (1 + _ROUNDING)
    enough: list[bool] = []
    for spread in spreads(islice(cycle(pattern), LIMIT), exact=False):
        failing = spread.between(-LIMIT, 0) if edge > 0 else spread.between(0, LIMIT)
        enough.append(failing <= allowed and bool(enough))
    games = enough.index(True) if any(enough) else None
    steady = len(enough) - enough[::-1].index(False) if enough[-1] else None
    return GamesNeeded(float(target), CHAMPION if edge > 0 else CHALLENGER, games, steady, LIMIT)
