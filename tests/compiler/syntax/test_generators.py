from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out


def evens(row):
    for item in row:
        if item == 3:
            return
        if item % 2 == 0:
            yield item


def test_yield_and_yield_from():
    def both(row):
        yield None
        yield from evens(row)
        yield from [1, 2]

    check(lambda row: list(both(row)), ROWS)


def test_comprehensions_with_several_clauses():
    def pairs(a, b):
        return [(x, y) for x in a if x if x != 2 for y in b[x:]], [[x * y for x in a] for y in b]

    check(pairs, ROWS, BOARDS)


def test_a_comprehension_keeps_its_variable_but_not_a_walrus():
    def scoped(row):
        x = last = -1
        return [(last := x * 2) for x in row], x, last

    check(scoped, ROWS)


def test_a_generator_runs_in_step_with_its_loop():
    def traced(row):
        log = []

        def noisy():
            for item in row:
                log.append(item)
                yield item
                log.append(None)

        for item in noisy():
            log.append(-item)
            if item == 1:
                break
        return log

    check(traced, ROWS)


def test_only_the_first_iterable_is_read_at_once():
    def lazy(row, n):
        items = [*row]
        scaled = (item * n for item in items)
        n += 1
        items.append(5)
        items = None
        return list(scaled)

    check(lazy, ROWS, SMALL)


def test_a_generator_is_chosen_at_run_time():
    def choose(row, n):
        if n < 0:
            return []
        if n % 2:
            return evens(row + (n + 1,))
        return (item + n for item in row) if n else zip(row, row[1:])

    check(lambda row, n: list(choose(row, n)), ROWS, SMALL)


def test_a_generator_may_be_used_on_either_of_two_paths():
    def either(row, n):
        items = evens(row)
        return sum(items) if n > 0 else list(items)

    check(either, ROWS, SMALL)


def test_a_generator_used_twice_is_left_to_python():
    def twice(row, n):
        items = evens(row)
        first = any(items) if n > 0 else None
        return first, list(items)

    check(twice, ROWS, SMALL, may_bail_out=lambda _, row, n: n > 0)
    check_bails_out(twice, ROWS, SMALL, saying="Make a list of it first")


def test_a_generator_used_in_each_round_is_left_to_python():
    def again(row):
        items = evens(row)
        return [sum(items) for _ in row]

    check_bails_out(again, ROWS, saying="Make a list of it first")
