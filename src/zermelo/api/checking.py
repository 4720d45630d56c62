"""`check`."""

from zermelo.api.solving import solve_rules, with_symmetry_proved
from zermelo.checks.full import check_fully
from zermelo.checks.report import Report
from zermelo.checks.subject import Truth
from zermelo.formats.games import as_game
from zermelo.model.game import Game
from zermelo.model.guided import GuidedRules
from zermelo.model.rules import Rules
from zermelo.model.types import Payoff, Position
from zermelo.runtime.progress import ProgressOption, working
from zermelo.runtime.work import Work


def check(game: Game, *, symmetry: bool = True, progress: ProgressOption = False) -> Report:
    """Look for mistakes in a game's rules, and measure their speed and the game's size.

    Faults are in the report, and are not raised. Rules that cannot run raise ZermeloError.
    `symmetry=False` ignores `canonical`. `progress` is as in `solve`.
    """
    rules = GuidedRules(Rules(as_game(game, "check"), symmetry, trust=True), hooks=True)
    with working(1, None, progress) as work:
        return check_fully(
            rules, lambda: _truth(Rules(rules.game, symmetry, hooks=False), work), work
        )


def _truth(rules: Rules, work: Work) -> Truth:
    stored = solve_rules(rules, work)
    if rules.symmetric:
        stored = with_symmetry_proved(stored, 0, work)

    def truth(p: Position) -> tuple[Payoff, int]:
        entry = stored.table.entry(stored.rules.arc_to(p))
        assert entry
        return entry[0], entry[2]

    return truth
