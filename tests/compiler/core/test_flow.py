"""Variables whose kind, or whose very existence, depends on the path taken."""

from fractions import Fraction

from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out


def test_a_variable_may_hold_a_different_kind_on_each_path():
    def kinds(n):
        x = None
        if n > 0:
            x = n if n % 2 else (n, "even")
        elif n < -1:
            x = [n] if n == -2 else 0.5
        return x

    check(kinds, SMALL)


def test_a_variable_may_change_its_kind_in_a_loop():
    def last_two(row):
        previous = last = None
        for item in row:
            previous, last = last, (item > 1 or item)
        return previous, last

    check(last_two, ROWS)


def test_a_tuple_may_grow_in_a_loop():
    def grown(n):
        row = ()
        while len(row) < n:
            row += (len(row), None)
        return row

    check(grown, SMALL)


def test_a_variable_that_is_set_on_some_paths():
    def maybe(n):
        if n > 0:
            x = n
        return x if n != -1 else None

    check(maybe, SMALL)


def test_a_variable_that_was_set_in_an_earlier_round():
    def gaps(row):
        found = []
        for i, item in enumerate(row):
            if i:
                found.append(item - last)  # noqa: F821
            last = item
        return found, last

    check(gaps, ROWS)


def test_a_deleted_variable_is_gone():
    def deleted(n):
        x = n
        if n > 2:
            del x
        return x

    check(deleted, SMALL)


def test_a_loop_that_never_starts():
    def never(n):
        limit = 0
        while limit > 0:
            n += 1
        return n

    check(never, SMALL)


def test_tuples_that_nest_ever_deeper_are_left_to_python():
    def nested(n):
        x = ()
        while n > 0:
            x, n = (x, n), n - 1
        return len(x)

    def linked(n):
        cells = [None]
        for i in range(n):
            cells.append((cells[-1], i))
        return len(cells)

    def chained(n, rest=None):
        return chained(n - 1, (n, rest)) if n > 0 else rest is None

    for function in (nested, linked, chained):
        check_bails_out(function, SMALL, saying="tuples nest ever deeper")


def test_a_tuple_indexed_at_run_time_is_read_afresh_each_round():
    def rotate(board, n):
        before = board
        for i in range(n):
            before, board = board, (board[(i + 1) % 4] + i, *board[1:3], before[i % 4])
        return before[n % 4], board[n % 4]

    check(rotate, BOARDS, SMALL)


def test_a_row_of_a_nested_tuple_is_indexed_again():
    def twice(a, b, i):
        grid = (a, b, (i, 9, None, 7))
        row, other = grid[i % 3], grid[(i + 1) % 3]
        return row[i % 4], other[-i % 4], row[3 - i % 4]

    check(twice, BOARDS[:3], BOARDS[3:], SMALL)


def test_a_loop_too_long_to_write_out():
    def long(n):
        return sum((n + i) % 7 * (i if i % 3 else -1) for i in range(290)), tuple(range(400))[n]

    check(long, SMALL)


def test_a_position_that_fills_the_arena_is_left_to_python():
    check_bails_out(lambda n: len(tuple(range(n))), [3, 10**6], saying="too much memory")


def test_variants_that_are_alike_become_one():
    table = [(1, 2), [3], None, "a", (4,), Fraction(1, 2)]

    def kept(i, n):
        item = table[i] or table[i - 1]
        return [item if n > 0 else (n, n), item if n else None, table[i] and item]

    check(kept, range(6), SMALL)
