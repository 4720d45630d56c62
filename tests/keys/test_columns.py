"""Many positions at once are packed, unpacked and shown just as each is alone."""

import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from zermelo.keys.arrays import from_ints
from zermelo.keys.columns import packed, packed_rows, shown, unpacked, unpacked_rows
from zermelo.keys.layout import Layout
from zermelo.keys.rows import from_rows
from zermelo.model import notation
from zermelo.model.frozen.freezer import Freezer
from zermelo.model.types import SecondAt


class Named(NamedTuple):
    cells: tuple
    turn: bool


@dataclass(frozen=True)
class Kept:
    score: int
    name: str


class Empty:
    def start(self):
        return None


def cells(rng, count, most=3):
    return tuple(rng.randrange(most) for _ in range(count))


MAKERS = [
    lambda r: r.randint(-(10**9), 10**9),
    lambda r: (r.getrandbits(64), r.getrandbits(70), -r.randrange(5)),
    lambda r: [list(cells(r, 30, 30)), -r.randrange(9), 0],
    lambda r: Named(cells(r, 50), r.random() < 0.5),
    lambda r: Kept(r.randrange(9999), r.choice(["100%", "a\0b", ""])),
    lambda r: r.choice([SecondAt, tuple])(cells(r, 3, 500)),
    lambda r: (cells(r, r.randrange(5)), r.choice([None, 3, 4]), frozenset(cells(r, 2)), (7,), ()),
    lambda r: [
        list(cells(r, 4)),
        {"b": r.randrange(3), "a": 1},
        np.array(cells(r, 4)).reshape(2, 2),
    ],
    lambda r: (np.int8(r.randrange(9)), float(r.randrange(9))),
]


@pytest.mark.parametrize("make", MAKERS)
def test_columns_agree_with_single_positions(make):
    rng, freeze = random.Random(0), Freezer(Empty()).freeze
    positions = [freeze(make(rng)) for _ in range(200)]
    layout = Layout().holding(positions)
    keys = from_ints(list(map(layout.key, positions)), layout.words)
    assert repr(unpacked(layout.shape, keys)) == repr(positions)
    assert shown(layout.shape, keys) == list(map(notation.show, positions))
    found, fits = packed(layout.shape, positions, layout.words)
    assert fits.all() and (found == keys).all()
    if (rows := unpacked_rows(layout.shape, keys)) is not None:
        assert from_rows(rows, positions[0]) == positions
        assert (packed_rows(layout.shape, rows, layout.words)[0] == keys).all()
    strays = [*positions[:5], 2**200, "stray", (1.5,), *(freeze(other(rng)) for other in MAKERS)]
    _, fits = packed(layout.shape, strays, layout.words)
    assert fits.tolist() == [layout.key(p) is not None for p in strays]
