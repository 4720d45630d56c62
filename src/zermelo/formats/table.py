"""A solution as a CSV table: both strategies and the certificate, one row a representative."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zermelo.formats.files import DiskFullError, replacing
from zermelo.formats.text import value_text
from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.model.blame import move_text
from zermelo.model.errors import rules_changed
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, FIRST, PLAYER_NAMES, Move, Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.steppers.batch import Stepper
from zermelo.store.found import Found
from zermelo.store.lookup import Lookup
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table, Tier

COLUMNS = ("position", "player", "value", "distance", "move")
CHANCE_COLUMNS = ("lower", "upper", "lower_rank", "upper_rank")

# Quotes before a formula count as part of it, so that "'=1" and "=1" get different cells.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@\uff0d\uff1d\uff0b\uff20])")
_UNWRITTEN = "The table was not written"
_NO_MOVE = -1
_ROWS_A_WRITE = 256

Row = tuple[Any, ...]


def to_cell(text: str) -> str:
    """The text, with a ' before it if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    """The text that `to_cell` was given."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def write_table(path: Path, table: Table, rules: Rules, stepper: Stepper, work: Work) -> None:
    work.begin("writing the table", len(table))
    rows = _Rows(table, rules, stepper, work).all()
    try:
        with replacing(path) as file:
            file.write(f"{','.join(COLUMNS + CHANCE_COLUMNS * table.has_chance)}\r\n".encode())
            while some := list(islice(rows, _ROWS_A_WRITE)):
                text = io.StringIO()
                csv.writer(text).writerows(some)
                file.write(text.getvalue().encode(errors="backslashreplace"))
                work.advance(len(some))
    except DiskFullError as error:
        raise DiskFullError(
            f"{error} It stopped after {work.positions:,} of {len(table):,} rows. "
            "Make room, or write the table to another disk."
        ) from error


class _Choices(NamedTuple):
    """A batch of positions, and the number of each one's best move, or _NO_MOVE."""

    keys: Keys
    turns: Array
    best: Array
    columns: dict[str, Array]


class _Rows:
    """The stepper picks the best moves, in batches. Python is asked only for the text."""

    def __init__(self, table: Table, rules: Rules, stepper: Stepper, work: Work) -> None:
        self._table, self._rules, self._stepper, self._work = table, rules, stepper, work
        self._lookup = Lookup(table, work)
        self._value_text = lru_cache(1024)(lambda code: value_text(table.values.value(code)))

    def all(self) -> Iterator[Row]:
        for tier in self._lookup.backwards():
            batches = pieces(self._table.listed_in(tier), self._stepper.batch_size)
            for wave in pieces(len(batches), self._work.threads):
                for choices in self._work.map(partial(self._choose, tier), batches[wave]):
                    yield from self._rows(choices)

    def _choose(self, tier: Tier, slots: slice) -> _Choices:
        """Each position's first arc among those that its player likes best."""
        keys = tier.index.read(slots)
        try:
            batch = self._stepper.step(keys)
        except NoKeyError:
            raise rules_changed(_UNWRITTEN) from None
        degrees = np.diff(batch.first)
        sides = batch.sign * np.where(batch.turn == FIRST, 1, -1).repeat(degrees)
        liking = np.empty(len(batch.keys), np.int64 if self._table.is_exact else np.float64)
        for found in self._lookup.find(batch.keys, batch.tier):
            if (found.slots == ABSENT).any():
                raise rules_changed(_UNWRITTEN)
            liking[found.places] = _liking(found, sides[found.places])
        best, starts = np.full(len(keys), _NO_MOVE), batch.first[:-1][degrees > 0]
        if len(starts):
            most = np.maximum.reduceat(liking, starts).repeat(degrees[degrees > 0])
            good = np.flatnonzero(liking == most)
            best[degrees > 0] = good[good.searchsorted(starts)] - starts
        best[batch.turn == CHANCE] = _NO_MOVE
        self._work.advance()
        return _Choices(
            keys, batch.turn.copy(), best, {n: c[slots] for n, c in tier.columns.items()}
        )

    def _rows(self, choices: _Choices) -> Iterator[Row]:
        positions = map(self._table.codec.position, arrays.to_ints(choices.keys))
        names = ("codes", "distances") if self._table.is_exact else ("lower", "upper")
        columns = [choices.turns, choices.best, *(choices.columns[name] for name in names)]
        for position, turn, best, *stored in zip(positions, *(c.tolist() for c in columns)):
            value, distance, *certificate = self._numbers(*stored)
            move = "" if best == _NO_MOVE else to_cell(move_text(self._move(position, best)))
            text = to_cell(self._rules.show(position))
            yield text, PLAYER_NAMES[turn], value, distance, move, *certificate

    def _numbers(self, first: Any, second: Any) -> Row:
        """From the two stored columns: the value, the distance, and with chance the bounds."""
        if not self._table.is_exact:
            return (first + second) / 2, None, first, second, 0, 0
        value = self._value_text(first)
        if not self._table.has_chance:
            return value, second if first else None
        return value, None, value, value, second * (first > 0), second * (first < 0)

    def _move(self, position: Position, number: int) -> Move:
        try:  # the later moves need not be made, nor any be checked again
            return next(islice(self._rules.game.moves(position), number, None))[0]
        except Exception:
            self._rules.expand(position)  # words the error, if it is one in the rules
            raise rules_changed(_UNWRITTEN) from None


def _liking(found: Found, sides: Array) -> Array:
    """What each arc guarantees to its player, and after that, how soon a win or late a loss."""
    if "codes" not in found.columns:
        return np.where(sides > 0, found.column("lower"), -found.column("upper"))
    codes = found.column("codes") * sides
    liking: Array = (codes << 32) - np.sign(codes) * found.column("distances")
    return liking
