import itertools
from collections import deque

from tests.compiler.harness import BOARDS, ROWS, check, check_bails_out


def test_zip_stops_with_the_shortest():
    check(lambda a, b: (list(zip(a, b, "abc")), list(zip(b)), list(zip())), ROWS, BOARDS)


def test_zip_transposes():
    check(lambda a, b: tuple(zip(*(a, b)[::-1])), BOARDS, BOARDS)


def test_a_strict_zip():
    check(lambda a, b: list(zip(a, b, strict=True)), ROWS, ROWS)


def test_zip_of_iterators():
    def each(a, b):
        return [*zip(enumerate(a), reversed(b)), *zip(a, itertools.count(5))]

    check(each, ROWS, ROWS)


def test_a_generator_gives_no_more_than_python_would_take():
    def taken(a, b):
        log = []
        first = list(zip(a, (log.append(x) for x in b)))
        return first, list(zip((log.append(x) for x in b), a)), log

    check(taken, ROWS, ROWS)


def test_zip_reads_a_list_as_it_is_then():
    def running(row):
        items = list(row)
        for i, item in zip(range(1, len(row)), items):
            items[i] += item
        return items

    check(running, ROWS)


def test_two_generators_are_left_to_python():
    check_bails_out(lambda a: [*zip((x for x in a), (x for x in a))], ROWS, saying="two generators")


def test_a_deque_is_read_as_the_loop_goes():
    def seen(board):
        queue, items = deque(board), []
        for n, item in zip((7, 8, 9), queue):
            queue[2] = n
            items.append(item)
        return items

    check(seen, BOARDS)
