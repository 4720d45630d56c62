"""`check`."""

from zermelo.api.games import as_game
from zermelo.api.progress import ProgressOption, reporting
from zermelo.checks.full import check_fully
from zermelo.checks.report import Report
from zermelo.model.game import Game
from zermelo.model.guided import GuidedRules
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work


def check(game: Game, *, symmetry: bool = True, progress: ProgressOption = False) -> Report:
    """Look for mistakes in a game's rules, and measure their speed and the game's size.

    Faults are in the report, and are not raised. Rules that cannot run raise ZermeloError.
    `symmetry=False` ignores `canonical`. `progress` is as in `solve`.
    """
    rules = GuidedRules(Rules(as_game(game, "check"), symmetry), hooks=True)
    with reporting(progress) as report, Work(1, None, report) as work:
        return check_fully(rules, work)
