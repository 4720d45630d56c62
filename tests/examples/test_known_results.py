"""The gallery against theorems, and against the published results that its docstrings name."""

from functools import cache, reduce
from itertools import count, permutations, product
from math import comb, isqrt
from operator import xor

import pytest

import zermelo
from tests.support.graphs import graph_of
from tests.support.tables import entries


def outcome(game):
    solution = zermelo.solve(game)
    return solution.value(), solution.distance()


def value(game):
    return zermelo.solve(game).value()


def mover_wins(game):
    """For each position, whether the player to move wins."""
    solution = zermelo.solve(game)
    return {p: solution.value(p) == game.win(p) for p in graph_of(game)[0]}


@pytest.mark.parametrize("misere", [False, True])
def test_nim_follows_boutons_rule(example, misere):
    for (heaps, _), wins in mover_wins(example("nim", heaps=4, misere=misere)).items():
        reversed_ending = misere and max(heaps) <= 1
        assert wins == ((reduce(xor, heaps) != 0) != reversed_ending)


def test_wythoffs_losing_squares_lie_along_the_golden_ratio(example):
    for queen, wins in mover_wins(example("wythoff", x=15, y=24)).items():
        gap = abs(queen.x - queen.y)
        assert wins == (min(queen.x, queen.y) != (gap + isqrt(5 * gap * gap)) // 2)


def test_kayles_is_lost_where_the_grundy_values_of_the_rows_cancel(example):
    @cache
    def grundy(pins):
        options = {
            grundy(left) ^ grundy(rest - left)
            for rest in (pins - 1, pins - 2)
            for left in range(rest + 1)
        }
        return next(n for n in count() if n not in options)

    for alley, wins in mover_wins(example("kayles", pins=16)).items():
        assert wins == (reduce(xor, map(grundy, alley.rows), 0) != 0)


def test_chomp_is_a_first_player_win_unless_there_is_only_the_poison(example):
    for rows, columns in product(range(1, 5), repeat=2):
        expected = -1 if rows == columns == 1 else 1
        assert value(example("chomp", rows=rows, columns=columns)) == expected


def test_two_rows_of_chomp_are_lost_where_the_upper_is_one_shorter(example):
    for bar, wins in mover_wins(example("chomp", rows=2, columns=10)).items():
        assert wins == (bar.rows[0] != bar.rows[1] + 1)


def test_domineering_is_won_on_two_by_two_and_lost_on_five_by_five(example, solved):
    assert value(example("domineering", rows=2, columns=2)) == 1
    assert solved("domineering").value() == -1


@pytest.mark.parametrize(
    ("houses", "leads"), [(1, [0, -2, 6, -2, 2, 0]), (2, [2, -2, -2, -10, 6, 8]), (3, [0, 4, 2])]
)
def test_kalah_has_the_published_leads(example, houses, leads):
    for seeds, lead in enumerate(leads, 1):
        assert value(example("kalah", houses=houses, seeds=seeds)) == lead


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 2), (3, 1), (2, 2)])
def test_dots_and_boxes_agrees_with_a_search_over_sets_of_lines(example, rows, columns):
    # A line is named by its midpoint, on a grid where a box is two units wide.
    centres = product(range(1, 2 * columns, 2), range(1, 2 * rows, 2))
    boxes = [{(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} for x, y in centres]

    @cache
    def lead(free):
        def after(line):
            closed = sum(box & free == {line} for box in boxes)
            return closed + lead(free - {line}) if closed else -lead(free - {line})

        return max(map(after, free), default=0)

    expected = lead(frozenset().union(*boxes))
    assert value(example("dots_and_boxes", rows=rows, columns=columns)) == expected


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (3, 3), (2, 3), (3, 2), (4, 2)])
def test_hex_goes_to_the_closer_sides_or_else_to_the_first_player(example, rows, columns):
    assert value(example("hex", rows=rows, columns=columns)) == (1 if rows <= columns else -1)


def test_a_full_hex_board_has_exactly_one_winner(example):
    game = example("hex", rows=3, columns=3)
    for cells in product((0, 1), repeat=9):
        alone = [tuple(x if x == colour else None for x in cells) for colour in (0, 1)]
        assert [game.payoff(stones) for stones in alone] in ([1, None], [None, -1])


def test_white_loses_hexapawn_in_three_moves_and_wins_octopawn(example):
    assert outcome(example("hexapawn", files=3, ranks=3)) == (-1, 6)
    assert value(example("hexapawn", files=4, ranks=4)) == 1


def test_white_wins_othello_on_four_by_four(solved):
    assert solved("othello").value() < 0


def test_the_hounds_trap_the_fox_in_44_plies(solved):
    solution = solved("fox_and_hounds")
    assert (solution.value(), solution.distance()) == (-1, 44)


