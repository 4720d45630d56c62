"""A symmetry is proved if it keeps every value and distance, and refused if it does not."""

import enum
import math
import random
from dataclasses import dataclass

import pytest

import zermelo
from tests.rules.mistaken import ForgetsThePit
from tests.support import chance
from tests.support.graphs import GraphGame, graph_of, layered_graph, with_mirror_image
from tests.support.oracles import by_thresholds
from tests.support.plans import COMPILED
from tests.support.tables import answers
from zermelo.proof.strategies import PartialProof
from zermelo.solvers import checked
from zermelo.solvers.plan import IN_FLOATS, Plan
from zermelo.solvers.proving import symmetry


class WithImages(zermelo.Symmetries, GraphGame):
    def __init__(self, graph):
        super().__init__(graph)
        self.classes = [
            [q for q, chosen in enumerate(graph.representatives) if chosen == own]
            for own in graph.representatives
        ]

    def images(self, p):
        return self.classes[p]


@pytest.fixture(autouse=True)
def no_quick_checks(monkeypatch):
    """They would find most faults of so small a game before the proof could."""
    monkeypatch.setattr(checked, "check_quickly", lambda rules: None)


def mirrored(seed, is_broken):
    """A graph with a mirror image. If it is broken, one move of one image leads elsewhere."""
    rng = random.Random(seed)
    graph = with_mirror_image(layered_graph(seed, [1, -1, 2, 0], [(0, 30, 1)]), rng)
    reachable = sorted(graph.reachable([0]))
    images = [p for p in reachable if graph.successors[p] and graph.representatives[p] != p]
    if is_broken and images:
        graph.successors[rng.choice(images)] = [rng.choice(reachable)]
    return graph


def is_right(solution, graph):
    reachable, truth = sorted(graph.reachable([0])), by_thresholds(graph)
    try:
        return answers(solution, reachable) == [truth[p] for p in reachable]
    except zermelo.UnknownPositionError:
        return False


def seeds(engine):
    return range(6 if engine == "compiled" else 60)


def test_a_plain_solve_gives_only_true_values(engine):
    refused = 0
    for seed in seeds(engine):
        graph = mirrored(seed, is_broken=True)
        try:
            solution = zermelo.solve(GraphGame(graph), _plan=Plan(engine))
        except zermelo.VerificationError as error:
            assert "GraphGame.canonical()" in str(error)
            refused += 1
        else:
            assert is_right(solution, graph) and solution.trusted == []
    assert refused


@pytest.mark.parametrize("cls", [GraphGame, WithImages])
@pytest.mark.parametrize("interpreted", [False, True])
def test_verify_passes_no_false_table(engine, cls, interpreted):
    wrong = 0
    for seed in seeds(engine):
        solution = zermelo.solve(
            cls(graph := mirrored(seed, is_broken=True)), trust=True, _plan=Plan(engine)
        )
        if not is_right(solution, graph):
            wrong += 1
            zermelo.verify(solution, trust=True, interpreted=interpreted)
            assert solution.trusted == ["canonical"]
            with pytest.raises(zermelo.VerificationError, match=r"canonical\(\)"):
                zermelo.verify(solution, interpreted=interpreted)
    assert wrong


@pytest.mark.parametrize("cls", [GraphGame, WithImages])
def test_a_true_symmetry_is_proved_in_every_way(engine, cls):
    for seed in seeds(engine)[:10]:
        game = cls(graph := mirrored(seed, is_broken=False))
        solution = zermelo.solve(game, _plan=Plan(engine))
        assert (solution.trusted, solution.note) == ([], None) and is_right(solution, graph)
        for interpreted in (False, True):
            zermelo.verify(
                solution := zermelo.solve(game, trust=True, _plan=Plan(engine)),
                interpreted=interpreted,
            )
            assert solution.trusted == []


def test_a_search_gives_only_the_true_value():
    for seed in range(60):
        graph = mirrored(seed, is_broken=True)
        try:
            found = zermelo.search(GraphGame(graph))
        except zermelo.VerificationError as error:
            assert "GraphGame.canonical()" in str(error)
        else:
            assert (found.value, found.distance, found.trusted) == (*by_thresholds(graph)[0], [])


@pytest.fixture
def too_large(monkeypatch):
    """No game can be listed, and no clock cuts the other tests short."""
    monkeypatch.setattr(symmetry, "MOST_COMPILED", 0)
    monkeypatch.setattr(symmetry, "MOST_INTERPRETED", 0)
    monkeypatch.setattr(symmetry, "_LEAST_SECONDS", math.inf)


def test_in_a_large_game_a_sample_finds_a_fault_far_from_the_start(too_large, monkeypatch):
    monkeypatch.setattr(PartialProof, "follow_strategies", lambda proof: True)
    with pytest.raises(zermelo.VerificationError, match=r"canonical\(\) at position \(\d, \d,"):
        zermelo.solve(ForgetsThePit(300, 300))


