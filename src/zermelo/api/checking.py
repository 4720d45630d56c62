"""`check`."""

from functools import partial

from zermelo.checks.full import check_fully
from zermelo.checks.report import Report
from zermelo.checks.subject import Truth
from zermelo.formats.games import as_game
from zermelo.model.game import Game
from zermelo.model.guided import GuidedRules
from zermelo.model.rules import Rules
from zermelo.model.types import Expansion, Payoff, Position
from zermelo.runtime.progress import ProgressOption, working
from zermelo.runtime.work import Work
from zermelo.solvers.checked import with_symmetry_proved
from zermelo.solvers.plan import FREE, Plan, make_plan
from zermelo.solvers.size import Size
from zermelo.solvers.solving import solve_rules


def check(game: Game, *, symmetry: bool = True, progress: ProgressOption = False) -> Report:
    """Look for mistakes in a game's rules, measure them, and say how they would be solved.

    Faults are in the report, and are not raised. Rules that cannot run raise ZermeloError.
    `symmetry=False` ignores `canonical`. `progress` is as in `solve`.
    """
    rules = GuidedRules(Rules(as_game(game, "check"), symmetry, trust=True), hooks=True)
    with working(1, None, progress) as work:
        plain = Rules(rules.game, symmetry, hooks=False)
        return check_fully(rules, partial(_truth, plain, work), _plan, work)


def _plan(rules: Rules, report: Report, sample: dict[Position, Expansion]) -> Plan:
    assert report.size
    size = Size.from_sample(rules, report.size.positions, report.size.kind == "exact", sample)
    return make_plan(rules, size, given=FREE if report.compiles else Plan("interpreted"))


def _truth(rules: Rules, work: Work) -> Truth:
    solved = solve_rules(rules, work)
    if rules.symmetric:
        solved = with_symmetry_proved(solved, 0, work)

    def truth(p: Position) -> tuple[Payoff, int]:
        entry = solved.table.entry(solved.rules.arc_to(p))
        assert entry
        return entry[0], entry[2]

    return truth