def test_the_hounds_trap_the_hare_in_23_plies(example):
    assert outcome(example("hare_and_hounds", length=3)) == (1, 23)


def test_mu_torere_has_46_boards_or_26_if_colours_may_be_swapped(example):
    game = example("mu_torere")
    start, boards, pairs = game.start(), set(), set()
    for *points, centre in set(permutations("BBBBWWWW.")):
        star = start._replace(points=tuple(points), centre=centre)
        boards.add(game.canonical(star))
        pairs.add(frozenset({game.canonical(star), game.canonical(star._replace(mover="W"))}))
    assert (len(boards), len(pairs)) == (46, 26)


def test_the_l_game_has_2296_positions_and_15_ends(solved):
    solution = solved("l_game")
    distances = [distance for _, distance in entries(solution).values()]
    assert (solution.value(), len(solution), distances.count(0)) == (0, 2296, 15)


def test_two_toads_beat_two_frogs_by_five_forced_moves(example):
    solution = zermelo.solve(example("toads_and_frogs", toads=2, gaps=1, frogs=2))
    strips = [step.position[0] for step in solution.best_line()]
    assert strips == ["T.TFF", "TFT.F", "TF.TF", "TFFT.", "TFF.T"]
    assert (solution.value(), len(solution)) == (1, 6)


def test_an_even_row_of_clobber_is_a_first_player_win_unless_it_has_six_stones(example):
    winners = {n: value(example("clobber", rows=1, columns=n)) for n in range(2, 13, 2)}
    assert winners == {2: 1, 4: 1, 6: -1, 8: 1, 10: 1, 12: 1}


def test_dodgem_is_won_on_three_by_three_and_endless_on_four_by_four(example, solved):
    assert value(example("dodgem", size=3)) == 1
    assert solved("dodgem").value() == 0


def test_the_first_player_wins_small_quixo_in_seven_plies(solved):
    solution = solved("quixo")
    assert (solution.value(), solution.distance()) == (1, 7)


def test_gobblet_with_two_sizes_is_a_draw(solved):
    solution = solved("gobblet")
    assert (len(solution), solution.value()) == (252_238, 0)


def test_sim_is_a_draw_on_five_dots_and_lost_on_six(example, solved):
    assert (value(example("sim", dots=5)), solved("sim").value()) == (0, -1)


def test_notakto_is_won_from_the_centre_of_three_by_three_and_lost_on_four_by_four(example, solved):
    winning = [
        move.move for move in zermelo.solve(example("notakto", size=3)).moves() if move.value > 0
    ]
    assert (winning, solved("notakto").value()) == ([(1, 1)], -1)


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 3), (2, 6), (3, 4), (4, 4)])
def test_cram_is_won_by_mirroring(example, rows, columns):
    assert value(example("cram", rows=rows, columns=columns)) == (1 if (rows + columns) % 2 else -1)


def test_bridg_it_is_won_by_the_first_player_unless_the_way_is_longer(example, solved):
    assert solved("bridg_it").value() == value(example("bridg_it", rows=2, columns=1)) == 1
    assert value(example("bridg_it", rows=2, columns=2)) == -1


def test_neutreeko_is_drawn_by_two_moves_alone_and_its_longest_win_takes_51_plies(example):
    solution = zermelo.solve(example("neutreeko"))
    assert sorted(move.move for move in solution.moves() if move.value == 0) == ["b1-c1", "d1-c1"]
    assert (solution.value(), solution.longest) == (0, 51)


@pytest.mark.parametrize("rows, columns, winner", [(4, 4, "second"), (4, 5, "first")])
def test_nogo_has_the_published_winners(example, rows, columns, winner):
    assert zermelo.search(example("nogo", rows=rows, columns=columns), winner=True).winner == winner


def test_awari_agrees_with_the_same_endings_solved_a_stone_count_at_a_time(example):
    """There, a capture ends the game, and pays the stones and the value of what is left."""
    game, known = example("awari", stones=4), {}

    class Layer(zermelo.Game):
        def __init__(self, boards):
            self.boards = boards

        def start(self):
            return self.boards[0], None

        def positions(self):
            return [((player, pits), None) for _, pits in self.boards for player in (0, 1)]

        def turn(self, p):
            return p[0][0]

        def payoff(self, p):
            return p[1]

        def stuck(self, p):
            return game.stuck(p[0])

        def moves(self, p):
            return [(m, (q, paid + known[q] if paid else None)) for m, q, paid in game.moves(p[0])]

    boards = list(game.positions())
    assert len(set(boards)) == comb(16, 4)
    for stones in range(5):
        layer = Layer([p for p in boards if sum(p[1]) == stones])
        solution = zermelo.solve(layer)
        known |= {p: solution.value((p, None)) for p, _ in layer.positions()}
    ours = zermelo.solve(game)
    assert {p: ours.value(p) for p in known} == known
