import math
import random
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

import zermelo
from tests.support.graphs import Graph
from tests.support.oracles import by_thresholds
from tests.support.plans import COMPILED
from tests.support.tables import answers
from zermelo.games import Go


class Plain(NamedTuple):
    """Go the plain way: rows of text from the top, and ko by remembering the board before."""

    rows: tuple
    before: tuple
    mover: str = "X"
    passes: int = 0

    @classmethod
    def start(cls, width, height):
        return cls(("." * width,) * height, ())

    def moves(self):
        if self.passes == 2:
            return {}
        other, height = "XO"[self.mover == "X"], len(self.rows)
        moves = {"pass": Plain(self.rows, self.rows, other, self.passes + 1)}
        for r, c in points(self.rows, "."):
            rows = painted(self.rows, {(r, c)}, self.mover)
            rows = painted(rows, breathless(rows, other), ".")
            if not breathless(rows, self.mover) and rows != self.before:
                moves[f"{'abcdefghjklmnopq'[c]}{height - r}"] = Plain(rows, self.rows, other)
        return moves

    def margin(self):
        owners = ["".join(self.rows)] + [
            owner for at in points(self.rows, ".") if len(owner := border(self.rows, at)) == 1
        ]
        return "".join(owners).count("X") - "".join(owners).count("O")


def points(rows, mark):
    return [(r, c) for r, row in enumerate(rows) for c, found in enumerate(row) if found == mark]


def painted(rows, places, mark):
    return tuple(
        "".join(mark if (r, c) in places else old for c, old in enumerate(row))
        for r, row in enumerate(rows)
    )


def border(rows, start):
    """The marks that touch the region of like points round `start`."""
    region, marks = [start], set()
    for r, c in region:
        for y, x in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
            if 0 <= y < len(rows) and 0 <= x < len(rows[0]) and (y, x) not in region:
                if rows[y][x] == rows[r][c]:
                    region.append((y, x))
                else:
                    marks.add(rows[y][x])
    return "".join(marks)


def breathless(rows, mark):
    return {at for at in points(rows, mark) if "." not in border(rows, at)}


def agreed_moves(game, p, plain):
    """Each move's two successors, once the two programs agree on the position."""
    assert game.show(p).startswith(f"{'/'.join(plain.rows)} {['black', 'white'][game.turn(p)]}")
    assert game.turn(p) == "XO".index(plain.mover)
    assert game.payoff(p) == (plain.margin() - game.komi if plain.passes == 2 else None)
    ours, theirs = dict(game.moves(p)) if plain.passes < 2 else {}, plain.moves()
    assert ours.keys() == theirs.keys()
    return {move: (ours[move], theirs[move]) for move in ours}


@pytest.mark.parametrize(
    ("width", "height", "komi"), [(1, 1, 0), (2, 2, 0), (1, 5, 0.5), (2, 3, 0), (2, 2, -1)]
)
def test_every_value_and_distance_is_that_of_a_plain_go(solve, width, height, komi):
    game, graph = Go(width, height, komi), Graph()
    pairs = [(game.start(), Plain.start(width, height))]
    numbers = {pairs[0]: 0}
    for p, plain in pairs:
        successors = agreed_moves(game, p, plain).values()
        for pair in successors:
            if numbers.setdefault(pair, len(pairs)) == len(pairs):
                pairs.append(pair)
        payoff = None if successors else plain.margin() - komi
        graph.add("XO".index(plain.mover), [numbers[pair] for pair in successors], payoff)
    truth = dict(zip((p for p, _ in pairs), by_thresholds(graph)))
    solution = solve(game)
    assert answers(solution, truth) == list(truth.values())
    zermelo.verify(solution)


@pytest.mark.parametrize(("width", "height"), [(3, 3), (4, 4), (3, 5), (8, 2), (16, 1), (1, 16)])
def test_the_bit_tricks_play_as_a_plain_go_does(width, height):
    game, rng, kos = Go(width, height, 0.5), random.Random(0), 0
    for _ in range(40):
        p, plain, played = game.start(), Plain.start(width, height), []
        while moves := agreed_moves(game, p, plain):
            played.append(rng.choice(sorted(moves)))
            p, plain = moves[played[-1]]
            assert game.parse(game.show(p)) == p
            assert abs(game.evaluate(p) + 0.5) < width * height
            kos += ", ko " in game.show(p)
        assert game.parse(" ".join(played)) == p
    assert kos


