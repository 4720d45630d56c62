"""A list is one object, whatever names it goes by."""

from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out


def test_a_tuple_is_made_a_list_changed_and_turned_back():
    def changed(board, i):
        cells = list(board)
        cells[i] += 5
        cells[0], cells[i] = cells[i], cells[0]
        return tuple(cells), board

    check(changed, BOARDS, range(-5, 5))


def test_a_change_shows_through_every_name():
    def aliased(n):
        a = b = [n]
        held = (a, [b])
        b.append(1)
        held[1][0] += [2]
        return a, held, a is b

    check(aliased, SMALL)


def test_a_copy_does_not_change():
    def copies(row):
        items = list(row)
        kept = items[:], items.copy(), list(items), tuple(items), items + [], [*items], items * 1
        items.append(9)
        items[0] = 7
        return kept, items

    check(copies, ROWS)


def test_the_list_that_changes_may_be_chosen_at_run_time():
    def chosen(n):
        left, right = [0], [1, 2]
        (left if n > 0 else right).append(n)
        [left, right][n % 2][0] = None
        return left, right

    check(chosen, SMALL)


def test_a_helper_changes_the_list_that_it_is_given():
    def push(items, item):
        items.append(item)
        return items

    def pushed(n):
        items = []
        push(push(items, n), (n, n))
        return items

    check(pushed, SMALL)


def test_rows_made_by_repeating_are_one_row():
    def grids(i):
        shared, apart = [[0] * 2] * 2, [[0] * 2 for _ in range(2)]
        shared[i][0] = apart[i][0] = 5
        return shared, apart

    check(grids, range(2))


def test_a_grid_is_copied_row_by_row():
    def placed(board, r, c):
        grid = [list(row) for row in (board[:2], board[2:])]
        grid[r][c] = 9
        return tuple(tuple(row) for row in grid), tuple(map(tuple, grid))

    check(placed, BOARDS, range(2), range(2))


def test_each_round_makes_a_new_list():
    def rounds(n):
        rows = []
        for i in range(n):
            row = [i]
            rows.append(row)
            rows[0].append(i)
        return rows

    check(rounds, SMALL)


def test_a_loop_sees_items_that_are_added_and_removed_meanwhile():
    def growing(row):
        items, seen = list(row), []
        for item in items:
            seen.append(item)
            if item == 3:
                items.append(2)
            elif item == 1:
                items.remove(1)
        return seen

    check(growing, ROWS)


def test_a_list_grows_far_past_its_first_room():
    def grown(n):
        items = []
        alias = items
        for i in range(40 * n):
            items.append(i)
        return len(alias), sum(alias)

    check(grown, SMALL)


def test_operands_are_read_in_pythons_order():
    def ordered(row):
        items = [*row, 1, 2, 3, 4, 5]
        a = (*items, items.pop())
        b = items + [items.pop()]
        items[items.pop() % 2] = items.pop()
        return a, b, len(items) + items.pop() + len(items), items

    check(ordered, ROWS)


def test_a_list_is_true_unless_it_is_empty():
    check(lambda row: (not [x for x in row if x > 2], [*row] or None, bool([])), ROWS)


def test_a_default_list_outlives_the_call():
    def remember(n, seen=[]):  # noqa: B006
        seen.append(n)

    check_bails_out(remember, SMALL, saying="made outside the method")


def test_a_changed_board_is_made_a_tuple_and_indexed_in_each_of_two_branches():
    def function(board, at, read):
        cells = list(board)
        cells[at] = 7
        if read > 1:
            return tuple(cells)[read]
        return tuple(cells)[read] + 100

    check(function, BOARDS, range(4), range(4))


def test_a_list_may_be_put_in_another_before_it_is_seen_to_change():
    def nested(n, row):
        inner, outer = [n], [None]
        outer[0] = outer[-1] or inner or row
        inner.append(9)
        return outer

    check(nested, SMALL, ROWS)
