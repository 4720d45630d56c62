"""What would be ignored is refused if it looks like part of the game, and else passed over."""

import json
import shutil
import subprocess
from fractions import Fraction

import networkx as nx
import pytest

import zermelo

ARCS = [("top", "l"), ("top", "r"), ("l", "a"), ("l", "b"), ("r", "c"), ("r", "d")]
SCORES = {"a": 9, "b": 4, "c": 6, "d": 8}
FORMATS = ["csv", "tsv", "dot", "graphml", "json", "networkx"]


def tree(arcs=(), **attributes):
    """With no more than its arcs it is worth -1. With SCORES it is worth 6."""
    game = nx.DiGraph(ARCS)
    for name, values in attributes.items():
        nx.set_node_attributes(game, values, name)
    for name, values in dict(arcs).items():
        nx.set_edge_attributes(game, dict(zip(ARCS, values)), name)
    for *_, data in game.edges(data=True):
        for name in [name for name in data if data[name] is None]:
            del data[name]
    return game


def every(*values):
    return dict(zip(["top", "l", "r", *SCORES], values))


def as_csv(game, separator):
    items = [*game.edges(data=True), *((n, "", data) for n, data in game.nodes(data=True) if data)]
    names = list(dict.fromkeys(name for *_, data in items for name in data))
    rows = [(s, t, *(data.get(name, "") for name in names)) for s, t, data in items]
    return "".join(
        separator.join(f'"{c}"' for c in row) + "\n" for row in [("from", "to", *names), *rows]
    )


def as_dot(game):
    def listed(data):
        return " ".join(f'"{name}"="{value}"' for name, value in data.items())

    nodes = [f'"{node}" [{listed(data)}]' for node, data in game.nodes(data=True)]
    arcs = [f'"{s}" -> "{t}" [{listed(data)}]' for s, t, data in game.edges(data=True)]
    return "\n".join(["digraph {", listed(game.graph), *nodes, *arcs, "}"])


@pytest.fixture(params=FORMATS)
def saved(request, tmp_path):
    def saved(game):
        if request.param == "networkx":
            return game
        path = tmp_path / f"g.{request.param}"
        if request.param == "graphml":
            nx.write_graphml(game, path)
        elif request.param == "json":
            path.write_text(json.dumps(nx.node_link_data(game, edges="links")))
        else:
            separator = {"csv": ",", "tsv": "\t"}.get(request.param)
            path.write_text(as_csv(game, separator) if separator else as_dot(game), "utf-8")
        return path

    return saved


def value(graph, **keywords):
    return zermelo.solve(zermelo.read_graph(graph, **keywords), exact=True).value()


HALVES = [None, None, 0.5, 0.5, None, None]
OWNERS = {"top": "first", "r": "second"}


