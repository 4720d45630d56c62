"""Where a search cannot close its bounds: solve all that can be reached from the position."""

import threading
import time
from contextlib import suppress
from itertools import islice

from zermelo.model.errors import ResourceError, UnknownPositionError, ZermeloError
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.work import Progress, Work
from zermelo.searchers.result import LONGEST_DRAW, SearchResult, proved_result
from zermelo.solvers.proving.symmetry import MOST_COMPILED, MOST_INTERPRETED
from zermelo.solvers.size import check_tables
from zermelo.solvers.solving import solve_rules
from zermelo.store.solved import Solved, best_line


class OutOfTime(Exception):
    pass


class Reachable:
    """It keeps its last solution, which may hold the next position too."""

    def __init__(self, rules: Rules, stop: threading.Event, work: Work) -> None:
        self._rules, self._stop, self._work = rules, stop, work
        self._solution: Solved | None = None
        self._too_large: set[Position] = set()
        self.shortage: str | None = None  # why the last position could not be solved

    def known(self, position: Position) -> SearchResult | None:
        with suppress(UnknownPositionError):
            return _result(self._solution, position) if self._solution else None
        return None

    def holding(self, position: Position) -> Solved | None:
        return self._solution if self.known(position) else None

    def solve(
        self, position: Position, deadline: float, unless_small: bool = False
    ) -> SearchResult | None:
        """None if the time or the memory runs out. `unless_small` lets a small game take longer."""
        if (found := self.known(position)) or position in self._too_large:
            return found
        self._solution = self.shortage = None

        def watch(progress: Progress) -> None:
            most = MOST_INTERPRETED if progress.note else MOST_COMPILED
            is_small = unless_small and (progress.total is not None or progress.positions <= most)
            if self._stop.is_set() or (time.monotonic() > deadline and not is_small):
                raise OutOfTime
            self._work.relay(progress)

        try:
            with Work(self._work.threads, self._work.limit, watch) as work:
                self._solution = solve_rules(_rooted(self._rules, position, work), work)
        except OutOfTime:
            return None
        except ResourceError as error:
            self._too_large.add(position)
            self.shortage = f"Search alone cannot close the bounds, and solving failed. {error}"
            return None
        return _result(self._solution, position)


def _rooted(rules: Rules, position: Position, work: Work) -> Rules:
    """What one position reaches may be far less than the dense tables, or outside them."""
    rules = rules.rooted_at(position)
    try:
        check_tables(rules, work)
    except ZermeloError:
        return rules.without_tables()
    return rules


def _result(solution: Solved, position: Position) -> SearchResult:
    exact, distance = solution.exact_value(position), solution.distance(position)
    line = tuple(
        m.move for m in islice(best_line(solution.moves, position), distance or LONGEST_DRAW)
    )
    note = f"The search solved all {len(solution.table):,} reachable positions instead."
    value = solution.value(position) if exact is None else exact
    found = proved_result(position, value, distance, line, len(solution.table), 0)
    return found._replace(
        bounds=solution.bounds(position),
        trusted=list(solution.trusted),
        note=f"{note}\n{solution.note}" if solution.note else note,
    )
