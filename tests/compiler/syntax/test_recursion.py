import functools

from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out, native_outcomes


def factorial(n):
    return 1 if n <= 1 else n * factorial(n - 1)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def splits(n, most):
    if n == 0:
        yield ()
    for part in range(1, min(n, most) + 1):
        for rest in splits(n - part, part):
            yield (part, *rest)


def test_a_function_calls_itself():
    check(factorial, range(25), may_bail_out=lambda _, n: n > 20)


def test_two_functions_call_each_other():
    check(is_even, range(12))


def test_arguments_and_results_may_change_their_kind():
    def deepest(row, best=None):
        if not row:
            return best
        return deepest(row[1:], (row[0], len(row)) if row[0] else best)

    check(deepest, ROWS)


def test_it_is_called_with_other_constants_in_each_round():
    check(lambda n: [factorial(k + n % 2) + factorial(k) for k in (2, 3, 4)], SMALL)


def test_a_flood_fill_shares_a_set_and_a_counter():
    def group_sizes(board):
        sizes = []
        for colour in (1, 2):
            seen, count = set(), 0

            def fill(i):
                nonlocal count
                if 0 <= i < 4 and i not in seen and board[i] == colour:  # noqa: B023
                    seen.add(i)  # noqa: B023
                    count += 1
                    fill(i - 1)
                    fill(i + 1)

            fill(2)
            sizes.append((count, sorted(seen)))
        return sizes

    check(group_sizes, BOARDS)


def test_backtracking_on_a_list():
    def extend(path, n, found):
        if sum(path) >= n:
            found.append(tuple(path))
            return
        for step in (1, 2):
            path.append(step)
            extend(path, n, found)
            path.pop()

    def paths(n):
        extend([], n, found := [])
        return found

    check(paths, SMALL)


def test_it_is_given_a_closure():
    def apply(function, n):
        return 0 if n <= 0 else function(n) + apply(function, n - 1)

    check(lambda n, m: apply(lambda x: x * m, n) + apply(abs, m), SMALL, SMALL)


def test_an_inner_function_with_a_cache():
    def ways(n):
        @functools.cache
        def count(k):
            return 1 if k >= n else count(k + 1) + count(k + 2)

        return count(0)

    check(ways, SMALL)


def test_a_default_that_is_found_at_run_time_is_left_to_python():
    def outer(n):
        def count(k, step=n):
            return 0 if k <= 0 else step + count(k - 1)

        return count(3)

    check_bails_out(outer, SMALL, saying="a function that holds a value")


def test_a_recursive_generator():
    check(lambda n: (list(splits(n, n)), next(splits(n, 2), None)), range(7))


def test_a_recursive_generator_that_copies_its_list():
    def jumps(board, at):
        if at >= 3 or not board[at + 1]:
            yield board
            return
        after = board[:]
        after[at + 1] = 0
        yield from jumps(after, at + 1)
        yield from jumps(board, at + 2)

    check(lambda board: [tuple(after) for after in jumps(list(board), 0)], BOARDS)


def test_a_list_that_changes_under_a_recursive_generator_is_left_to_python():
    def walk(path, n):
        yield n
        if n:
            path.append(n)
            yield from walk(path, n - 1)
            path.pop()

    def lengths(n):
        path = []
        return [len(path) for _ in walk(path, n)]

    check_bails_out(lengths, range(4), saying="a list changes while")


def test_so_is_a_variable():
    def shrinking(limit):
        def count(n):
            if n < limit:
                yield n
                yield from count(n + 1)

        seen = []
        for n in count(0):
            seen.append(n)
            limit -= 1
        return seen

    check_bails_out(shrinking, range(8), saying="limit changes while")


def test_very_deep_recursion_is_left_to_python():
    def depth(n):
        return n and 1 + depth(n - 1)

    check_bails_out(depth, [3, 500], saying="very deep")


def test_large_frames_do_not_overflow_the_stack():
    def heavy(row, n):
        return n and row[n % 64] + heavy(row[1:] + (n,), n - 1)

    check_bails_out(lambda n: heavy((n,) * 64, n), [3, 390], saying="very deep")


def test_recursion_that_would_take_years_is_handed_to_python():
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    assert "takes very long" in str(native_outcomes(fibonacci, [(90,)])[0])
