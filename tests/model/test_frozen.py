"""Freezing and thawing keep all that `deepcopy` keeps."""

import array
import pickle
from collections import Counter, OrderedDict, defaultdict, deque

import numpy as np
import pytest

import zermelo
from zermelo.model import notation
from zermelo.model.frozen.forms import thaw
from zermelo.model.frozen.freezer import Freezer


class Thing:
    def __init__(self, **attributes):
        vars(self).update(attributes)


class Slotted:
    __slots__ = ("cells", "unset")

    def __init__(self):
        self.cells = [1]


def freeze(value):
    class Game(zermelo.Game):
        def start(self):
            return []

    return Freezer(Game()).freeze(value)


VALUES = [
    [1, [2, None], "x"],
    {"a": [1], (0, 1): {2, 3}},
    deque([1, 2], maxlen=3),
    defaultdict(list, a=[1]),
    Counter("aab"),
    OrderedDict(b=1, a=2),
    bytearray(b"ab"),
    array.array("b", [1, -1]),
    np.array([[1.0, 0.0]], np.float32),
    (frozenset({1}), [True]),
]


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_thaws_to_a_fresh_copy_and_reads_back_from_its_text(value):
    frozen = freeze(value)
    assert repr(thaw(frozen)) == repr(value) and thaw(frozen) is not thaw(frozen)
    assert notation.parse(notation.show(frozen), [frozen]) == frozen
    assert len({frozen, freeze(thaw(frozen)), pickle.loads(pickle.dumps(frozen))}) == 1


def test_values_of_different_classes_are_different_positions():
    assert len(set(map(freeze, [[1], (1,), {1}, deque([1]), np.array([1]), Thing(a=1)]))) == 6


def test_order_is_part_of_an_ordered_dict_alone():
    assert freeze({"a": 1, "b": 2}) == freeze({"b": 2, "a": 1})
    assert freeze(Thing(a=1, b=2)) == freeze(Thing(b=2, a=1))
    assert freeze(OrderedDict(a=1, b=2)) != freeze(OrderedDict(b=2, a=1))


def test_two_names_for_one_list_stay_so():
    rows = thaw(freeze([[0]] * 2))
    assert rows[0] is rows[1] and freeze(rows) != freeze([[0], [0]])


def test_an_object_may_point_back_to_its_owner():
    board = Thing(pieces=[])
    board.pieces.append(Thing(board=board))
    copy = thaw(freeze(board))
    assert copy.pieces[0].board is copy is not board


def test_slots_that_are_not_set_stay_so():
    copy = thaw(freeze(Slotted()))
    assert copy.cells == [1] and not hasattr(copy, "unset")


def test_two_views_of_one_array_are_refused():
    cells = np.zeros((2, 2))
    with pytest.raises(zermelo.ZermeloError, match="views of the same cells"):
        freeze([cells, cells[0]])
