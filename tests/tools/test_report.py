"""Each measure of a report, against plain brute force on the unreduced game."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

import zermelo
from tests.support import chance, graphs, oracles
from tests.support.plans import COMPILED, INTERPRETED
from zermelo.games import BUILT_IN
from zermelo.solvers.plan import IN_FLOATS
from zermelo.tools.report import arena, exact_odds, float_odds, odds

RATES = [(0, 0), (1, 1), (0, 1), (Fraction(1, 3), 0), (Fraction(1, 10), Fraction(3, 4))]
PAYOFFS = [-2, -1, -1, 0, Fraction(1, 3), 1, 1, 2.5]
RESULTS = ("win", "draw", "loss", "endless")


class Plain:
    """A seeded graph, measured a position at a time."""

    def __init__(self, graph, has_chance):
        self.graph, self.has_chance = graph, has_chance
        if has_chance:
            self.game = chance.game_of(graph)
            self.solved = [(value, 0) for value in chance.by_brute_force(graph)]
        else:
            self.game = graphs.game_of(graph)
            self.graph = chance.Graph(**vars(graph))
            self.solved = [(value, plies or 0) for value, plies in oracles.by_thresholds(graph)]

    def worths(self, p):
        """Each move's value to the mover, with its distance."""
        side = 1 - 2 * self.graph.turns[p]
        return [(side * self.solved[q][0], self.solved[q][1]) for q in self.graph.successors[p]]

    def steps(self, p, rates):
        if p in self.graph.weights:
            return self.graph.chances(p)
        likings = list(map(oracles.liking, self.worths(p)))
        best, rate = [x == max(likings) for x in likings], Fraction(rates[self.graph.turns[p]])
        shares = [rate / len(best) + (1 - rate) * is_best / sum(best) for is_best in best]
        return [(q, share) for q, share in zip(self.graph.successors[p], shares) if share]

    def odds(self, rates):
        graph, chain = self.graph, chance.Graph()
        for p in range(len(graph)):
            if steps := self.steps(p, rates):
                chain.add_chance(*zip(*steps))
            else:
                chain.add(0)

        def expected(function):
            chain.payoffs = [None if x is None else function(x) for x in graph.payoffs]
            return chance.expectations(chain, {})[0]

        tests = (lambda x: x > 0, lambda x: x == 0, lambda x: x < 0)
        win, draw, loss = map(expected, tests)
        return win, draw, loss, 1 - win - draw - loss, expected(Fraction)

    def plies(self, rates):
        """The mean length, as the sum over n of the chance that play outlasts n plies."""
        steps = [[(q, float(x)) for q, x in self.steps(p, rates)] for p in range(len(self.graph))]
        spread, total = {0: 1.0}, 0.0
        while sum(spread.values()) > 1e-12:
            before, spread = spread, Counter()
            for p, mass in before.items():
                for q, share in steps[p]:
                    spread[q] += mass * share
            total += sum(spread.values())
        return total

    def lengths(self):
        graph, level, ending = self.graph, {0}, []
        for plies in range(len(graph) + 1):
            ending += [plies] * any(not graph.successors[p] for p in level)
            level = {q for p in level for q, _ in self.steps(p, (1, 1))}
        return min(ending, default=None), None if level else max(ending)


@cache
def plain(seed):
    shape = {"tiered": seed % 3 == 0, "mirrored": seed % 4 >= 2}
    if seed % 2:
        return Plain(chance.small_graph(seed, **shape), True)
    return Plain(graphs.small_graph(seed, PAYOFFS, **shape), False)


def assert_close(found, truth):
    for name, share in zip(RESULTS, truth):
        assert abs(Fraction(getattr(found, name)) - share) <= found.error
    assert abs(Fraction(found.payoff) - truth[4]) <= found.payoff_error


@pytest.fixture
def in_floats(monkeypatch):
    monkeypatch.setattr(odds, "EXACT_NODES", 0)


