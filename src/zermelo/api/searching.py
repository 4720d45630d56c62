"""`search`."""

from typing import TYPE_CHECKING

from zermelo.formats.games import as_game
from zermelo.games import is_built_in
from zermelo.model.rules import GAME_START, Rules
from zermelo.model.types import Position
from zermelo.runtime.progress import ProgressOption, reporting
from zermelo.runtime.work import Work
from zermelo.searchers.result import SearchResult
from zermelo.searchers.searching import Request, search_one

if TYPE_CHECKING:
    from zermelo.solvers.plan import Plan


def search(
    game: object,
    position: Position = GAME_START,
    *,
    depth: int | None = None,
    seconds: float | None = None,
    algorithm: str | None = None,
    trace: bool = False,
    min_first: bool = False,
    symmetry: bool = True,
    hooks: bool = True,
    trust: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: ProgressOption = False,
    _plan: "Plan | None" = None,
) -> SearchResult:
    """Find the value of one position, by default the start, without solving the whole game.

    `depth`, in plies, and `seconds` stop the search short of the end of the game, where it takes
    `evaluate` for the value. The result says whether it is proved, and its bounds always are.

    `algorithm` is "table", or the textbook's "alphabeta" or "minimax". It is "alphabeta" by default
    on a tree, and with `trace`, which records each node of a small search. `hooks=False` ignores
    the game's SearchHooks, which only put the moves in order unless `trust` is given. The result's
    `trusted` lists the methods that it rests on. The other arguments are those of `solve`.

    On Ctrl-C, the KeyboardInterrupt has what was found so far as its `result`.
    """
    request = Request(
        depth, seconds, algorithm, trace, hooks, stepper=_plan.stepper if _plan else ""
    )
    with reporting(progress) as report, Work(threads, memory, report) as work:
        found = as_game(game, "search", work, min_first)
        rules = Rules(found, symmetry, trust=bool(trust) or is_built_in(found))
        return search_one(request, rules, position, work)
