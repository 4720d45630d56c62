"""A solution as NumPy arrays to train on, one row a representative."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from zermelo.formats.outputs import ARRAYS
from zermelo.keys.arrays import to_ints
from zermelo.model import records
from zermelo.model.blame import move_text
from zermelo.model.frozen.forms import Frozen, Unordered
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.store.appraisal import Appraiser
from zermelo.store.solved import Solved
from zermelo.store.table import Table
from zermelo.store.tier import Tier

NOTHING = -1  # no distance, or no move
_ROWS = 1 << 12  # of positions that Python holds at a time


def to_arrays(solved: Solved, work: Work) -> dict[str, Array]:
    table, rules = solved.table, solved.rules
    work.require(16 * len(table))
    work.begin("making the arrays", len(table))
    builder = _Rows(table, rules, work)
    batches = [(t, rows) for t in table.tiers for rows in pieces(table.listed_in(t), _ROWS)]
    parts = [builder.of(*batch) for batch in batches]
    work.require(sum(array.nbytes for part in parts for array in part.values()))
    positions = _stacked([part.pop("position", None) for part in parts])
    if positions is None:
        texts = [np.array([*map(rules.show, builder.positions(*batch))]) for batch in batches]
        work.require(len(table) * max(text.itemsize for text in texts))
        positions = np.concatenate(texts)
    whole = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    degrees = whole.pop("degree")
    work.require(6 * len(table) * int(degrees.max()))
    is_move = np.arange(degrees.max()) < degrees[:, None]
    for name, padding in (("moves", NOTHING), ("best", False)):
        padded = np.full(is_move.shape, padding, whole[name].dtype)
        padded[is_move] = whole[name]
        whole[name] = padded
    return {"position": positions, **whole, "move_names": np.array(list(builder.names), str)}


def write_arrays(path: Path, arrays: dict[str, Any]) -> None:
    with ARRAYS.writing(path) as file:
        np.savez(file, **arrays)


class _Rows:
    """The stepper finds the best moves. Python is asked only for positions and moves' names."""

    def __init__(self, table: Table, rules: Rules, work: Work) -> None:
        self._table, self._rules, self._work = table, rules, work
        self._appraiser = Appraiser(table, rules, work, in_order=True)
        self.names: dict[str, int] = defaultdict(count().__next__)

    def positions(self, tier: Tier, rows: slice) -> list[Position]:
        return list(map(self._table.codec.position, to_ints(tier.index.read(rows))))

    def of(self, tier: Tier, rows: slice) -> dict[str, Array]:
        """`moves` and `best` have an item for each move, and the rest for each position."""
        arcs = self._appraiser.appraise(tier.index.read(rows))
        positions = self.positions(tier, rows)
        turns, degrees = arcs.batch.turn.astype(np.int8), np.diff(arcs.batch.first)
        best = arcs.best[(turns != CHANCE).repeat(degrees)]
        degrees[turns == CHANCE] = 0
        lower, upper = map(self._appraiser.read(tier, rows).__getitem__, self._table.values.bounds)
        distances = np.full(len(turns), NOTHING, np.int32)
        if self._table.has_distances:
            distances[lower != 0] = tier.distances[rows][lower != 0]
        self._work.advance(len(turns))
        return {
            **({} if (numbers := _as_numbers(positions)) is None else {"position": numbers}),
            "player": turns,
            "value": self._table.values.floats(lower, upper),
            "distance": distances,
            "degree": degrees,
            "moves": self._moves(positions, degrees),
            "best": best,
        }

    def _moves(self, positions: list[Position], degrees: Array) -> Array:
        choosing = ((p, degree) for p, degree in zip(positions, degrees.tolist()) if degree)
        labels = (move for p, degree in choosing for move in self._appraiser.labels(p, degree))
        return np.array([self.names[move_text(move)] for move in labels], np.int32)


def _as_numbers(positions: list[Position]) -> Array | None:
    """A row of each position's fields, if they are all numbers that an array holds exactly."""
    with suppress(ValueError, TypeError):
        if (
            isinstance(positions[0], int | tuple)
            and not isinstance(positions[0], Frozen)
            and (rows := np.array(positions)).dtype.kind in "bi"
        ):
            return _narrowed(rows.reshape(len(positions), -1))
    fields = [list(_fields(position)) for position in positions]
    if all(
        isinstance(field, int | float | np.number | np.bool_) for row in fields for field in row
    ):
        for kind in (np.int64, np.uint64, np.float64):
            with suppress(ValueError, OverflowError):
                if (rows := np.array(fields, kind)).tolist() == fields:
                    return _narrowed(rows)
    return None


def _fields(value: Any) -> Iterator[Any]:
    parts = value[1:] if isinstance(value, Frozen) else records.fields(value)
    if parts is None or isinstance(value, Unordered):
        yield value
        return
    for part in parts or ():
        yield from _fields(part)


def _narrowed(rows: Array) -> Array:
    for kind in (np.int8, np.int16, np.int32) if rows.dtype.kind in "bi" else ():
        if (rows.astype(kind) == rows).all():
            return rows.astype(kind)
    return rows


def _stacked(parts: list[Any]) -> Array | None:
    """One array of them all, if they are all there, equally wide, and lose nothing by it."""
    if any(part is None or part.shape[1] != parts[0].shape[1] for part in parts):
        return None
    if len({part.dtype.kind for part in parts}) == 1:
        return np.concatenate(parts)
    for kind in (np.uint64, np.float64):
        with np.errstate(invalid="ignore"):
            if all(part.astype(kind).tolist() == part.tolist() for part in parts):
                return np.concatenate(parts, dtype=kind, casting="unsafe")
    return None