def test_random_tic_tac_toe_has_the_published_odds():
    report = zermelo.report("tic-tac-toe", error_rates=[1, (1, 0), 0])
    random, against_perfect, perfect = report.odds
    assert random[1:4] == (Fraction(737, 1260), Fraction(8, 63), Fraction(121, 420))
    assert (against_perfect.win, perfect.draw, perfect.plies) == (0, 1, 9)
    assert (report.positions, report.lengths) == (765, (5, 9))


def test_without_symmetry_the_counts_are_the_published_ones_and_the_odds_the_same():
    whole = zermelo.report(zermelo.solve("tic-tac-toe", symmetry=False), error_rates=[1])
    assert (whole.positions, whole.ends, whole.mover_counts) == (5478, 958, (2836, 1068, 1574))
    assert sum(moves * count for moves, count in whole.branching.items()) == 16_167
    assert whole.odds[0].win == Fraction(737, 1260)


def test_exact_odds_and_lengths_are_those_of_brute_force():
    endless = 0
    for seed in range(200):
        truth = plain(seed)
        report = zermelo.report(zermelo.solve(truth.game, exact=True), error_rates=RATES)
        assert report.lengths == truth.lengths(), seed
        assert report.odds[0].payoff == report.value == truth.solved[0][0], seed
        for rates, found in zip(RATES, report.odds, strict=True):
            assert (found.error_rates, found.error) == (rates, 0)
            assert found[1:6] == truth.odds(rates), (seed, rates)
            assert (found.plies is None) == (found.endless > 0)
            endless += 0 < found.endless < 1
        if (random := report.odds[1]).plies is not None:
            assert random.plies == pytest.approx(truth.plies((1, 1))), seed
    assert endless > 10


def test_float_odds_are_within_their_error(in_floats, kernels):
    for seed in range(80):
        truth = plain(seed)
        for rates, found in zip(RATES, zermelo.report(truth.game, error_rates=RATES).odds):
            assert 0 < found.error < 1e-9, (seed, rates)
            assert_close(found, exact := truth.odds(rates))
            assert (found.plies is None) == (exact[3] > 0)
            if rates == (1, 1) and found.plies is not None:
                assert found.plies == pytest.approx(truth.plies(rates))


def test_odds_are_right_where_the_values_are_only_bounds():
    for seed in range(1, 80, 2):
        truth = plain(seed)
        report = zermelo.report(zermelo.solve(truth.game, _plan=IN_FLOATS), error_rates=RATES)
        assert "overlap" in report.notes[0]
        for rates, found in zip(RATES, report.odds):
            assert_close(found, truth.odds(rates))


def test_the_counts_and_the_puzzles_are_those_of_brute_force():
    for seed in range(200):
        truth, graph = plain(seed), plain(seed).graph
        report = zermelo.report(zermelo.solve(truth.game, exact=True), error_rates=[])
        counted = set(graph.representatives)
        turns = {p: truth.worths(p) for p in counted - set(graph.weights) if graph.successors[p]}
        keeping = {p: [w for w, _ in ws].count(max(ws)[0]) for p, ws in turns.items()}
        only = [p for p in turns if keeping[p] == 1 < len(turns[p])]
        assert report.positions == len(counted)
        assert report.ends == sum(not graph.successors[p] for p in counted)
        assert report.branching == Counter(map(len, turns.values()))
        assert report.choices == (
            sum(len(worths) > 1 for worths in turns.values()),
            sum(keeping[p] < len(turns[p]) for p in turns),
            len(only),
        )
        if not truth.has_chance:
            own = [((1 - 2 * graph.turns[p]) * truth.solved[p][0], p) for p in counted]
            assert report.distances == {
                "won": Counter(truth.solved[p][1] for worth, p in own if worth > 0),
                "lost": Counter(truth.solved[p][1] for worth, p in own if worth < 0),
            }
        for opening in report.openings:
            value, plies = truth.solved[graph.successors[0][int(opening.move)]]
            assert (opening.value, opening.distance or 0) == (value, plies)

        most = max(abs(truth.solved[p][0]) for p in counted)
        hardness = {p: hardness_of(turns[p], truth.has_chance, most) for p in only}
        listed = [hardness[int(puzzle.position)] for puzzle in report.puzzles]
        hardest = sorted(hardness.values(), reverse=True)[:5]
        assert listed == (pytest.approx(hardest) if truth.has_chance else hardest), seed
        for puzzle in report.puzzles:
            worths = turns[int(puzzle.position)]
            assert worths[int(puzzle.answer)] == max(worths)
            assert truth.has_chance or puzzle.depth == hardness[int(puzzle.position)][1]


