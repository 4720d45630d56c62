import numbers
import typing

from tests.compiler.harness import ROWS, SMALL, check

ANYTHING = [None, 0, 3, "", "a", (), (1, 2)]


def test_numbers():
    check(lambda n: (int(n), int(n > 0), float(n), bool(n), int(n / 2), int("123"[n % 3])), SMALL)


def test_truth():
    check(lambda x: (bool(x), not x, 1 if x else 2), ANYTHING)


def test_rows():
    check(lambda row: (list(row), tuple([*row]), len(row), tuple(range(len(row))), tuple()), ROWS)


def test_type_and_isinstance():
    def each(x):
        return type(x), isinstance(x, int), isinstance(x, str | tuple), isinstance(x, (list, bool))

    check(each, ANYTHING)


def test_isinstance_of_an_abstract_class():
    check(lambda n: (isinstance((n,), typing.Sequence), isinstance(n, numbers.Integral)), SMALL)
