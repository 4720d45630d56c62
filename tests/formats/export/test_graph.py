import pickle
import random
import shutil
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import networkx
import pytest

import zermelo
from zermelo.formats.export import graph

NAMES = ["<b>x</b>", "{a|b}", r"\N\l", "a\\", 'say "\\"', "&lt;", "node", "%1", "a\nb", r"a\nb"]


class Pile(zermelo.Game):
    """Take one or two. The second player starts, so the start is not a representative."""

    def start(self):
        return (5, 1)

    def turn(self, p):
        return p[1]

    def moves(self, p):
        return [(n, (p[0] - n, 1 - p[1])) for n in (1, 2) if n <= p[0]]

    def stuck(self, p):
        return self.loss(p)

    def canonical(self, p):
        return (p[0], 0)


class Named(zermelo.Game):
    def start(self):
        return 0

    def turn(self, p):
        return p % 2

    def moves(self, p):
        return [(NAMES[p], p + 1)] if p + 1 < len(NAMES) else []

    def stuck(self, p):
        return 1

    def show(self, p):
        return NAMES[p]


@pytest.mark.parametrize("seed", range(30))
def test_a_drawing_is_read_back_with_the_same_values(tmp_path, seed):
    rng, lines = random.Random(seed), []
    owned, payoffs = seed % 3 == 0, [0] if seed % 3 == 1 else [-2, 0, "1/3", 2.5]
    for node in range(6):
        lines.append(f"{node} [player={rng.choice(['max', 'min'])}]" if owned else str(node))
        lines += [f"{node} -> {rng.randrange(9)}" for _ in range(rng.randint(owned, 3))]
    lines += [f"{node} [payoff={rng.choice(payoffs)}]" for node in range(6, 9)]
    (tmp_path / "in.dot").write_text("digraph {" + "\n".join(lines) + "}")
    solution = zermelo.solve(tmp_path / "in.dot")
    solution.write_dot(tmp_path / "out.dot")
    again = zermelo.solve(tmp_path / "out.dot")
    assert again.start == solution.start
    for p in map(str, range(9)):
        assert (again.value(p), again.distance(p)) == (solution.value(p), solution.distance(p))
    if seed % 3 < 2:
        assert len(solution.to_networkx()) == 9


def test_the_networkx_graph_obeys_minimax_across_swapped_sides():
    graph = zermelo.solve(Pile()).to_networkx()
    assert (len(graph), graph.graph["start"]) == (6, (5, 1))
    start = {"player": "second", "payoff": None, "value": -1, "distance": 3, "best_move": 2}
    assert graph.nodes[5, 1] == start
    for position, node in graph.nodes(data=True):
        values = {
            arc["move"]: graph.nodes[target]["value"] * (-1 if arc["swaps"] else 1)
            for _, target, arc in graph.out_edges(position, data=True)
        }
        choose = max if node["player"] == "first" else min
        assert node["value"] == choose(values.values(), default=node["payoff"])
        best = [arc["move"] for *_, arc in graph.out_edges(position, data=True) if arc["best"]]
        assert best == ([node["best_move"]] if values else [])


def test_a_drawing_with_swapped_sides_is_not_taken_for_the_game(tmp_path):
    zermelo.solve(Pile()).write_dot(tmp_path / "g.dot")
    with pytest.raises(zermelo.ZermeloError, match="swaps the sides"):
        zermelo.solve(tmp_path / "g.dot")


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_each_name_as_it_is(tmp_path):
    zermelo.solve(Named()).write_dot(tmp_path / "g.dot")
    svg = subprocess.run(["dot", "-Tsvg", tmp_path / "g.dot"], capture_output=True, check=True)
    drawn = [text.text for text in ElementTree.fromstring(svg.stdout).findall(".//{*}text")]
    assert [drawn.count(name) for name in NAMES] == [2] * 8 + [0, 3]
    assert zermelo.solve(tmp_path / "g.dot").distance() == len(NAMES) - 1


def test_too_many_positions_are_refused_and_the_old_file_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "MAX_DOT_POSITIONS", 5)
    (tmp_path / "g.dot").write_text("old")
    with pytest.raises(zermelo.ZermeloError, match="6 positions, and the limit"):
        zermelo.solve(Pile()).write_dot(tmp_path / "g.dot")
    assert (tmp_path / "g.dot").read_text() == "old"


@pytest.mark.parametrize("game", [Pile(), [[1, Fraction(1, 3)], [-2, Fraction(1, 2)]]])
def test_networkx_can_write_the_graph(tmp_path, game):
    solution = zermelo.solve(game, symmetry=False)
    graph = pickle.loads(pickle.dumps(solution.to_networkx()))
    networkx.write_graphml(graph, tmp_path / "g.graphml")
    networkx.write_gexf(graph, tmp_path / "g.gexf")
    assert graph.nodes[solution.start]["payoff"] is None
    for again in (zermelo.solve(tmp_path / "g.graphml"), zermelo.solve(graph)):
        assert (again.value(), len(again)) == (solution.value(), len(solution))