@pytest.mark.parametrize(("width", "height", "count"), [(2, 2, 57), (3, 3, 12_675)])
def test_parse_accepts_as_many_boards_as_tromp_and_farneback_count(width, height, count):
    game, legal = Go(width, height), 0
    for rows in product(map("".join, product(".XO", repeat=width)), repeat=height):
        try:
            legal += bool(game.parse("/".join(rows) + " black"))
        except ValueError as error:
            assert "has no liberties" in str(error)
    assert legal == count


def boards_reached(solution):
    """How many boards the solved ends stand for, each with all its turns and reflections."""
    game, table = solution.game, solution.core.table
    keys = np.concatenate([t.index.read(slice(0, len(t.index))).ravel() for t in table.tiers])
    size, key = game.width * game.height, table.codec.key

    def field(name, bits):
        shift = key(game.start()._replace(**{name: 1})).bit_length() - 1
        return (keys >> np.uint64(shift)).astype(np.int64) & (1 << bits) - 1

    ends = field("passes", 2) == 2
    mine, theirs = field("mine", size)[ends], field("theirs", size)[ends]
    grid = np.arange(size).reshape(game.height, game.width)
    turns = [np.rot90(side, n) for side in (grid, grid[::-1]) for n in range(4)]
    bits = np.arange(1 << size)[:, None] >> np.arange(size) & 1
    images = [bits @ (1 << turn.ravel()) for turn in turns if turn.shape == grid.shape]
    fixed_by = sum((image[mine] == mine) & (image[theirs] == theirs) for image in images)
    # The last stone is never the mover's at an end, so boards of only those are not reached.
    return int((len(images) // fixed_by).sum()) + 2**size - 2


@pytest.mark.parametrize(
    ("width", "height", "boards", "positions", "value", "distance"),
    [
        (2, 2, 57, 27, 0, None),
        (2, 3, 489, 372, 0, None),
        (3, 3, 12_675, 5220, 9, 15),
        (3, 4, 321_689, 244_716, 4, 11),
        (4, 4, 24_318_165, 9_250_368, 1, 17),
    ],
)
def test_the_documented_results_hold(width, height, boards, positions, value, distance):
    """The page of games says which of these figures others have published."""
    solution = zermelo.solve(Go(width, height), _plan=COMPILED)
    assert (solution.value(), solution.distance(), len(solution)) == (value, distance, positions)
    assert boards_reached(solution) == boards
    zermelo.verify(solution, trust=positions > 1_000_000)


def test_the_colours_are_alike_only_without_komi():
    texts = "XO./.X./... white", "OX./.O./... black"
    for komi, classes in [(0, 1), (0.0, 1), (0.5, 2), (-1, 2)]:
        game = Go(komi=komi)
        assert len({game.canonical(game.parse(text)) for text in texts}) == classes


@pytest.mark.parametrize(
    "text", [" . . . / x o . / o . o  B ko B1", ".../XO./O.O black to play, ko b1"]
)
def test_case_spaces_and_commas_do_not_matter(text):
    assert Go().show(Go().parse(text)) == ".../XO./O.O black, ko b1"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (".../.X./...", "then who is to move"),
        (".../.X. white", "3 rows of 3 points"),
        (".../X../OX. white", "the white group at a1 has no liberties"),
        ("XXX/XXX/XXX white", "the black group at c3 has no liberties"),
        (".../.X./... white, ko a1", "no ko at a1"),
        (".../.X./... white, ko b2", "no ko at b2"),
        (".../.X./... white, ko z9", "no ko at z9"),
        (".../XO./O.O black, ko b1, 1 pass", "a pass lifts the ko"),
        ("b2 b2", r"move 2 \(b2\) is on a stone"),
        ("b2 d1", r"move 2 \(d1\) is neither pass nor a point from a1 to c3"),
        ("a2 pass b1 a1", r"move 4 \(a1\) is suicide"),
        ("a2 b2 b1 c1 pass a1 b1", r"move 7 \(b1\) takes back a ko"),
        ("pass pass a1", r"move 3 \(a1\) comes after the end"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        Go().parse(text)


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ((0, 3), "at least 1"),
        ((5, 5), "roughly 4.1e11 legal boards"),
        ((19, 19), "roughly 2.1e170 legal boards"),
        ((17, 1), "at most 16 points"),
        ((10**200, 10**200), "at most 16 points"),
        ((3, 3, math.inf), "komi must be"),
        ((3, 3, math.nan), "komi must be"),
    ],
)
def test_a_bad_parameter_is_refused(parameters, reason):
    with pytest.raises(ValueError, match=reason):
        Go(*parameters)
