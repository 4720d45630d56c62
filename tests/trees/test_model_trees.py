import math
from fractions import Fraction
from itertools import product

import pytest

import zermelo
from zermelo import ZermeloError, trees
from zermelo.trees import recurrence
from zermelo.trees.minimal_tree import SortedTree


@pytest.mark.parametrize("min_first", [False, True])
@pytest.mark.parametrize("depth", range(9))
def test_the_ordered_formula_is_what_search_and_solve_find(depth, min_first):
    found = trees.ordered(depth, min_first=min_first)
    limit, c = (Fraction(1, 3), 2 - depth % 2) if min_first else (Fraction(2, 3), 1 + depth % 2)
    assert (found.value, found.limit) == (limit + Fraction(c, 3 * 2**depth), limit)
    assert found.value == found.searched == zermelo.solve(found.game).value()


def test_the_minimal_tree_of_branching_3_and_depth_4_has_17_leaves():
    found = trees.minimal(4, 3)
    assert (found.leaves, found.searched, found.worst, found.worst_searched) == (17, 17, 81, 81)
    assert 17 < found.random < 81


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, 3), (3, 1), (2, 2), (2, 5), (4, 3)])
@pytest.mark.parametrize("depth", range(6))
def test_alphabeta_visits_the_formulas_leaves_in_best_and_worst_order(depth, a, b):
    found = trees.minimal(depth, a, b, trials=1)
    assert found.leaves == found.searched == b ** (depth // 2) + a ** math.ceil(depth / 2) - 1
    everything = zermelo.search(found.game, algorithm="minimax").leaves
    assert found.leaves <= found.random <= found.worst == found.worst_searched == everything


def test_the_leaves_visited_are_the_union_of_the_two_strategies():
    found = trees.minimal(5, 2, 3)

    def visited(node, path):
        if not node.searched:
            return []
        below = [name for n, c in enumerate(node.children) for name in visited(c, [*path, n])]
        return below or [".".join(map(str, path))]

    trace = zermelo.search(SortedTree(5, (2, 3)), algorithm="alphabeta", trace=True).trace
    ours, theirs = (set(found.strategies[side]) for side in ("max", "min"))
    assert ours | theirs == set(visited(trace, []))
    assert ours & theirs == {"0.0.0.0.0"}
    assert found.strategy_leaves == {"max": len(ours), "min": len(theirs)}


def test_random_order_visits_11_thirds_of_four_leaves():
    # The last leaf is cut if the third is the least of the first three.
    assert trees.minimal(2, 2, trials=400).random == pytest.approx(11 / 3, abs=0.1)


@pytest.mark.parametrize(("branching", "threshold"), [(2, 0.381966), (3, 0.317672)])
def test_the_thresholds(branching, threshold):
    assert trees.random(2, branching, trials=0).threshold == pytest.approx(threshold, abs=5e-7)


@pytest.mark.parametrize(("branching", "depth"), [(2, 0), (2, 1), (2, 2), (2, 3), (3, 2)])
def test_the_recurrence_is_the_sum_over_every_tree(branching, depth):
    p, total = Fraction(3, 10), 0
    for leaves in product((0, 1), repeat=branching**depth):
        level = leaves
        for best in (max, min, max)[:depth]:
            level = [best(level[n : n + branching]) for n in range(0, len(level), branching)]
        total += level[0] * math.prod(p if leaf else 1 - p for leaf in leaves)
    found = trees.random(depth, branching, 0.3, trials=0)
    assert (found.exact, found.probability) == (total, float(total))


@pytest.mark.parametrize("branching", [2, 3, 7])
def test_two_levels_cross_the_diagonal_once_between_0_and_1(branching):
    xs = [Fraction(n, 200) for n in range(1, 200)]
    rises = [recurrence.chances(x, branching, 2)[-1] > x for x in xs]
    assert rises == [x > recurrence.threshold(branching) for x in xs]


def test_the_root_tends_to_the_right_side_however_near_the_threshold():
    # (3 - sqrt 5) / 2 = 0.381966011250105151795413..., and both of these are the same float.
    for p, limit in ("0.38196601125010515179541", 0), ("0.38196601125010515179542", 1):
        found = trees.random(1000, 2, p)
        assert found.probability == found.limit == limit


def test_at_the_threshold_the_levels_alternate():
    found = trees.random(5, 2, "threshold")
    assert found.limit is None
    for level, expected in zip(found.levels, [0.381966, 0.618034] * 3, strict=True):
        assert level.probability == pytest.approx(expected, abs=1e-6)
        assert level.simulated == pytest.approx(expected, abs=0.02)


def test_a_tiny_chance_keeps_its_digits():
    assert trees.random(2, 2, "1e-100").probability == pytest.approx(4e-200, rel=1e-12, abs=0)


@pytest.mark.parametrize(("branching", "depth"), [(2, 4), (2, 5), (3, 3)])
def test_the_simulation_is_seeded_and_agrees_with_searches_of_its_trees(branching, depth):
    found = trees.random(depth, branching, 0.35, trials=60, seed=5)
    assert found.searched_trials == 60
    assert 0 < found.searched == found.simulated < 1
    assert found.levels == trees.random(depth, branching, 0.35, trials=60, seed=5).levels
    assert found.levels != trees.random(depth, branching, 0.35, trials=60, seed=6).levels


def test_the_simulation_is_near_the_recurrence():
    found = trees.random(8, 2, 0.4, trials=20_000)
    assert abs(found.simulated - found.probability) < 4 * found.standard_error < 0.02


def test_the_capture_tree_of_depth_4():
    found = trees.capture(4)
    assert found.conspiracy == dict(zip(range(-3, 4), [4, 3, 1, 0, 1, 3, 4]))
    assert found.defenses == {
        "max": ["cncn", "cncc", "cccn", "cccc"],
        "min": ["ncnc", "nccc", "ccnc", "cccc"],
    }
    assert found.conspiracy_depths == {"max": [2, 2, 2, 2], "min": [2, 2, 1, 0]}


def test_a_margin_widens_or_narrows_what_counts_as_an_option():
    assert trees.capture(4, margin=1).conspiracy_depths == {"max": [2] * 4, "min": [2] * 4}
    assert trees.capture(4, margin="-1/2").conspiracy_depths == {
        "max": [1, 1, 0, 0],
        "min": [1, 0, 0, 0],
    }


@pytest.mark.parametrize("depth", [*range(10), 21])
def test_the_capture_formulas_are_what_the_tree_gives(depth):
    found = trees.capture(depth)
    assert found.value == found.solved == depth % 2
    assert found.conspiracy == found.conspiracy_counted
    assert [len(found.defenses[side]) for side in ("max", "min")] == [
        2 ** (depth // 2),
        2 ** math.ceil(depth / 2),
    ]


def test_a_tree_too_large_to_walk_still_has_its_formulas():
    ordered, minimal = trees.ordered(1000), trees.minimal(1000, 3)
    random, capture = trees.random(1000, 2, 0.4), trees.capture(1000)
    assert ordered.value == Fraction(2, 3) + Fraction(1, 3 * 2**1000)
    assert minimal.leaves == 2 * 3**500 - 1
    assert random.probability == 1
    assert [capture.conspiracy[t] for t in (0, 1, 2, 501)] == [0, 1, 501, 2**500]
    assert ordered.searched is minimal.searched is random.simulated is capture.defenses is None
    assert all("too large" in found.note for found in (ordered, minimal, random, capture))


def test_too_many_trials_get_the_formula_and_a_number_that_fits():
    for found in trees.random(10, trials=10**8), trees.minimal(4, trials=10**8):
        assert found.trials == 0 and "Try --trials" in found.note


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: trees.ordered(-1), "--depth must be from 0"),
        (lambda: trees.ordered(10**9), r"the value is 2/3 \+ c/"),
        (lambda: trees.capture(2.5), "whole number"),
        (lambda: trees.capture(4, margin="wide"), "not a number"),
        (lambda: trees.capture(4, margin=10**5000), "longer than the limit"),
        (lambda: trees.capture(4, svg="tree.png"), r"End the name with \.svg"),
        (lambda: trees.capture(14, svg="tree.svg"), "too large to draw"),
        (lambda: trees.capture(99, svg="tree.svg"), "too large to draw"),
        (lambda: trees.minimal(4, 2, 0), "Min's branching must be from 1"),
        (lambda: trees.random(4, 1), "--branching must be from 2"),
        (lambda: trees.random(4, 2, 1.5), "from 0 to 1"),
        (lambda: trees.random(4, 2, math.nan), "not a number"),
        (lambda: trees.random(4, seed=-1), "--seed must be from 0"),
        (lambda: trees.random(4, plot="plot.gif"), "Cannot plot"),
    ],
)
def test_bad_input_is_named(call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ZermeloError, match=message):
        call()
    assert not [*tmp_path.iterdir()]
