"""`try` and `except` round a look-up."""

from tests.compiler.harness import ROWS, check

PRICES = {0: 5, 2: 1}


def test_an_index_off_the_end():
    def each(row, n):
        try:
            found = row[n]
        except IndexError:
            return "off"
        else:
            return found

    check(each, ROWS, range(-3, 4))


def test_the_first_handler_that_fits_is_taken_even_from_inside_a_call():
    def price(row, n):
        return PRICES[row[n]]

    def each(row, n):
        try:
            return price(row, n) + row.index(2)
        except KeyError:
            return -1
        except (LookupError, ValueError):
            return -2

    check(each, ROWS, range(3))


def test_what_was_done_before_the_error_stays_done():
    def each(row):
        log = []
        for n in range(3):
            try:
                log.append(n)
                log.append(row[n])
            except IndexError:
                continue
        return log

    check(each, ROWS)


def test_an_error_of_another_kind_is_not_caught():
    def each(row):
        try:
            return PRICES[row[0]]
        except KeyError:
            return None

    check(each, ROWS)


def test_a_pure_cache_in_a_dict():
    memo = {}

    def triangle(n):
        try:
            return memo[n]
        except KeyError:
            memo[n] = n * (n + 1) // 2
            return memo[n]

    check(lambda n: triangle(n) + triangle(n + 1), range(5))
