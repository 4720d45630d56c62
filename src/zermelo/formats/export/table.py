"""A solution as a table's rows: both strategies and the certificate, one row a representative."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zermelo.formats.table import Row, to_cell, write_rows
from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.model.blame import move_text
from zermelo.model.rules import Rules
from zermelo.model.text import value_text
from zermelo.model.types import CHANCE, PLAYER_NAMES
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.store.appraisal import Appraiser
from zermelo.store.solved import Solved
from zermelo.store.table import Table
from zermelo.store.tier import Tier

_UNWRITTEN = "The table was not written"
_NO_MOVE = -1


def write_table(path: Path, solved: Solved, work: Work) -> None:
    write_rows(path, solved.table, _Rows(solved.table, solved.rules, work).all(), work)


class _Choices(NamedTuple):
    """A batch of positions, and the number of each one's best move, or _NO_MOVE."""

    keys: Keys
    turns: Array
    best: Array
    columns: dict[str, Array]


class _Rows:
    """The best moves are picked in batches. Python is asked only for the text."""

    def __init__(self, table: Table, rules: Rules, work: Work) -> None:
        self._table, self._rules, self._work = table, rules, work
        self._appraiser = Appraiser(table, rules, work, _UNWRITTEN, in_order=True)
        self._value_text = lru_cache(1024)(lambda code: value_text(table.values.value(code)))

    def all(self) -> Iterator[Row]:
        for tier in self._appraiser.backwards():
            batches = pieces(self._table.listed_in(tier), self._appraiser.batch_size)
            for wave in pieces(len(batches), self._work.threads):
                for choices in self._work.map(partial(self._choose, tier), batches[wave]):
                    yield from self._rows(choices)

    def _choose(self, tier: Tier, rows: slice) -> _Choices:
        """The first of each position's best moves."""
        keys = tier.index.read(rows)
        arcs = self._appraiser.appraise(keys)
        turns, first = arcs.batch.turn.copy(), arcs.batch.first
        chooses = (np.diff(first) > 0) & (turns != CHANCE)
        starts, good = first[:-1][chooses], np.flatnonzero(arcs.best)
        best = np.full(len(keys), _NO_MOVE)
        best[chooses] = good[good.searchsorted(starts)] - starts
        self._work.advance()
        return _Choices(keys, turns, best, self._appraiser.read(tier, rows))

    def _rows(self, choices: _Choices) -> Iterator[Row]:
        positions = map(self._table.codec.position, arrays.to_ints(choices.keys))
        names = self._table.values.columns
        columns = [choices.turns, choices.best, *(choices.columns[name] for name in names)]
        for position, turn, best, *stored in zip(positions, *(c.tolist() for c in columns)):
            value, distance, *certificate = self._numbers(*stored)
            move = ""
            if best != _NO_MOVE:
                move = to_cell(move_text(self._appraiser.labels(position, best + 1)[best]))
            text = to_cell(self._rules.show(position))
            yield text, PLAYER_NAMES[turn], value, distance, move, *certificate

    def _numbers(self, first: Any, second: Any) -> Row:
        """From the two stored columns: the value, the distance, and with chance the bounds."""
        if not self._table.is_exact:
            return (first + second) / 2, None, first, second, 0, 0
        value = self._value_text(first)
        if not self._table.has_chance:
            return value, second if first and self._table.has_distances else None
        return value, None, value, value, second * (first > 0), second * (first < 0)
