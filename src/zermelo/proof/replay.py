"""Replay positions in Python: all of them, or as many as there is time for."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules
from zermelo.model.types import FIRST, Position
from zermelo.proof.referee import Claim, Referee
from zermelo.proof.totals import check_codes_mirror_values, check_totals
from zermelo.runtime.forks import can_fork, in_forks
from zermelo.runtime.work import Work, pieces
from zermelo.store.sampling import spread
from zermelo.store.table import Table
from zermelo.store.tier import Tier
from zermelo.store.unpacked import unpacked

_AT_A_TIME = 64
_A_TASK = 1 << 7
_REMEMBERED = 1 << 16

Comparison = Callable[[Keys], list[Position]]  # gives those where machine code is not as Python


def referee_for(table: Table, rules: Rules) -> Referee:
    @lru_cache(_REMEMBERED)
    def stored(p: Position) -> Claim | None:
        try:
            return table.entry(rules.arc_to(p))
        except IndexError:
            text = rules.describe(p)
            raise VerificationError(f"Position {text} has a value that no end has.") from None

    return Referee(rules, stored)


def disagreement(rules: Rules, p: Position) -> VerificationError:
    return VerificationError(
        "The compiled rules and the interpreted rules disagree at position "
        f"{rules.describe(p)}. If the rules depend on the position alone, this is a fault in "
        "zermelo: please report it."
    )


def compare_engines(
    table: Table, rules: Rules, comparisons: Sequence[Comparison], work: Work
) -> None:
    """At every stored position, in an order that makes it a fair sample if it is cut short."""
    work.begin("replaying in Python")
    for keys in spread(table, _AT_A_TIME):
        for compare in comparisons:
            try:
                differing = compare(keys)
            except NoKeyError as error:
                differing = error.positions
            if differing:
                raise disagreement(rules, differing[0])
        work.advance(len(keys))


def replay_all(table: Table, rules: Rules, trust: bool, processes: int, work: Work) -> None:
    """The whole proof, by the referee. With `trust`, that of the reduced game."""
    work.begin("verifying in Python", sum(len(tier.index) for tier in table.tiers))
    if table.has_chance != rules.has_chance:
        raise VerificationError("The solution and the rules disagree on whether there is chance.")
    check_codes_mirror_values(table.values)
    replay = _Replay(unpacked(table, work), rules, trust)
    tasks = [
        (number, rows)
        for number, tier in enumerate(table.tiers)
        for rows in pieces(len(tier.index), _A_TASK)
    ]
    parts: list[list[list[int]]] = [[] for _ in table.tiers]
    for (number, rows), totals in zip(tasks, _shared_out(replay, tasks, processes, work)):
        parts[number].append(totals)
        work.advance(rows.stop - rows.start)
    for root in rules.roots():
        replay.check_root(root)
        work.advance()
    for tier, totals_by_task in zip(table.tiers, parts if not table.has_chance else []):
        check_totals(tier, np.array(totals_by_task))


class _Replay:
    def __init__(self, table: Table, rules: Rules, trust: bool) -> None:
        self._table, self._rules, self._trust = table, rules, trust
        self._referee = referee_for(table, rules)
        self.watch: Callable[[], None] = lambda: None

    def check_root(self, root: Position) -> None:
        self._referee.claim(root)
        if not self._trust:
            self._referee.check_reachable([root], self.watch)

    def check(self, task: tuple[int, slice]) -> list[int]:
        """Gives how many of these positions are won, drawn and lost, and the greatest distance."""
        tier, totals = self._table.tiers[task[0]], [0, 0, 0, 0]
        for row, key in enumerate(arrays.to_ints(tier.index.read(task[1])), task[1].start):
            p = self._stored_at(tier, row, key)
            if self._trust:
                self._referee.check(p)
            else:
                self._referee.check_class(p, self.watch)
            value, _, distance = self._referee.claim(p)
            totals[(2 * ((value > 0) != (self._rules.turn(p) == FIRST))) if value else 1] += 1
            totals[3] = max(totals[3], distance)
            self.watch()
        return totals

    def _stored_at(self, tier: Tier, row: int, key: int) -> Position:
        """The referee looks rows up by their positions, so each must be found in its own place."""
        p = self._table.codec.position(key)
        holder, found = self._table.locate(self._rules.arc_to(p))
        if holder is not tier or found != row:
            text = self._rules.describe(p)
            raise VerificationError(f"Position {text} is not stored where a look-up would find it.")
        return p


def _shared_out(
    replay: _Replay, tasks: list[tuple[int, slice]], processes: int, work: Work
) -> Iterator[list[int]]:
    def prepare() -> None:
        (own := Work(1, work.limit)).begin("verifying in Python")
        replay.watch = own.advance

    replay.watch, processes = work.advance, min(processes, len(tasks) // 4)
    if processes < 2 or not can_fork():
        return map(replay.check, tasks)
    return in_forks(replay.check, tasks, processes, prepare)
