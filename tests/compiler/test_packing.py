"""Every kind of position goes through native code and comes back."""

import enum
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pytest
import zermelo
from hypothesis import given, reject, settings
from tests.compiler.harness import check_game, game_bailouts
from tests.support.positions import families
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.program import Program
from zermelo.compiler.step import emit_step
from zermelo.games import TicTacToe
from zermelo.keys import arrays
from zermelo.keys.boxing import Boxes
from zermelo.keys.inference import UnpackableError
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers.mapping import rekeying


class Side(enum.Enum):
    WHITE = 0
    BLACK = 1


class Bare(NamedTuple):
    cells: tuple
    flag: bool


@dataclass(frozen=True)
class State:
    inner: Bare
    side: Side

    @cached_property
    def total(self):
        return sum(self.inner.cells)


class Walk(zermelo.Game):
    """One move, which a function makes."""

    def __init__(self, first, after):
        self.first, self.after = first, after

    def start(self):
        return self.first

    def turn(self, p):
        return 0

    def moves(self, p):
        yield None, self.after(p)


def next_state(p):
    cells = (*p.inner.cells[1:], (p.total + 1) % 5)
    return State(Bare(cells, not p.inner.flag), Side(1 - p.side.value))


WALKS = {
    "an int": (0, lambda p: (p + 3) % 50),
    "a bool": (False, lambda p: not p),
    "negative cells": ((0, -1, 1), lambda p: (p[1], p[2], (p[0] + 5) % 7 - 3)),
    "nested tuples": (((0, 1), (2, (3,))), lambda p: ((p[1][0], p[0][0]), (p[1][1][0], p[0][1:]))),
    "a length that varies": ((), lambda p: (*p, len(p)) if len(p) < 6 else p[4:]),
    "rows of pairs": ((), lambda p: ((len(p), -1), *p)[:3]),
    "records": (State(Bare((0, 1, 2), True), Side.WHITE), next_state),
    "letters": (("X", ".", "."), lambda p: (*p[1:], "O" if p[0] == "X" else "X")),
    "none for a cell": ((None, 1, None), lambda p: (*p[1:], 2 if p[0] is None else None)),
    "none for a pair": (None, lambda p: (0, 1) if p is None else None if p[0] else p[::-1]),
    "a fixed length, found at run time": ((0, 1, 2), lambda p: p[p[0] :] + p[: p[0]]),
    "a few words, or none": (
        "ab",
        lambda p: {"ba": None}.get(p, p and p[1:] + p[0]) if p else "ab",
    ),
    "lengths that are each fixed": ((1,), lambda p: (p[0], 1 - p[0]) if len(p) == 1 else (p[1],)),
    "a few strings": ("ab.", lambda p: p[1:] + p[0]),
    "many strings": ("....X", lambda p: p[1:] + ("X" if p[0] != p[2] else ".")),
    "strings that grow": ("", lambda p: (p + "abc"[len(p) % 3])[-30:]),
    "numpy's integers": ((np.uint8(250), 0), lambda p: (p[0] + 1 & 253, 0)),
    "several words": ((0,) * 40, lambda p: (*p[1:], (p[0] + sum(p) + 9) % 16)),
    "a long board": ((0,) * 81, lambda p: (*p[1:], 1 - p[-2])),
}


@pytest.mark.parametrize(("first", "after"), WALKS.values(), ids=WALKS)
def test_a_kind_of_position(first, after):
    check_game(Walk(first, after), most=60)


def test_a_field_wider_than_the_integers_is_refused_only_when_it_is_large():
    game = Walk(1, lambda p: p * 2 if p.bit_length() < 100 else 1)
    assert [bailout is None for bailout in game_bailouts(game)] == [n < 62 for n in range(100)]
    check_game(game, bits=128)


@pytest.mark.parametrize("stranger", [(4, 0), (0, -1), (0,), (0, 0, 0), (None, 0), 0, "ab"])
@pytest.mark.parametrize("is_constant", [False, True])
def test_a_position_that_does_not_fit_is_refused(stranger, is_constant, work):
    table = [stranger, (1, 1)]
    rules = Rules(Walk((0, 0), lambda p: stranger if is_constant else table[p[0] % 2]))
    program = Program(emit_step(rules, Layout().holding([(3, 3)]), Boxes(), Widths()), 1, work)
    output, _ = program.run(arrays.from_ints([0], 1))
    assert program.bailouts[output.bailout[0] - 1].remedy is Cause.LAYOUT


@settings(max_examples=40)
@given(families())
def test_native_code_packs_what_it_unpacks(positions):
    held = positions[: len(positions) // 2 + 1]
    try:
        old = Layout().holding(held)
        new = old.holding(positions)
    except UnpackableError:
        reject()
    with Work(threads=1) as work:
        found = rekeying(old, new, Rules(TicTacToe()), work)(
            arrays.from_ints(list(map(old.key, held)), old.words)
        )
    assert arrays.to_ints(found) == list(map(new.key, held))
