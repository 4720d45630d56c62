import networkx as nx
import pytest

import zermelo


@pytest.fixture(params=["csv", "dot", "graphml", "networkx"])
def solve(request, tmp_path):
    def solve(*arcs):
        path = tmp_path / f"g.{request.param}"
        if request.param == "networkx":
            return zermelo.solve(nx.DiGraph(arcs)).value()
        if request.param == "graphml":
            nx.write_graphml(nx.DiGraph(arcs), path)
        elif request.param == "dot":
            path.write_text(
                "digraph {" + "".join(f'"{s}"->"{t}"\n' for s, t in arcs) + "}", "utf-8"
            )
        else:
            path.write_text("from,to\n" + "".join(f"{s},{t}\n" for s, t in arcs), "utf-8")
        return zermelo.solve(path).value()

    solve.format = request.param
    return solve


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2.0", "2"),
        ("-2", "-2.00"),
        ("b\u200b", "b"),
        ("b", "\ufeffb"),
        ("x\xadb", "xb"),
        ("x\u2009b", "x b"),
        ("b # the reply", "b"),
        ("B", "b"),
        ("**b**", "b"),
        ("02", "2"),
        ("node 2", "node_2"),
        ("\uff12", "2"),
        ("1e3", "1000"),
        ("+2", "2"),
        ("1.50", "1.5"),
        ("\u22121", "-1"),
        ("x\u2019s", "x's"),
        ("x  b", "x b"),
        ("\u04411", "c1"),
        ("Ã©", "é"),
    ],
)
def test_one_node_written_in_two_ways_is_refused(solve, one, other):
    with pytest.raises(zermelo.ZermeloError, match="If they are one node, write them alike"):
        solve(("a", one), (other, "c"))


@pytest.mark.parametrize(("one", "other"), [("é", "e\u0301"), ("b ", "b"), ("x\xa0b", "x b")])
def test_what_csv_makes_one_node_is_refused_elsewhere(solve, one, other):
    if solve.format == "csv":
        assert solve(("a", one), (other, "c")) == -1
    else:
        with pytest.raises(zermelo.ZermeloError, match="differs from"):
            solve(("a", one), (other, "c"))


@pytest.mark.parametrize(
    "names", [("r", "0", "0.0"), ("a", "b", "A"), ("007", "7", "x"), ("1.1", "1.10", "1.100")]
)
def test_names_that_are_each_in_use_stay_apart(solve, names):
    assert solve(names[:2], names[1:]) == -1


@pytest.mark.parametrize("other", ["\uff42", "b\u200e", " b"])
def test_one_node_whose_moves_are_split_between_two_names_is_refused(solve, other):
    if (solve.format, other) != ("csv", " b"):
        with pytest.raises(zermelo.ZermeloError, match="differs from"):
            solve(("b", "c"), ("c", "d"), (other, "e"))


def test_spaces_and_letter_case_may_be_a_notation(solve):
    assert solve(("s", "K"), ("K", "k"), ("k", "Q"), ("q", "s")) == 1
    if solve.format != "csv":
        assert solve(("   ", "X  "), ("   ", " X "), (" X ", "OX ")) == 1


def test_a_list_of_targets_is_not_one_node(solve):
    with pytest.raises(zermelo.ZermeloError, match="looks like a list of several nodes"):
        solve(("s", "a b"), ("a", "x"), ("b", "y"))


def test_a_payoff_for_a_misspelt_end_is_refused(tmp_path):
    (tmp_path / "g.dot").write_text("digraph { a -> finish\nfinsih [payoff=-3] }")
    with pytest.raises(zermelo.ZermeloError, match=r':2: "finsih" differs from "finish" on line 1'):
        zermelo.solve(tmp_path / "g.dot")


def test_a_number_and_its_text_are_not_two_nodes_of_networkx():
    with pytest.raises(zermelo.ZermeloError, match="differs from"):
        zermelo.solve(nx.DiGraph([(1, "2"), (2, 3)]))


def test_nan_is_no_node():
    with pytest.raises(zermelo.ZermeloError, match="is a missing value"):
        zermelo.solve(nx.DiGraph([(1, 2), (2, float("nan"))]))
