"""`check`."""

from zermelo.api.games import as_game
from zermelo.api.progress import ProgressOption, working
from zermelo.checks.full import check_fully
from zermelo.checks.report import Report
from zermelo.model.game import Game
from zermelo.model.guided import GuidedRules
from zermelo.model.rules import Rules


def check(game: Game, *, symmetry: bool = True, progress: ProgressOption = False) -> Report:
    """Look for mistakes in a game's rules, and measure their speed and the game's size.

    Faults are in the report, and are not raised. Rules that cannot run raise ZermeloError.
    `symmetry=False` ignores `canonical`. `progress` is as in `solve`.
    """
    rules = GuidedRules(Rules(as_game(game, "check"), symmetry, trust=True), hooks=True)
    with working(1, None, progress) as work:
        return check_fully(rules, work)