@pytest.mark.parametrize(
    ("game", "cure", "meant"),
    [
        (tree(value=SCORES), {"payoff": "value"}, 6),
        (tree(zzz=SCORES), {"payoff": "zzz"}, 6),
        (tree(size=SCORES), {"payoff": "size"}, 6),
        (tree({"r": [0, 0, 9, 4, 6, 8]}), {"payoff": "r"}, 6),
        (tree(payoff=SCORES, level=every("min", "max", "max")), {"player": "level"}, 8),
        (tree(label=SCORES | {"top": "MAX"}), {"payoff": "label"}, 6),
        (tree(zzz=every(0, 0, 0, 9, 4, 6, 8)), {"payoff": "zzz"}, 6),
        (tree(zzz=every(6, 4, 6, 9, 4, 6, 8)), {"payoff": "zzz"}, 6),
        (tree({"weight": [None, None, 9, 4, 6, 8]}), {"payoff": "weight"}, 6),
        (tree({"zzz": [0, 0, 9, 4, 6, 8]}), {"payoff": "zzz"}, 6),
        (tree(payoff={"a": 9, "b": 4}, payof={"c": 6, "d": 8}), {"payoff": "payof"}, 6),
        (tree(payoff={"a": 9, "b": 4}, zzz={"c": 6, "d": 8}), {"payoff": "zzz"}, 6),
        (tree(player=every("max", "min", "min"), zzz=SCORES), {"payoff": "zzz"}, 6),
        (tree(payoff=SCORES, zzz=every("min", "max", "max")), {"player": "zzz"}, 8),
        (tree({"zzz": ["max"] * 6}, payoff=SCORES), {"player": "zzz"}, 9),
        (tree(payoff=SCORES, player=OWNERS, plyer={"l": "max"}), {"player": "plyer"}, 9),
        (tree(payoff=SCORES, label=every("MIN", "MAX", "MAX")), {"player": "label"}, 8),
        (
            tree(payoff=SCORES, zzz=every(2, 1, 1)),
            {"player": "zzz", "second": "2", "first": "1"},
            8,
        ),
        (
            tree(payoff=SCORES, zzz=every("Ann", "Ann", "Joe")),
            {"player": "zzz", "first": "Ann", "second": "Joe"},
            9,
        ),
        (
            tree(payoff=SCORES, shape=every("invtriangle", "triangle", "triangle", "box")),
            {"player": "shape", "second": "invtriangle", "first": "triangle"},
            8,
        ),
        (
            tree({"zzz": HALVES}, payoff=SCORES, player=OWNERS),
            {"probability": "zzz"},
            Fraction(13, 2),
        ),
        (
            tree({"label": [None, None, "1/4", "75%"]}, payoff=SCORES, player=OWNERS),
            {"probability": "label"},
            6,
        ),
        (
            tree({"weight": [1.0, 1.0, 0.5, 0.5, 1.0, 1.0]}, payoff=SCORES, player=OWNERS),
            {"probability": "weight"},
            Fraction(13, 2),
        ),
        (tree(payoff=SCORES, initial={"l": True}), {"start": "l"}, 9),
    ],
)
def test_a_refusal_gives_the_words_that_read_what_was_meant(saved, game, cure, meant):
    with pytest.raises(zermelo.ZermeloError) as refusal:
        zermelo.solve(saved(game))
    assert ", ".join(f"{key}={word!r}" for key, word in cure.items()) in str(refusal.value)
    assert value(saved(game), **cure) == meant


@pytest.mark.parametrize(
    ("game", "name", "without"),
    [
        (tree(zzz=SCORES), "zzz", -1),
        (tree(zzz={"a": "win", "c": "draw"}), "zzz", -1),
        (tree(label={"a": "X wins", "c": "O wins"}), "label", -1),
        (tree(label={"a": "u = 3", "c": "u = 5"}), "label", -1),
        *(
            (tree(label={n: form.format(n, score) for n, score in SCORES.items()}), "label", -1)
            for form in ("{} ({})", "<b>{1}</b>", "{{{}|{}}}", "pays {1}", "{1} EUR")
        ),
        (tree(end={"a": "W", "b": "L", "c": "D"}), "end", -1),
        (tree(label=every("top (min)", "l (max)", "r (max)"), payoff=SCORES), "label", 6),
        (tree(shape=every("circle", "circle", "box"), payoff=SCORES), "shape", 6),
        (tree({"label": ["heads (1/2)", "tails 50%"]}, payoff=SCORES), "label", 6),
        (tree({"zzz": [25, 75]}, payoff=SCORES), "zzz", 6),
        (tree(winner={"a": "Ann"}), "winner", -1),
        (tree(zzz=every(3, 1, 2, -5, 4, 6, 8)), "zzz", -1),
        (tree({"rewards": [1, 2]}, payoff=SCORES), "rewards", 6),
        (tree({"odds": [1, 3]}, payoff=SCORES), "odds", 6),
        (tree({"zzz": HALVES}, payoff=SCORES), "zzz", 6),
        (tree(zzz={"l": 0.25, "r": 0.75}, payoff=SCORES), "zzz", 6),
        (tree(chance={"l": True}, payoff=SCORES), "chance", 6),
        (tree(is_max=every(False, True, True), payoff=SCORES), "is_max", 6),
        (tree(zzz=every("X", "O", "O"), payoff=SCORES), "zzz", 6),
        (tree(fillcolor=every("black", "white", "white"), payoff=SCORES), "fillcolor", 6),
    ],
)
def test_what_looks_like_part_of_the_game_is_ignored_only_on_request(saved, game, name, without):
    with pytest.raises(zermelo.ZermeloError, match=f"ignore='{name}'"):
        zermelo.solve(saved(game))
    assert value(saved(game), ignore=name) == without


