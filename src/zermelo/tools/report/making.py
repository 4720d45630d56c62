"""`report`: one pass over the solved game in batches, and then the odds."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from zermelo.api.opening import titled
from zermelo.api.solution import Solution
from zermelo.graphs.components import components
from zermelo.model.errors import ZermeloError
from zermelo.model.presenter import Presenter
from zermelo.model.types import PLAYER_NAMES
from zermelo.runtime.progress import ProgressOption, reporting
from zermelo.runtime.work import Work
from zermelo.store.appraisal import Appraisal, Appraiser
from zermelo.store.tier import Tier
from zermelo.tools import convention
from zermelo.tools.report.arena import Arena, ArenaBuilder
from zermelo.tools.report.census import Candidate, Census
from zermelo.tools.report.grading import grade
from zermelo.tools.report.lengths import lengths
from zermelo.tools.report.odds import all_odds
from zermelo.tools.report.rates import read_rates
from zermelo.tools.report.records import Opening, Puzzle, Rates
from zermelo.tools.report.result import Comparison, Report, compared
from zermelo.tools.report.sampling import LONGEST_GAME, sampled_odds
from zermelo.tools.report.totals import with_totals

MOST_PUZZLES = 1000
_NOTABLE_ERROR = 1e-6
_SAMPLED = (
    "The moves do not all fit in memory, so the odds come from games played at random, and the "
    f"shortest and the longest game are left out. Play counts as endless after {LONGEST_GAME:,} "
    "plies. For exact figures, raise --memory."
)
_NEAR_TIES = "The values are bounds, so two moves count as equally good where their bounds overlap."
_UNSETTLED = "At some rates play goes round so long that the odds are rough. Each has its error."


def report(
    game: object,
    *,
    error_rates: Iterable[object] | None = None,
    puzzles: int = 5,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: ProgressOption = False,
) -> Report | Comparison:
    """Describe a game's design: its fairness, its lengths, its choices, and the odds with errors.

    `game` is a Solution, a solution file's path, or anything that `solve` takes; or a dict of
    those by name, to compare. Each of `error_rates` is a rate for both players, or a pair; 0 is
    best play and 1 is random play.
    `puzzles` is how many of the hardest positions to list. The other keywords are those of `solve`.
    """
    rates = read_rates(error_rates)
    check_puzzles(puzzles)
    with reporting(progress) as shown:
        job: dict[str, Any] = {"threads": threads, "memory": memory, "progress": shown}

        def one(game: object) -> Report:
            title, solution = titled(game, job)
            with Work(threads, memory, shown) as work:
                return report_on(title, solution, rates, puzzles, work)

        if not isinstance(game, Mapping):
            return one(game)
        games = {str(label): (list[str](), partial(one, each)) for label, each in game.items()}
        return compared("A comparison", games)


def check_puzzles(puzzles: int) -> None:
    if not isinstance(puzzles, int) or not 0 <= puzzles <= MOST_PUZZLES:
        raise ZermeloError(f"puzzles must be from 0 to {MOST_PUZZLES:,}, not {puzzles!r}.")


def report_on(
    title: str, solution: Solution, rates: list[Rates], puzzles: int, work: Work
) -> Report:
    table, rules = solution.core.table, Presenter(solution.core.rules)
    openings = [
        Opening(rules.spell(rules.start, m.move), m.value, m.distance, m.probability)
        for m in solution.moves()
    ]
    census = Census(table, puzzles)
    appraiser, extremes = Appraiser(table, solution.core.rules, work, "There is no report"), None
    if arena := _measure(solution, appraiser, census, work):
        work.begin("ordering the positions")
        work.advance()
        found = components(arena.graph)
        extremes, odds = lengths(arena, found), all_odds(arena, found, rates, table.is_exact, work)
    else:
        odds = sampled_odds(solution.core, appraiser, rates, work)
    notes = [
        solution.note,
        not arena and _SAMPLED,
        not table.is_exact and _NEAR_TIES,
        any(each.error > _NOTABLE_ERROR and not each.games for each in odds) and _UNSETTLED,
    ]
    distances = {kind: dict(sorted(counts.items())) for kind, counts in census.distances.items()}
    moves, turns = sum(n * count for n, count in census.branching.items()), census.branching.total()
    return Report(
        game=title,
        value=solution.value(),
        bounds=solution.core.bounds(),
        distance=solution.distance(),
        chance=table.has_chance,
        scored=None if table.has_chance else table.is_scored,
        openings=openings,
        positions=len(solution),
        symmetry=rules.symmetric,
        ends=census.ends,
        mover_counts=solution.mover_counts,
        distances=distances if table.has_distances else None,
        lengths=extremes,
        branching=dict(sorted(census.branching.items())),
        mean_branching=moves / turns if turns else None,
        choices=census.choices,
        puzzles=[_puzzle(solution, rules, candidate) for candidate in census.hardest],
        odds=odds,
        notes=[note for note in notes if note],
        start=rules.show(rules.start),
        board=rules.draw(rules.start)[:-1],
        svg=rules.svg(rules.start),
        sides=rules.sides(),
        wins=table.payoffs_are_wins,
        **convention.record(solution.core.rules),
    )


def _measure(solution: Solution, appraiser: Appraiser, census: Census, work: Work) -> Arena | None:
    """Take the census. Gives the arena too, if it fits."""
    table, rules = solution.core.table, solution.core.rules
    builder = ArenaBuilder(table, work)

    def take(tier: Tier, rows: slice, arcs: Appraisal) -> None:
        grades = grade(table, arcs)
        census.add(tier, rows, arcs.batch, grades)
        builder.add(appraiser.offset(tier) + rows.start, arcs, grades.best)
        work.advance(len(arcs.batch.turn))

    work.begin("measuring", appraiser.count)
    for tier in appraiser.backwards():
        appraiser.visit(tier, partial(take, tier))
    start = rules.arc_to(rules.start)
    arena = builder.build(appraiser.number(start), start.sign, appraiser.boxes)
    return with_totals(arena, work) if arena and table.has_rewards else arena


def _puzzle(solution: Solution, rules: Presenter, candidate: Candidate) -> Puzzle:
    position = solution.core.table.codec.position(candidate.key)
    best, second, *others = solution.moves(position)
    return Puzzle(
        position=rules.show(position),
        board=rules.draw(position)[:-1],
        player=PLAYER_NAMES[rules.turn(position)],
        moves=2 + len(others),
        answer=rules.spell(position, best.move),
        value=best.value,
        next_best=second.value,
        depth=candidate.depth if solution.core.table.has_distances else None,
        svg=rules.svg(position),
    )
