"""The two-way map between positions and keys."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from zermelo.keys.arrays import Keys, from_ints, to_ints
from zermelo.keys.columns import unpacked
from zermelo.keys.layout import Layout
from zermelo.model.types import Position

_FEW_KEYS = 32


class Codec(Protocol):
    @property
    def words(self) -> int:
        """How many 64-bit words a key takes."""

    def key(self, position: Position) -> int | None:
        """The position's key, or None if it has none."""

    def position(self, key: int) -> Position: ...


def positions_of(codec: Codec, keys: Keys) -> list[Position]:
    if isinstance(codec, Layout) and len(keys) > _FEW_KEYS:
        return unpacked(codec.shape, keys)
    return list(map(codec.position, to_ints(keys)))


def keys_of(codec: Codec, positions: Sequence[Position]) -> Keys:
    """Raises NoKeyError."""
    keys = list(map(codec.key, positions))
    if None in keys:
        raise NoKeyError([p for p, key in zip(positions, keys) if key is None])
    return from_ints(keys, codec.words)  # type: ignore[arg-type]


class NoKeyError(Exception):
    """The rules gave positions that the codec has no key for."""

    def __init__(self, positions: list[Position]) -> None:
        self.positions = positions

    def __str__(self) -> str:
        return f"{len(self.positions)} positions"  # Dask replaces an error whose text is long


class Numbering:
    """Keys for positions that are not packed: 0, 1, 2 and so on, in the order that they came."""

    words = 1

    def __init__(self, positions: Iterable[Position] = ()) -> None:
        self.positions = list(positions)
        self._keys = {position: key for key, position in enumerate(self.positions)}

    def __len__(self) -> int:
        return len(self.positions)

    def add(self, position: Position) -> int:
        key = self._keys.setdefault(position, len(self.positions))
        if key == len(self.positions):
            self.positions.append(position)
        return key

    def key(self, position: Position) -> int | None:
        return self._keys.get(position)

    def position(self, key: int) -> Position:
        return self.positions[key]