@pytest.mark.parametrize(
    "game",
    [
        tree(x=every(0.5, -1.0, 1.0, -2.0, -1.5, 1.5, 2.0), width=SCORES, pos=every(*["1,2"] * 7)),
        tree(color=every("blue", "green", "green"), fillcolor=every("red", *["white"] * 6)),
        tree(shape=every("doublecircle", *["circle"] * 2, *["box"] * 4)),
        tree(shape=every("triangle", "invtriangle", "invtriangle")),
        tree(note={"top": "the first player thinks", "a": "the second player wins here, 3 to 1"}),
        tree(label=every("4", "3", "2", "0", "0", "1", "1")),
        tree(label={"a": "lose", "b": "lose"}),
        tree(stones=every(7, 5, 4, 1, 0, 2, 1), depth=every(0, 1, 1, 2, 2, 2, 2)),
        tree(phase=every("opening", "ending", "ending"), group=every(1, 2, 2, 1, 2, 1, 2)),
        tree({"weight": [1.0] * 6, "value": [1] * 6}),
        tree({"weight": [0.3, 0.9, 2.5, 0.1, 0.7, 4.0]}),
        tree({"label": [1, 2, 1, 2, 1, 2]}),
        tree({"taken": [1, 2, 1, 2, 1, 2], "round": [1, 1, 2, 2, 2, 2]}),
        tree({"is_end": [0, 0, 1, 1, 1, 1]}, size=every(9, 5, 4, 1, 2, 3, 4)),
        tree({"label": ["first", "second"] * 3, "side": ["left", "right"] * 3}),
    ],
)
def test_decoration_is_passed_over(saved, game):
    assert zermelo.solve(saved(game)).value() == -1


def test_a_graph_that_states_everything_may_have_any_annotation(saved):
    often = {"played": [0.25, 0.75] * 3}
    game = tree(often, player=every("max", "min", "min"), payoff=SCORES, value=every(*range(7)))
    assert zermelo.solve(saved(game)).value() == 6


@pytest.mark.parametrize("game", [tree(), tree(payoff=SCORES), nx.DiGraph([(1, 0)]), [[1, 2], [3]]])
def test_our_own_exports_are_read_back(game, tmp_path):
    solution = zermelo.solve(game)
    solution.write_dot(tmp_path / "g.dot")
    for export in (tmp_path / "g.dot", solution.to_networkx()):
        assert zermelo.solve(export).value() == solution.value()


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
@pytest.mark.parametrize("form", ["dot", "xdot", "canon"])
def test_what_graphviz_adds_is_decoration(form, tmp_path):
    (path := tmp_path / "g.dot").write_text(as_dot(tree({"label": "LRLRLR"})))
    path.write_bytes(subprocess.run(["dot", f"-T{form}", path], capture_output=True).stdout)
    assert zermelo.solve(path).value() == -1


def test_ends_that_are_named_by_numbers_may_be_payoffs(saved):
    game = saved(nx.relabel_nodes(tree(), SCORES))
    with pytest.raises(zermelo.ZermeloError, match="payoff='node'"):
        zermelo.solve(game)
    assert (value(game, payoff="node"), value(game, ignore="node")) == (6, -1)


@pytest.mark.parametrize("names", [{"a": "draw"}, {"a": "win", "b": "loss"}])
def test_ends_that_are_named_by_results_need_payoffs(saved, names):
    with pytest.raises(zermelo.ZermeloError, match="is an end with no payoff"):
        zermelo.solve(saved(nx.relabel_nodes(tree(), names)))


