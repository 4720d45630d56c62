import random
from itertools import product

import pytest

import zermelo
from zermelo.games import ConnectFour


@pytest.mark.parametrize(
    ("width", "height", "count"), [(4, 4, 161_029), (4, 5, 1_706_255), (5, 4, 3_945_711)]
)
def test_small_boards_are_draws_with_tromps_counts(width, height, count):
    solution = zermelo.solve(ConnectFour(width, height), symmetry=False)
    assert (solution.engine, len(solution), solution.value()) == ("compiled", count, 0)
    zermelo.verify(solution)


def winner(stacks):
    """The plain way: each column is a string of X and O, from the bottom."""
    cells = {(c, r): stone for c, stack in enumerate(stacks) for r, stone in enumerate(stack)}
    for (c, r), (dc, dr) in product(cells, [(0, 1), (1, 0), (1, 1), (1, -1)]):
        if all(cells.get((c + n * dc, r + n * dr)) == cells[c, r] for n in (1, 2, 3)):
            return cells[c, r]
    return None


def picture(stacks, height):
    rows = zip(*(stack.ljust(height, ".") for stack in stacks))
    return "/".join("".join(row) for row in reversed(list(rows)))


@pytest.mark.parametrize(
    ("width", "height"),
    [(1, 1), (1, 9), (9, 1), (7, 2), (3, 3), (4, 4), (5, 5), (7, 6), (8, 7), (4, 17), (12, 8)],
)
def test_the_bit_tricks_play_as_a_plain_grid_does(width, height):
    game, rng = ConnectFour(width, height), random.Random(0)
    least, greatest = game.limits()
    for _ in range(40):
        p, stacks, played = game.start(), [""] * width, []
        while True:
            assert game.show(p) == picture(stacks, height)
            assert game.parse(picture(stacks, height)) == p
            assert (game.tier(p), game.turn(p)) == (len(played), len(played) % 2)
            assert game.canonical(p) == min(p, game.parse(picture(stacks[::-1], height)))
            assert least <= p <= greatest
            free = [c + 1 for c in range(width) if len(stacks[c]) < height]
            payoff = {"X": 1, "O": -1, None: None if free else 0}[winner(stacks)]
            assert game.payoff(p) == payoff
            if payoff is not None:
                break
            moves = dict(game.moves(p))
            assert list(moves) == free
            column = rng.choice(free)
            stacks[column - 1] += "XO"[len(played) % 2]
            p, played = moves[column], [*played, column]
        assert game.parse(",".join(map(str, played))) == p


@pytest.mark.parametrize("text", ["4453", " 4 4 5 3\n", "4,4,5,3", "4, 4, 5, 3,"])
def test_the_columns_played_are_read_however_they_are_spaced(text):
    game = ConnectFour(5, 2)
    assert game.show(game.parse(text)) == "...O./..OXX"


@pytest.mark.parametrize("text", ["11", "11,"])
def test_on_a_wide_board_two_digits_are_one_column(text):
    game = ConnectFour(12, 2)
    assert game.show(game.parse(text)) == "............/..........X."
    with pytest.raises(ValueError, match="Put commas between the columns"):
        game.parse("4453")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("125", r"move 3 \(5\) is not a column from 1 to 4"),
        ("11111", r"move 5 \(1\) is a full column"),
        ("12121212", r"move 8 \(2\) comes after the end"),
        ("..../X...", "4 rows of 4 cells"),
        ("..../..../X.../....", "column 1 must be dots above a stack"),
        ("..../..../..../O...", "X moves first"),
        ("X.../XO../XO../XOO.", "after the game was won"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        ConnectFour(4, 4).parse(text)


@pytest.mark.parametrize(("width", "height"), [(0, 6), (7, -1), (16, 16)])
def test_a_size_out_of_range_is_refused(width, height):
    with pytest.raises(ValueError, match="width and height must be"):
        ConnectFour(width, height)


@pytest.mark.parametrize("size", [(5, 4), (4, 5)])
def test_the_search_hooks_agree_with_the_table(size):
    game, rng, by_following_up = ConnectFour(*size), random.Random(0), set()
    solution = zermelo.solve(game)

    def merit(value, distance):
        """For the first player: a quicker win is better, and a slower loss."""
        return value, -value * (distance or 0)

    def truth(p):
        return merit(solution.value(p), solution.distance(p))

    for _ in range(100):
        p = game.start()
        while game.payoff(p) is None:
            low, high = game.bounds(p)
            assert merit(*low) <= truth(p) <= merit(*high)
            moves = [after for _, after in game.moves(p)]
            kept = [after for _, after, _ in game.candidates(p)] or moves
            best = min if game.turn(p) else max
            assert best(map(truth, kept)) == best(map(truth, moves))
            if low != high and low[0] == high[0]:
                by_following_up.add(low[0])
            p = rng.choice(kept)
    assert by_following_up == {-1, 0, 1}