def test_in_a_large_game_the_start_is_proved_and_the_rest_is_listed(engine, too_large, monkeypatch):
    monkeypatch.setattr(PartialProof, "test_sample", lambda proof: None)
    proved = 0
    for seed in seeds(engine):
        graph = mirrored(seed, is_broken=seed % 2)
        try:
            solution = zermelo.solve(GraphGame(graph), _plan=Plan(engine))
        except zermelo.VerificationError:
            assert seed % 2
            continue
        assert solution.trusted == ["canonical"]
        assert solution.core.start_is_proved or seed % 2
        if solution.core.start_is_proved:
            assert answers(solution, [0]) == by_thresholds(graph)[:1]
            proved += 1
    assert proved


@pytest.mark.parametrize("exact", [False, True])
def test_with_chance_a_plain_solve_gives_only_true_values(exact):
    refused = 0
    for seed in range(80):
        graph, rng = chance.small_graph(seed, mirrored=True), random.Random(seed)
        p = rng.choice(sorted(graph.reachable([0])))
        if graph.representatives[p] != p:
            graph.successors[p] = [rng.randrange(len(graph)) for _ in graph.successors[p]]
        reachable, truth = sorted(graph.reachable([0])), chance.by_iteration(graph)
        try:
            solution = zermelo.solve(chance.ChanceGame(graph), exact=exact, _plan=IN_FLOATS)
        except zermelo.VerificationError:
            refused += 1
        else:
            found = [solution.value(p) for p in reachable]
            assert found == pytest.approx([truth[p] for p in reachable], abs=1e-6)
    assert refused


class Wythoff(zermelo.Symmetries, zermelo.Game):
    def start(self):
        return 30, 21, 0

    def turn(self, p):
        return p[2]

    def moves(self, p):
        x, y, turn = p
        for k in range(1, max(x, y) + 1):
            for a, b in ((x - k, y), (x, y - k), (x - k, y - k)):
                if min(a, b) >= 0:
                    yield (a, b), (a, b, 1 - turn)

    def stuck(self, p):
        return self.loss(p)

    def images(self, p):
        for turn in (0, 1):
            yield p[0], p[1], turn
            yield p[1], p[0], turn


def test_images_alone_give_a_symmetry(solve):
    solution = solve(Wythoff())
    assert len(solution) == len({frozenset((x, y)) for x in range(31) for y in range(22)})
    losses = [(x, y) for x in range(13) for y in range(x, 21) if solution.value((x, y, 0)) < 0]
    assert losses == [(0, 0), (1, 2), (3, 5), (4, 7), (6, 10), (8, 13), (9, 15), (11, 18), (12, 20)]
    zermelo.verify(solution)
    assert solution.trusted == []


class Stone(enum.Enum):
    BLACK, WHITE = "b", "w"


@dataclass(frozen=True)
class Row:
    cells: tuple
    turn: int


class Snort(zermelo.Symmetries, zermelo.Game):
    def __init__(self, empty, stones):
        self.empty, self.stones = empty, stones

    def start(self):
        return Row((self.empty,) * 7, 0)

    def turn(self, p):
        return p.turn

    def moves(self, p):
        own, other = self.stones[p.turn], self.stones[1 - p.turn]
        for i, cell in enumerate(p.cells):
            if cell == self.empty and other not in p.cells[max(i - 1, 0) : i + 2]:
                yield i, Row(p.cells[:i] + (own,) + p.cells[i + 1 :], 1 - p.turn)

    def stuck(self, p):
        return self.loss(p)

    def images(self, p):
        return p, Row(p.cells[::-1], p.turn)


@pytest.mark.parametrize(
    ("empty", "stones"), [(0, (1, 2)), (None, (0, 1)), (".", "XO"), (None, tuple(Stone))]
)
def test_the_least_image_needs_no_order_of_the_positions_own(solve, empty, stones):
    game = Snort(empty, stones)
    positions, graph = graph_of(game)
    solution = solve(game)
    assert answers(solution, positions) == by_thresholds(graph)
    assert len(solution) == len({frozenset(game.images(p)) for p in positions})


class TooFewImages(Wythoff, zermelo.Symmetries):
    def images(self, p):
        return [p]

    def canonical(self, p):
        return min(p[:2]), max(p[:2]), 0


def test_images_that_leave_one_out_prove_nothing():
    with pytest.raises(zermelo.VerificationError, match=r"images\(\) at .* leaves out"):
        zermelo.verify(zermelo.solve(TooFewImages(), trust=True, _plan=COMPILED))


def test_the_mixin_needs_its_method():
    class Forgetful(zermelo.Symmetries, GraphGame):
        pass

    with pytest.raises(zermelo.ZermeloError, match="no method images"):
        zermelo.solve(Forgetful(mirrored(0, is_broken=False)))