@pytest.mark.parametrize(
    ("name", "content", "cure"),
    [
        ("g.dot", "digraph { root=b; a -> b -> c }", "start='b'"),
        ("g.dot", "digraph { strat=b; a -> b -> c }", "start='b'"),
        ("g.dot", "digraph { turn=min; a -> b }", "ignore='turn'"),
        ("g.dot", "digraph { misere=true; a -> b }", "ignore='misere'"),
        ("g.dot", "digraph { overlap=false; start=1; 2 -> 1 -> 0 }", "ignore='start'"),
        ("g.dot", "digraph { node [player=max] a -> b -> c; b [playr=min] }", "player='playr'"),
        ("g.dot", "digraph { a -> {b c}; b [xlabel=1]; c [xlabel=2] }", "payoff='xlabel'"),
        ("g.csv", "from,to,\na,b,3\n", "payoff='column3'"),
        (
            "g.json",
            '{"nodes": [{"id": "a", "data": {"payoff": 3}}], "edges": []}',
            "payoff='data.payoff'",
        ),
        ("g.json", '{"nodes": [{"id": "a", "u": [{"v": {"w": 3}}]}], "edges": []}', "'u.v.w'"),
        ("g.json", '{"nodes": [{"id": "a"}], "edges": [], "scores": {"a": 3}}', "ignore='scores'"),
        ("g.json", '{"edges": [{"from": 1, "to": 2}], "ends": [{"payoff": 3}]}', "ignore='ends'"),
        ("g.graphml", '<graphml><graph><node id="a" u="3"/></graph></graphml>', "payoff='u'"),
        (
            "g.graphml",
            '<graphml><graph><node id="n0"><data key="d6"><y:ShapeNode><y:NodeLabel>3'
            "</y:NodeLabel></y:ShapeNode></data></node></graph></graphml>",
            "payoff='label'",
        ),
    ],
)
def test_each_formats_own_hiding_places_are_searched(name, content, cure, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(zermelo.ZermeloError, match=cure):
        zermelo.solve(tmp_path / name)


@pytest.mark.parametrize("seed", ["7", "random", "2"])
def test_a_seed_that_cannot_move_the_start_is_passed_over(seed, tmp_path):
    (tmp_path / "g.dot").write_text(f"digraph {{ layout=neato; start={seed}; 2 -> 1 -> 0 }}")
    assert zermelo.solve(tmp_path / "g.dot").value() == -1


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"payoff": "valeu"}, 'to be read from "valeu".* Did you mean value?'),
        ({"payoff": "value", "ignore": ["value"]}, "both read and ignored"),
        ({"payoff": "cost"}, "only an end has a payoff"),
        ({"player": "cost"}, "is not a player.*first='1'"),
        ({"probability": "value"}, "belongs to an arc"),
        ({"first": "x", "second": "X"}, "two players"),
        ({"start": "z"}, 'the start is "z", but no node'),
    ],
)
def test_a_keyword_that_does_not_fit_is_refused(saved, keywords, message):
    with pytest.raises(zermelo.ZermeloError, match=message):
        zermelo.read_graph(saved(tree({"cost": [1] * 6}, value=SCORES)), **keywords)


def test_moves_may_be_named_by_any_attribute(saved):
    game = zermelo.read_graph(saved(tree({"go": "LRLRLR"}, payoff=SCORES)), move="go")
    assert zermelo.solve(game).best_move() == "R"


def test_a_missing_value_is_an_empty_attribute(saved):
    nan = float("nan")
    game = tree({"probability": [nan] * 6}, payoff=every(nan, nan, nan) | SCORES)
    nx.set_node_attributes(game, every("max", "min", "min", "NA", "NA"), "player")
    assert zermelo.solve(saved(game)).value() == 6


def large(usual, rare):
    """Too large to be judged in full at once. `usual` is given each arc's number."""
    game = nx.DiGraph((f"n{n // 2}", f"n{n}") for n in range(2, 2400))
    for n, (*_, data) in enumerate(game.edges(data=True)):
        data["zzz"] = usual(n)
    nx.set_edge_attributes(game, rare, "zzz")
    return game


@pytest.mark.parametrize(
    ("usual", "rare", "role"),
    [
        (lambda n: 0 if n < 1198 else n, {}, "payoff"),
        (lambda _: 0, {("n901", "n1802"): 7}, "payoff"),
        (lambda _: 1.0, {("n77", "n154"): 0.5, ("n77", "n155"): 0.5}, "probability"),
        (lambda n: "max" if n % 14 < 6 else "min", {}, "player"),
    ],
)
def test_a_large_graph_is_refused_even_for_one_rare_value(saved, usual, rare, role):
    with pytest.raises(zermelo.ZermeloError, match=f"{role}='zzz'"):
        zermelo.read_graph(saved(large(usual, rare)))


@pytest.mark.parametrize("usual", [lambda n: n * 37 % 101 + 0.5, lambda n: f"arc {n}"])
def test_a_large_graphs_decoration_is_passed_over(saved, usual):
    assert len(zermelo.read_graph(saved(large(usual, {}))).graph.names) == 2399
