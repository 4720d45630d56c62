"""Rows of small integers are compared and packed a word at a time, and still as Python would."""

import random

import pytest
import zermelo
from tests.compiler.harness import BOARDS, check
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.program import Program
from zermelo.compiler.step import emit_step
from zermelo.keys import arrays
from zermelo.keys.boxing import Boxes
from zermelo.keys.layout import Layout
from zermelo.keys.shapes import Number, Record
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work


def negated(p):
    return tuple(-cell for cell in reversed(p))


def least(p):
    return min(p, negated(p), p[2:] + p[:2])


def branched(p):
    if p[0] > 0:
        p = tuple(cell + 1 for cell in p)
    return max(p, p[::-1])


def turned(p):
    return p[::-1]


def turned_in_part(p):
    return p[:1] + p[:0:-1]


def turned_or_mirrored(p):
    if p[1] > 0:
        p = p[::-1]
    return min(p, tuple(p[place ^ 1] for place in range(len(p) & ~1)) + p[len(p) & ~1 :])


def doubled(p):
    return (p[0], p[0], 1 - p[1], *p[3:])


def spliced(p):
    at = p[0] % len(p)
    return p[:at] + (p[1] + p[2],) + p[at + 1 :]


def assigned(p):
    cells = list(p)
    cells[p[0] % len(p)] = 0
    cells[p[1]] += p[2]
    if p[3]:
        cells[-1 - p[3] % 2] -= 1
    return tuple(cells)


def overwritten(p):
    cells = list(p)
    cells[p[0] % len(p)] = 100
    cells[p[1] % len(p)] = 1
    return tuple(cells)


class OneMove(zermelo.Game):
    def __init__(self, move, size):
        self.move, self.size = move, size

    def start(self):
        return (0,) * self.size

    def turn(self, p):
        return 0

    def payoff(self, p):
        return None

    def moves(self, p):
        yield "on", self.move(p)


@pytest.mark.parametrize(
    ("low", "high", "size"),
    [
        (-4, 3, 6),
        (-1, 4, 6),
        (0, 2, 5),
        (-4, 5, 20),
        (0, 1, 19),
        (0, 3, 12),
        (-8, 7, 12),
        (0, 255, 7),
    ],
)
@pytest.mark.parametrize(
    "move",
    [
        turned,
        turned_in_part,
        turned_or_mirrored,
        negated,
        least,
        branched,
        doubled,
        spliced,
        assigned,
        overwritten,
    ],
)
def test_a_row_gets_its_own_key_or_is_refused_just_when_it_has_none(move, low, high, size):
    layout, chance = Layout(Record(tuple, (Number(int, low, high),) * size)), random.Random(1)
    rows = [
        tuple(chance.randint(max(low, -reach), min(high, reach)) for _ in range(size))
        for reach in range(6)
        for _ in range(100)
    ]
    emitted = emit_step(Rules(OneMove(move, size)), layout, Boxes(), Widths())
    with Work(threads=1) as work:
        program = Program(emitted, layout.words, work)
        output, _ = program.run(arrays.from_ints(list(map(layout.key, rows)), layout.words))
    keys = arrays.to_ints(output.keys[: output.first[len(rows)]])
    for row, bailout, arc in zip(rows, output.bailout, output.first):
        if (expected := layout.key(move(row))) is None:
            assert bailout and program.bailouts[bailout - 1].remedy is Cause.LAYOUT, row
        else:
            assert not bailout and keys[arc] == expected, row


@pytest.mark.parametrize("bits", [64, 128])
def test_rows_that_take_several_words_or_nest_are_ordered_as_in_python(bits):
    def order(a, b, n):
        wide = [tuple(cell * 1000 - n for cell in row * 3) for row in (a, b)]
        mixed = (a, n << 40, True, b), (a[::-1], n << 40, n > 0, negated(a))
        return wide[0] < wide[1], wide[0] >= wide[1], mixed[0] <= mixed[1], a + b > b

    check(order, BOARDS, BOARDS, (-1, 0, 2), bits=bits)


def test_a_list_that_is_followed_in_registers_still_changes_under_every_name():
    def aliased(board, i):
        a, b = list(board), list(board)
        either = a if i > 1 else b
        either[i] = 7
        a[3 - i] += b[i]
        return a, b, either is a

    def looped(board, i):
        a = list(board)
        a[0] = 5
        while i:
            a[i], i = a[i - 1], i - 1
        return a

    def recursed(board, i):
        def bump(cells, at):
            if at:
                cells[at] += 1
                bump(cells, at - 1)

        bump(a := list(board), i)
        return a[1], tuple(a)

    def nested(board, i):
        rows = [a := list(board), list(board)]
        a[1] = 9
        rows[i % 2][i] = 4
        return tuple(a), rows

    for function in (aliased, looped, recursed, nested):
        check(function, BOARDS, range(4))