def hardness_of(worths, has_chance, most):
    (best, plies), *others = sorted(worths, reverse=True)
    if has_chance:
        cost, blur = float(best - others[0][0]), 0.02 * float(most - abs(best))
        return cost / (1 + math.exp(min(cost / blur, 700))) if blur else 0
    depth = 1 + (plies if best > 0 else max(plies for _, plies in others))
    return (best > 0) - (best < 0), depth, len(worths)


def test_compiled_rules_in_many_tiers_give_the_same_report():
    game = BUILT_IN["connect-four"](width=4, height=3)
    slowly = zermelo.solve(game, _plan=INTERPRETED)
    interpreted = zermelo.report(slowly, error_rates=[1, (0.1, 0.5)], puzzles=0)
    solution = zermelo.solve(game, _plan=COMPILED)
    assert solution.engine == "compiled"
    assert zermelo.report(solution, error_rates=[1, (0.1, 0.5)], puzzles=0) == interpreted


def test_a_graph_whose_players_alternate_counts_each_node_once(tmp_path):
    (path := tmp_path / "g.csv").write_text("source,target\na,b\na,c\nb,c\n")
    report = zermelo.report(path, error_rates=[1])
    assert (report.positions, report.ends, report.branching) == (3, 1, {1: 1, 2: 1})
    assert report.odds[0][1:7] == (Fraction(1, 2), 0, Fraction(1, 2), 0, 0, Fraction(3, 2))


def test_play_that_circles_too_long_gets_a_wide_error_that_holds(in_floats, monkeypatch):
    monkeypatch.setattr(float_odds, "_PATIENCE", 0)
    report = zermelo.report(chance.game_of(chance.slow_chain(12)), error_rates=[0])
    assert report.odds[0].error > 0.1 and report.odds[0].plies is None
    assert_close(report.odds[0], (0.5, 0.5, 0, 0, 0.5))
    assert "rough" in report.notes[0]


def test_fractions_that_are_too_much_work_give_way_to_floats(monkeypatch):
    monkeypatch.setattr(exact_odds, "_EFFORT", 100)
    (random,) = zermelo.report("tic-tac-toe", error_rates=[1]).odds
    assert 0 < abs(Fraction(random.win) - Fraction(737, 1260)) <= random.error < 1e-12


def test_a_payoff_past_floats_keeps_its_error(in_floats):
    report = zermelo.report([[10**400, 1], [-(10**399), 2]], error_rates=[1])
    assert_close(report.odds[0], (0.75, 0, 0.25, 0, Fraction(10**400 - 10**399 + 3, 4)))
    assert report.to_json()["odds"][0]["payoff"] == report.odds[0].payoff


def test_what_is_left_out_for_size_is_said(monkeypatch):
    monkeypatch.setattr(arena, "_BYTES_AN_ARC", 1 << 50)
    report = zermelo.report("tic-tac-toe")
    assert (report.odds[0].games, report.lengths, report.ends) == (40_000, None, 138)
    assert "left out" in report.notes[0]


@pytest.mark.parametrize("rate", [-0.1, 1.5, math.nan, "1/0", "1e-99999999", None, (0, 0, 0), ""])
def test_a_bad_rate_is_refused(rate):
    with pytest.raises(zermelo.ZermeloError, match="error rate"):
        zermelo.report("tic-tac-toe", error_rates=[rate])
