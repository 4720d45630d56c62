import enum
from dataclasses import dataclass
from typing import NamedTuple

from tests.compiler.harness import ROWS, SMALL, check, check_bails_out


class Phase(enum.Enum):
    PLACE = 1
    SLIDE = 2


class Point(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Piece:
    kind: str
    at: Point | None


def test_values_alternatives_and_guards():
    def name(n, phase):
        match n, phase:
            case 0, _:
                return "none"
            case 1 | 2, Phase.PLACE:
                return "few"
            case (many, Phase.SLIDE) if many > 2:
                return many

    check(name, SMALL, Phase)


def test_sequences_of_any_length():
    def shape(row):
        match row:
            case []:
                return None
            case [only]:
                return only
            case (0, *rest) | (*rest, 0):
                return rest
            case [first, *_, last] as whole:
                return first, last, whole

    check(shape, ROWS)


def test_classes_and_singletons():
    def read(piece):
        match piece:
            case None:
                return 0
            case Piece("king", Point(x, y=0)):
                return x
            case Piece(kind=str(kind), at=None):
                return kind
            case Piece(at=(int(x), y)):
                return x, y

    places = [None, Point(1, 0), Point(2, 3)]
    check(read, [None, *(Piece(kind, at) for kind in ("king", "pawn") for at in places)])


def test_a_string_is_not_a_sequence_but_a_range_is():
    def is_pair(n):
        match "ab" if n > 2 else range(n):
            case [_, _]:
                return True
        return False

    check(is_pair, SMALL)


def test_a_mapping_pattern_is_left_to_python():
    def read(n):
        match {"n": n}:
            case {"n": found}:
                return found

    check_bails_out(read, SMALL, saying="if and elif")
