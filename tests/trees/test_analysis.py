import random
from fractions import Fraction
from itertools import combinations, count
from xml.etree import ElementTree

import pytest

import zermelo
from zermelo import ZermeloError, trees
from zermelo.games import BUILT_IN


class Ragged(zermelo.Game):
    """A random tree, with extra turns. A position is the moves so far."""

    def __init__(self, seed):
        rng, self.turns, self.widths, self.leaves = random.Random(seed), {}, {}, {}
        pending = [()]
        for path in pending:
            self.turns[path] = rng.randrange(2)
            if len(pending) > 11 or (path and rng.random() < 0.3):
                self.leaves[path] = Fraction(rng.randint(-4, 4), 1 + seed % 2)
            else:
                self.widths[path] = rng.randint(1, 3)
                pending += [(*path, move) for move in range(self.widths[path])]

    def start(self):
        return ()

    def turn(self, p):
        return self.turns[p]

    def moves(self, p):
        return [(move, (*p, move)) for move in range(self.widths[p])]

    def payoff(self, p):
        return self.leaves.get(p)

    def minimax(self, changes, p=()):
        if p in self.leaves:
            return changes.get(p, self.leaves[p])
        return (min if self.turns[p] else max)(self.minimax(changes, q) for _, q in self.moves(p))


def fewest_changes(game, target):
    for size in count():
        for chosen in combinations(game.leaves, size):
            if game.minimax(dict.fromkeys(chosen, target)) == target:
                return size


def test_mcallesters_example():
    found = trees.analyse([[5, 2], [3, 4]])
    assert (found.value, found.conspiracy) == (3, dict(zip(range(1, 7), [2, 1, 0, 1, 1, 2])))
    assert found.defenses == {"max": ["1.0", "1.1"], "min": ["0.1", "1.0"]}
    assert found.conspiracy_depths is None


def test_conspiracy_numbers_agree_with_brute_force():
    for game in map(Ragged, range(150)):
        found, leaves = trees.analyse(game), game.leaves.values()
        assert found.value == game.minimax({})
        assert min(found.conspiracy) < min(leaves) and max(found.conspiracy) > max(leaves)
        assert found.conspiracy.keys() >= set(leaves)
        between = trees.analyse(game, targets=["1/7", -2.25]).conspiracy
        for target, number in (found.conspiracy | between).items():
            assert number == fewest_changes(game, target)


def test_a_defense_holds_the_value_whatever_the_other_leaves_and_needs_each_of_its_own():
    for game in map(Ragged, range(150)):
        found = trees.analyse(game)
        for side, worst in ("max", -99), ("min", 99):
            own = {tuple(map(int, name.split())) for name in found.defenses[side]}
            others = dict.fromkeys(game.leaves.keys() - own, worst)
            assert game.minimax(others) == found.value
            assert all(game.minimax(others | {leaf: worst}) == worst for leaf in own)


def test_a_list_may_be_ragged_with_min_at_its_root():
    found = trees.analyse([1.5, [0.25, [7, 2]]], min_first=True)
    assert found.conspiracy == {0: 1, 0.25: 1, 1.5: 0, 2: 1, 7: 2, 8: 2}


def test_far_apart_leaves_are_the_only_targets():
    assert trees.analyse([0, 10**30]).conspiracy == {-1: 2, 0: 1, 10**30: 0, 10**30 + 1: 1}


def test_a_deep_tree_needs_no_recursion():
    tree = 1
    for _ in range(1500):
        tree = [tree]
    assert trees.analyse(tree).conspiracy == {0: 1, 1: 0, 2: 1}


def test_a_position_on_several_lines_counts_once_for_each(tmp_path):
    file = tmp_path / "diamond.csv"
    file.write_text("source,target,player,payoff\na,b,min,\na,c,min,\nb,d,max,1\nc,d,max,1\n")
    found = trees.analyse(file)
    assert (found.conspiracy[2], found.defenses["max"]) == (2, ["b d", "c d"])
    assert "several lines" in found.note


def test_a_game_is_cut_off_at_a_depth_where_evaluate_gives_the_leaves():
    cut, whole = trees.analyse(trees.capture(1000).game, depth=4), trees.capture(4)
    assert (cut.conspiracy, cut.conspiracy_depths) == (whole.conspiracy, whole.conspiracy_depths)


def test_a_cycle_is_refused_unless_the_tree_is_cut_off(tmp_path):
    (file := tmp_path / "loop.csv").write_text("source,target\na,b\nb,a\n")
    with pytest.raises(ZermeloError, match='return to "a"'):
        trees.analyse(file)
    assert "counts as 0" in trees.analyse(file, depth=5).note


class Endless(zermelo.Game):
    def __init__(self, width):
        self.width = width

    def start(self):
        return 1

    def turn(self, p):
        return 0

    def moves(self, p):
        return ((move, p + 1) for move in range(self.width))


@pytest.mark.parametrize(
    ("tree", "keywords", "message"),
    [
        (BUILT_IN["pig"](), {}, "Chance moves at"),
        (Endless(1), {}, "too large to walk"),
        (Endless(10**12), {}, "Does it end"),
        (Endless(2), {"depth": 100}, "too large to walk"),
        ([1, []], {}, "empty list"),
        ([1, 2], {"margin": 1}, "needs static values"),
        ([1, 2], {"targets": 3}, "list of finite numbers"),
        ([1, 2], {"position": "nowhere"}, "no node"),
    ],
)
def test_bad_input_is_named(tree, keywords, message):
    with pytest.raises(ZermeloError, match=message):
        trees.analyse(tree, **keywords)


def test_the_picture_has_each_defenses_leaves_with_their_depths(tmp_path):
    trees.capture(4, svg=tmp_path / "tree.svg")
    texts = [element.text or "" for element in ElementTree.parse(tmp_path / "tree.svg").iter()]
    assert [text for text in texts if text.startswith("Max ")] == ["Max 2"] * 4
    assert [text[4:] for text in texts if text.startswith("Min ")] == ["2", "2", "1", "0"]
    assert sum(text.startswith("static") for text in texts) == 15
