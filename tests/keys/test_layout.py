import enum
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import example, given, reject, settings

from tests.support.positions import Box, Pair, Piece, families
from zermelo.keys.inference import UnpackableError
from zermelo.keys.layout import Layout


@settings(max_examples=200)
@given(families())
@example([(None, None, ()), (None, Pair(0, 0), ())])
@example([(None, None, 0), (None, Piece.PAWN, 0)])
@example([(None, None, 0), (None, True, 0)])
@example([(None, None, np.uint8(1)), (None, 1, np.uint8(1))])
@example([(Box(None), Box(None), Box(0)), (Box(None), Box(Piece.PAWN), Box(0))])
def test_a_growing_layout_keeps_every_position_that_it_has_held(positions):
    layout = Layout()
    for count, position in enumerate(positions, 1):
        try:
            layout = layout.holding([position])
        except UnpackableError as error:
            assert "256 bits" in str(error)
            reject()
        for held in positions[:count]:
            key = layout.key(held)
            assert 0 <= key < 2 ** (64 * layout.words)
            assert repr(layout.position(key)) == repr(held)


def test_a_cell_of_a_board_has_room_for_what_the_others_have_held():
    assert Layout().holding([(0, 1, 2)]).key((2, 2, 2)) is not None
    assert Layout().holding([("X", "O", "X"), (None, "O", "X")]).key(("O", None, "O")) is not None


def test_keys_sort_field_by_field_before_and_after_widening():
    positions = [(a, (b, c)) for a in (-3, 0, 2) for b in (0, 1, 9) for c in (-1, 5)]
    narrow = Layout().holding(positions)
    for layout in (narrow, narrow.holding([(2**70, (-(2**20), 99))])):
        keys = [layout.key(position) for position in positions]
        assert keys == sorted(set(keys))


@pytest.mark.parametrize(
    "stranger", [(4, 0), (-1, 0), (0,), (0, 0, 0), (None, 0), ("a", 0), Box(0), 0, (0.5, 0)]
)
def test_a_position_that_does_not_fit_has_no_key(stranger):
    assert Layout().holding([(3, 3)]).key(stranger) is None


@pytest.mark.parametrize(("bits", "words"), [(1, 1), (64, 1), (65, 2), (192, 3), (256, 4)])
def test_a_key_takes_as_many_words_as_its_bits_need(bits, words):
    layout = Layout().holding([2**bits - 1])
    assert (layout.words, layout.position(layout.key(2**bits - 1))) == (words, 2**bits - 1)


def test_equal_integers_have_one_key():
    layout = Layout().holding([(True, 0), (1, np.int64(5))])
    assert layout.key((True, 5)) == layout.key((1, np.int64(5))) is not None


@pytest.mark.parametrize(
    "position", [(0, 0, False), ((0, 1), (True, 0), (1, 1)), (np.int64(1), 0, 2)]
)
def test_a_field_keeps_its_class_beside_ints(position):
    layout = Layout().holding([position])
    assert repr(layout.position(layout.key(position))) == repr(position)


def test_equal_members_of_two_enums_are_not_confused():
    twin = enum.IntEnum("Twin", ["PAWN", "KING"])
    position = (Piece.KING, twin.KING, Piece.PAWN)
    layout = Layout().holding([position])
    assert repr(layout.position(layout.key(position))) == repr(position)


def test_many_strings_are_spelt_out():
    names = [f"{a}{b}{c}" for a in "abcd" for b in "efg" for c in ("", "h", "ij")] + ["", None]
    layout = Layout().holding(names)
    assert [layout.position(layout.key(name)) for name in names] == names


@dataclass(frozen=True)
class WithHistory:
    board: int
    history: int = field(compare=False)


@pytest.mark.parametrize(
    ("positions", "reason"),
    [
        ([2**256], "more than 256 bits"),
        ([(1, 0.5)], "holds the float 0.5"),
        ([b"bytes"], "holds a bytes"),
        ([frozenset([1]), frozenset([True, 2])], "holds two of bools"),
        ([WithHistory(1, 2)], "holds a WithHistory"),
        ([(1, 2), Pair(1, 2)], "sometimes a Pair and sometimes a tuple"),
        ([1, Piece.PAWN], "sometimes a Piece and sometimes an int"),
        ([1, np.uint8(1)], "sometimes an int and sometimes a uint8"),
        ([Piece.PAWN, np.uint8(1)], "sometimes a Piece and sometimes a uint8"),
    ],
)
def test_positions_that_keys_could_confuse_are_refused_with_the_reason(positions, reason):
    with pytest.raises(UnpackableError, match=reason):
        Layout().holding(positions)
