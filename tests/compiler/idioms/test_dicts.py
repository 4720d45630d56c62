"""Dicts that the rules build."""

from collections import Counter, defaultdict

from tests.compiler.harness import ROWS, SMALL, check


def test_a_display_as_a_choice():
    check(lambda n: ({0: "a", 1: "b"}.get(n), {"x": n, "y": -n}["xy"[n % 2]]), SMALL)


def test_counting_keeps_the_order_of_first_sight():
    def counted(row):
        counts = {}
        for item in row:
            counts[item] = counts.get(item, 0) + 1
        return counts, list(counts), sorted(counts.values()), [*counts.items()], len(counts)

    check(counted, ROWS)


def test_a_constant_display_that_is_changed_is_new_each_time():
    def scores(row):
        totals, untouched = {0: 0, 1: 0}, {0: 0, 1: 0}
        alias = totals
        for item in row:
            alias[item % 2] += item
        return totals, untouched

    check(scores, ROWS)


def test_a_repeated_key_keeps_its_first_place_and_its_last_value():
    check(lambda row: ({x: i for i, x in enumerate(row)}, {1: 0, True: len(row)}), ROWS)


def test_setdefault_pop_del_and_copy():
    def grouped(row, n):
        groups = dict([(9, [])])
        for item in row:
            groups.setdefault(item % 2, []).append(item)
        kept = groups.copy()
        del groups[9]
        return groups.pop(n, None), n in kept, groups, kept, kept[n]

    check(grouped, ROWS, SMALL)


def test_a_copy_of_a_table_may_be_changed():
    table = {"a": 1}

    def changed(n):
        own = dict(table)
        own["ab"[n % 2]] = n
        return own

    check(changed, SMALL)


def test_a_defaultdict_makes_a_new_value_for_each_key():
    def grouped(row):
        places, counts = defaultdict(list), defaultdict(int)
        for place, item in enumerate(row):
            places[item].append(place)
            counts[item % 2] += 1
        return (places if row else counts)[9], dict(places), dict(counts), places.get(8)

    check(grouped, ROWS)


def test_fromkeys_and_update():
    def merged(row):
        table = dict.fromkeys(row)
        table.update({1: 5})
        table.update(enumerate(row[:1]))
        return table

    check(merged, ROWS)


def test_a_counter():
    check(lambda row, n: (Counter(row)[n], max(Counter(row).values(), default=0)), ROWS, SMALL)


def test_growing_a_dict_in_a_loop_over_it_is_left_to_python():
    def grown(n):
        table = {0: 0, 1: n}
        for key in table:
            table[max(key, n)] = key
        return table

    check(grown, SMALL)


def test_a_loop_is_refused_if_the_keys_change_even_though_their_number_does_not():
    def renamed(n):
        table, seen = {0: 1, 1: 2, 2: 3}, []
        for key in table:
            seen.append(key)
            if key == n:
                table[key + 10] = table.pop(key)
        return seen

    check(renamed, SMALL, may_bail_out=lambda bailout, n: n in (0, 1, 2))
