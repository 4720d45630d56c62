import contextlib

from tests.compiler.asserting import strict
from tests.compiler.harness import ROWS, SMALL, check, check_bails_out, native_outcomes

COUNTED = 0


def test_break_continue_and_else():
    def walk(row, n):
        total = 0
        for item in row:
            if item == n:
                break
            if item % 2:
                continue
            for _ in range(item):
                total += 1
            else:
                continue
        else:
            total = -total
        return total

    check(walk, ROWS, SMALL)


def test_while_with_else():
    def halve(n):
        steps = 0
        while n > 1:
            if n == 3:
                break
            n, steps = n // 2, steps + 1
        else:
            return steps, None
        return steps, n

    check(halve, range(20))


def test_a_function_without_return_gives_none():
    def sometimes(n):
        if n > 2:
            return n
        if n < 0:
            return

    check(sometimes, SMALL)


def test_swaps_and_chained_assignments():
    def shuffled(a, b):
        a, b = b, a + b
        c = d = a
        e: int = c * d
        i, items = 0, [a, b]
        i, items[i] = 1, e
        return a, b, items, (f := a + 1) * f

    check(shuffled, SMALL, SMALL)


def test_every_augmented_assignment():
    def updated(a, b):
        a += b
        a *= 3
        a -= 1
        a //= 2
        a <<= 2
        a |= 5
        a ^= b
        a >>= 1
        a %= 11
        a **= 2
        a &= 63
        a /= 2
        return a

    check(updated, SMALL, SMALL)


def test_adding_to_a_tuple_leaves_the_old_one():
    def added(row):
        longer = row
        longer += (1,)
        return row, longer

    check(added, ROWS)


def test_raise_and_assert_are_left_to_python():
    check(strict, SMALL)


def test_an_assert_that_pytest_has_rewritten_is_not_its_source():
    def rewritten(n):
        assert n != 1
        return n

    check_bails_out(rewritten, SMALL, saying="source")


def test_a_call_in_try_is_not_skipped_though_its_result_is_unused():
    def is_letter(n):
        try:
            chr(n)
        except ValueError:
            return False
        return True

    check(is_letter, SMALL)


def test_an_import_inside_a_function():
    def imports(n):
        import math
        from operator import neg as minus

        return math.isqrt(abs(minus(n)))

    check(imports, SMALL)


def test_a_global_is_read_but_not_set():
    def count(n):
        global COUNTED
        if n > 0:
            COUNTED = 0
        return COUNTED + n

    check_bails_out(count, SMALL, saying="it sets COUNTED")


def test_an_endless_loop_is_handed_to_python():
    def endless(n):
        while n:
            n = n % 5 + 1
        return n

    assert "takes very long" in str(native_outcomes(endless, [(1,)])[0])


def test_what_is_not_compiled_is_refused_with_advice():
    def guarded(n):
        with contextlib.nullcontext():
            return n

    def final(n):
        try:
            return n
        finally:
            n += 1

    def doubled(n):
        items = [n]
        items *= 2

    check_bails_out(guarded, SMALL, saying="`with` is not compiled. Take it out")
    check_bails_out(final, SMALL, saying="`finally` is not compiled. Put its lines")
    check_bails_out(doubled, SMALL, saying="Write x = x * y")
