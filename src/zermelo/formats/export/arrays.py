"""A solution as NumPy arrays to train on, one row a representative."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from zermelo.formats.export.listing import Listed, Listing, move_values
from zermelo.formats.outputs import ARRAYS
from zermelo.keys.rows import rows_of
from zermelo.model.blame import brief, explain, move_text
from zermelo.model.errors import ZermeloError
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.store.solved import Solved

Features = Callable[[Position], Any]

_PADDING = {"moves": -1, "best": False, "move_values": np.nan}


def to_arrays(
    solved: Solved, work: Work, features: Features | None, sample: int | None, seed: int
) -> dict[str, Array]:
    table, names = solved.table, defaultdict[str, int](count().__next__)
    numbers = _chosen(len(table), sample, seed)
    work.require(16 * (size := len(table) if numbers is None else len(numbers)))
    work.begin("making the arrays", size)
    listing = Listing(solved, work)

    def arrays(listed: Listed) -> dict[str, Any]:
        """Those that are padded have an item for each move, and the rest for each position."""
        positions = listing.positions(listed)
        work.advance(len(positions))
        return {
            "keys": listed.keys,
            "position": rows_of(table.codec, listed.keys, positions, solved.example),
            **({"features": _features(features, solved.rules, positions)} if features else {}),
            "player": listed.turns,
            "value": table.values.floats(*listing.bounds(listed)),
            "distance": listing.distances(listed),
            "degree": listed.degrees,
            "moves": listing.moves(listed, lambda move: names[move_text(move)]).astype(np.int32),
            "best": listed.is_best,
            "move_values": move_values(listed),
        }

    parts = list(map(arrays, listing.forwards(numbers)))
    work.require(sum(a.nbytes for part in parts for a in part.values() if a is not None))
    keys = [part.pop("keys") for part in parts]
    if (positions := _stacked([part.pop("position") for part in parts])) is None:
        texts = [np.array(listing.texts(some)) for some in keys]
        work.require(size * max(text.itemsize for text in texts))
        positions = np.concatenate(texts)
    if features and len(shapes := {part["features"].shape[1:] for part in parts}) > 1:
        raise _uneven(shapes)
    whole = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    degrees = whole.pop("degree")
    work.require(14 * size * int(degrees.max()))
    is_move = np.arange(degrees.max()) < degrees[:, None]
    for name, padding in _PADDING.items():
        padded = np.full(is_move.shape, padding, whole[name].dtype)
        padded[is_move] = whole[name]
        whole[name] = padded
    return {"position": positions, **whole, "move_names": np.array(list(names), str)}


def write_arrays(path: Path, arrays: dict[str, Any]) -> None:
    with ARRAYS.writing(path) as file:
        np.savez(file, **arrays)


def _chosen(size: int, sample: int | None, seed: int) -> Array | None:
    if sample is None:
        return None
    if not isinstance(sample, int | np.integer) or isinstance(sample, bool) or sample < 1:
        raise ZermeloError(f"sample must be a number of positions, from 1, not {brief(sample)}.")
    return np.sort(np.random.default_rng(seed).choice(size, min(sample, size), replace=False))


def _features(features: Features, rules: Rules, positions: list[Position]) -> Array:
    def one(p: Position) -> Array:
        try:
            return np.asarray(features(rules.public(p)))
        except Exception as error:
            place = rules.describe(p)
            raise ZermeloError(f"features() at position {place} raised {explain(error)}") from error

    rows = list(map(one, positions))
    if len(shapes := {row.shape for row in rows}) > 1:
        raise _uneven(shapes)
    return np.array(rows)


def _uneven(shapes: set[tuple[int, ...]]) -> ZermeloError:
    one, other, *_ = sorted(shapes)
    return ZermeloError(f"features() gave the shapes {one} and {other}. They must all be alike.")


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
