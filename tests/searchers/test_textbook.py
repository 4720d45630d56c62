import math
import random
import signal
import threading
from collections import namedtuple
from fractions import Fraction
from pathlib import Path

import pytest

import zermelo
from zermelo.model.rules import Rules
from zermelo.searchers.searching import Request

CASES = Path(__file__).parents[1] / "cases"
both = pytest.mark.parametrize("algorithm", ["minimax", "alphabeta"])


class Random(zermelo.Game):
    """A small graph, with cycles, extra turns and several payoffs."""

    def __init__(self, seed, chance=False):
        rng = random.Random(seed)
        self.size = size = rng.randint(2, 9)
        self.turns = [rng.randint(0, 1) for _ in range(size)]
        self.ends = {p: rng.randint(-2, 2) for p in range(size) if rng.random() < 0.3}
        self.arcs = [rng.choices(range(size), k=rng.randint(1, 3)) for _ in range(size)]
        self.dice = {p for p in range(size) if chance and rng.random() < 0.3}
        self.guesses = [rng.randint(-3, 3) for _ in range(size)]

    def start(self):
        return 0

    def positions(self):
        return range(self.size)

    def turn(self, p):
        return self.turns[p]

    def payoff(self, p):
        return self.ends.get(p)

    def moves(self, p):
        return list(enumerate(self.arcs[p]))

    def evaluate(self, p):
        return self.guesses[p]


class RandomWithKnownPayoffs(Random):
    def payoff(self, p):
        paid = self.ends.get(p)
        return None if paid is None else 2 if paid > 1 else 1 if paid > 0 else -1 if paid else 0


class RandomWithChance(Random):
    def outcomes(self, p):
        return [(move, q, move + 1) for move, q in self.moves(p) if p in self.dice]


def answers(game, algorithm, work, depth=None, seconds=None):
    request = Request(depth, seconds, algorithm, trace=False, hooks=True)
    return list(request.answers(Rules(game), list(game.positions()), work))


