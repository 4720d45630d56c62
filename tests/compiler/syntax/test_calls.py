import functools

from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out

SHADOWED = 100


def spread(a, b=2, /, c=3, *rest, d=4):
    return a, b, c, rest, d


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords) + 1

    return wrapper


@logged
@logged
def triple(n):
    return 3 * n


@functools.cache
def square(n):
    return n * n


def test_arguments_are_bound_as_python_binds_them():
    def calls(n, board):
        return spread(n), spread(n, 0, d=n, c=1), spread(*board, n), spread(n, **{"d": 9})

    check(calls, SMALL, BOARDS)


def test_wrong_arguments_are_left_to_python():
    check(lambda n: spread(a=n) if n else 0, SMALL)


def test_a_star_needs_a_known_length():
    check_bails_out(lambda row: spread(1, *row), ROWS, saying="length is not known")


def test_decorated_cached_and_partial_functions():
    shifted = functools.partial(spread, 7, d=8)
    check(lambda n: (triple(n), square(n), shifted(n), functools.partial(max, n)(2)), SMALL)


def test_a_function_is_chosen_from_a_table():
    steps = [square, abs, lambda n: n - 1]
    named = {"square": square, "abs": abs}
    check(lambda i, n: (steps[i](n), named["square" if i else "abs"](n)), range(3), SMALL)


def test_a_closure_reads_a_variable_as_it_is_when_called():
    def late(n):
        def read(early=n):
            return early, n

        n += 10
        return read()

    check(late, SMALL)


def test_nonlocal():
    def counted(row):
        total = 0

        def add(n):
            nonlocal total
            total += n
            return total

        return [add(item) for item in row if item], total + add(1) + total

    check(counted, ROWS)


def test_closures_that_outlive_their_call_keep_apart():
    def counter(count):
        def bump():
            nonlocal count
            count += 1
            return count

        return bump

    def both(n):
        first, second = counter(n), counter(0)
        for _ in range(n):
            first()
        return first(), second(), first()

    check(both, SMALL)


def test_a_closure_is_chosen_at_run_time():
    def chosen(n, m):
        if n > 0:
            pick = lambda x, by=n * m: x + by  # noqa: E731
        else:
            pick = None if n else (lambda x: x * m)
        return pick and pick(3), (lambda: n, lambda: m)[n % 2]()

    check(chosen, SMALL, SMALL)


def test_a_closure_is_made_in_each_round():
    def rounds(row):
        total = 0
        for item in row:
            scale = lambda x: x * item  # noqa: B023, E731
            total += scale(2)
        for item in row:
            scale = lambda x: x + item  # noqa: B023, E731
            total += scale(2)
        return total

    check(rounds, ROWS)


def test_a_closure_is_not_kept_from_one_round_to_the_next():
    def chained(row):
        last = lambda: 0  # noqa: E731
        for item in row:
            last = lambda item=item: item  # noqa: E731
        return last()

    check_bails_out(chained, ROWS, saying="from one round of a loop to the next")


def test_global_in_an_inner_function_passes_over_a_local():
    def outer(n):
        SHADOWED = n

        def inner():
            global SHADOWED
            return SHADOWED

        return inner(), SHADOWED

    check(outer, SMALL)


def test_a_built_in_name_may_be_reused():
    def shadowing(n):
        max, len = min, 3
        return max(n, len)

    check(shadowing, SMALL)
