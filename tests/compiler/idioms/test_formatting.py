"""Moves as text that is built, and then parsed again."""

import pytest
from tests.compiler.harness import check

WRITERS = [
    lambda x, y: f"{x},{y}",
    lambda x, y: "%d,%d" % (x, y),  # noqa: UP031
    lambda x, y: "{},{}".format(x, y),  # noqa: UP032
    lambda x, y: str(x) + "," + str(y),
    lambda x, y: ",".join(map(str, (x, y))),
    lambda x, y: f"{x:02d},{y:>3}",
]


@pytest.mark.parametrize("write", WRITERS)
def test_a_pair_of_numbers_reads_back(write):
    def each(x, y):
        text = write(x, y)
        a, b = map(int, text.split(","))
        return a, b, len(text), text == "1,2"

    check(each, range(-2, 12), range(4))


def test_a_square_in_algebraic_notation():
    def each(x, y):
        name = chr(ord("a") + x) + str(y + 1)
        return ord(name[0]) - ord("a"), int(name[1:]) - 1, name.upper()

    check(each, range(8), range(11))


def test_text_that_is_no_number_raises():
    check(lambda n: int("1x"[n] + str(n)), range(2))


def test_text_that_python_takes_for_a_number_never_reaches_a_handler():
    def each(n):
        try:
            return int(str(n) + " _1"[n] + str(n)) + int("+ -"[n] + str(n))
        except ValueError:
            return None

    check(lambda n: n == 3 or each(n), range(4), may_bail_out=lambda bailout, n: n < 3)