def random_tree(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.randint(-4, 4)
    return [random_tree(rng, depth - 1) for _ in range(rng.randint(1, 3))]


def by_the_book(tree, maximise, cuts, alpha=-math.inf, beta=math.inf):
    """The value, the nodes and the leaves."""
    if not isinstance(tree, list):
        return tree, 1, 1
    values, nodes, leaves = [], 1, 0
    for child in tree:
        value, more_nodes, more_leaves = by_the_book(child, not maximise, cuts, alpha, beta)
        values, nodes, leaves = [*values, value], nodes + more_nodes, leaves + more_leaves
        alpha, beta = (max(alpha, value), beta) if maximise else (alpha, min(beta, value))
        if cuts and alpha >= beta:
            break
    return (max if maximise else min)(values), nodes, leaves


def test_the_tree_of_russell_and_norvig_takes_seven_of_its_nine_leaves():
    tree = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    result = zermelo.search(tree)
    assert (result.algorithm, result.value, result.leaves) == ("alphabeta", 3, 7)
    assert (result.proved, result.bounds, result.distance, result.line) == (True, (3, 3), 2, (0, 0))
    assert zermelo.search(tree, algorithm="minimax").leaves == 9


def test_equal_leaves_give_the_minimal_tree_of_knuth_and_moore():
    assert zermelo.search([[[[1] * 3] * 3] * 3] * 3).leaves == 17


def test_tic_tac_toe_takes_the_well_known_number_of_nodes():
    result = zermelo.search(zermelo.games.TicTacToe(), algorithm="alphabeta")
    assert (result.value, result.distance, result.proved, result.nodes) == (0, None, True, 18297)


@both
def test_random_trees_are_counted_as_by_the_book_and_answered_as_by_solve(algorithm):
    for seed in range(100):
        rng, min_first = random.Random(seed), seed % 2 == 1
        tree = [random_tree(rng, 4) for _ in range(2)]
        result = zermelo.search(tree, algorithm=algorithm, min_first=min_first)
        counted = by_the_book(tree, not min_first, algorithm == "alphabeta")
        assert (result.value, result.nodes, result.leaves) == counted
        solution = zermelo.solve(tree, min_first=min_first)
        assert result.distance == solution.distance()
        assert result.line == tuple(step.move for step in solution.best_line())


@both
@pytest.mark.parametrize("kind", [Random, RandomWithKnownPayoffs])
def test_graphs_with_cycles_agree_with_solve(algorithm, kind, work):
    for seed in range(70):
        solution = zermelo.solve(game := kind(seed))
        for seconds in (None, 600):
            for p, result in enumerate(answers(game, algorithm, work, seconds=seconds)):
                assert result.proved and result.bounds == (result.value, result.value)
                assert (result.value, result.distance) == (solution.value(p), solution.distance(p))
                assert seconds or result.best_move == solution.best_move(p)


@both
@pytest.mark.parametrize("kind", [Random, RandomWithKnownPayoffs])
def test_at_any_depth_the_bounds_hold_and_a_proof_is_right(algorithm, kind, work):
    seen = set()
    for seed in range(70):
        solution = zermelo.solve(game := kind(seed))
        for depth in range(5):
            for p, result in enumerate(answers(game, algorithm, work, depth)):
                lower, upper = result.bounds
                assert lower <= solution.value(p) <= upper and lower <= result.value <= upper
                seen.add(result.proved)
                if not result.proved:
                    assert (result.distance, result.depth) == (None, depth)
                    continue
                assert (result.value, result.distance) == (solution.value(p), solution.distance(p))
                if moves := solution.moves(p):
                    worth = {move.move: (move.value, move.distance) for move in moves}
                    assert worth[result.best_move] == worth[moves[0].move]
    assert seen == {True, False}


@both
def test_a_search_that_is_stopped_at_any_node_has_sound_bounds(algorithm, work):
    class Stopping(RandomWithKnownPayoffs):
        def turn(self, p):
            self.calls -= 1
            if self.calls == 0:
                request.stop.set()
            return super().turn(p)

    narrowed = 0
    for seed in range(70):
        solution, game = zermelo.solve(RandomWithKnownPayoffs(seed)), Stopping(seed)
        for calls in range(1, 20):
            game.calls, request = calls, Request(None, None, algorithm, False, True)
            (result,) = request.answers(Rules(game), [0], work)
            assert result.bounds[0] <= solution.value() <= result.bounds[1]
            assert not result.proved or result.distance == solution.distance()
            narrowed += not result.proved and result.bounds != (-1, 2)
    assert narrowed


@both
def test_with_chance_the_bounds_hold_and_a_proof_is_exact(algorithm, work):
    for seed in range(60):
        solution = zermelo.solve(game := RandomWithChance(seed, chance=True), exact=True)
        for depth in (None, 2, 5):
            for p, result in enumerate(answers(game, algorithm, work, depth)):
                if isinstance(result, zermelo.ZermeloError):
                    assert depth is None and "Give it a depth" in str(result)
                    continue
                assert result.bounds[0] <= solution.value(p) <= result.bounds[1]
                assert result.distance is None
                assert not result.proved or result.value == solution.value(p)


@both
def test_an_estimate_with_chance_is_that_of_expectiminimax(algorithm):
    class Pig(zermelo.games.Pig):
        def evaluate(self, p):
            return Fraction(len(self.show(p)) % 7 - 3, 4)

    def expected(p, depth):
        if (payoff := game.payoff(p)) is not None or not depth:
            return game.evaluate(p) if payoff is None else payoff
        if dice := list(game.outcomes(p)):
            return sum(w * expected(q, depth - 1) for _, q, w in dice) / Fraction(len(dice))
        return (min if game.turn(p) else max)(expected(q, depth - 1) for _, q in game.moves(p))

    game = Pig(goal=10)
    result = zermelo.search(game, depth=5, algorithm=algorithm)
    assert not result.proved and result.value == float(expected(game.start(), 5))


@both
def test_a_repetition_by_one_path_is_no_draw_by_another(algorithm):
    solution = zermelo.solve(path := CASES / "repetition.csv")
    for p in solution.game.positions():
        result = zermelo.search(path, p, algorithm=algorithm)
        assert (result.value, result.distance) == (solution.value(p), solution.distance(p))


def test_a_list_may_be_nested_two_thousand_deep():
    result = zermelo.search("[" * 2000 + "0.1" + "]" * 2000)
    assert (result.value, result.distance, len(result.line)) == (0.1, 2000, 2000)


def test_a_plain_tuple_stands_for_a_named_one():
    Heap = namedtuple("Heap", "stones player")

    class Nim(zermelo.Game):
        def start(self):
            return Heap(9, 0)

        def turn(self, p):
            return p.player

        def moves(self, p):
            return [(n, Heap(p.stones - n, 1 - p.player)) for n in (1, 2) if n <= p.stones]

        def stuck(self, p):
            return self.loss(p)

    assert zermelo.search(Nim(), (5, 1), algorithm="alphabeta")[1:4] == (-1, 3, 2)


def test_ctrl_c_is_raised_again_with_what_is_proved():
    once = iter([True])

    class Interrupted(zermelo.games.ConnectFour):
        def moves(self, p):
            if p == self.start() and next(once, False):
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            return super().moves(p)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt, match="proved to lie between") as raised:
            zermelo.search(Interrupted(), algorithm="minimax")
    finally:
        signal.signal(signal.SIGINT, usual)
    result = raised.value.result
    assert not result.proved and result.bounds[0] < 1 <= result.bounds[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"depth": -1}, "depth must be"),
        ({"depth": 2.5}, "depth must be"),
        ({"seconds": 0}, "seconds above 0"),
        ({"seconds": math.nan}, "seconds above 0"),
        ({"algorithm": "alpha-beta"}, "Did you mean alphabeta"),
        ({"algorithm": "table", "trace": True}, "can be traced"),
        ({"position": "7"}, "no node '7'"),
        ({"position": [0]}, "cannot be hashed"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(zermelo.ZermeloError, match=message):
        zermelo.search([1, 2], **options)
