import random
import shutil
import subprocess
from pathlib import Path

import pytest

from zermelo import ZermeloError
from zermelo.formats.graph_files.dot_syntax import MAX_NESTING, parse

SAMPLES = Path(__file__).parents[4] / "shared/data/dot"
NAMES = ["a", "b", '"a"', "007", "7", "-.5", "é", '"x" + "y"', "<<i>h</i>>", r'"q\"\\"', '"x\\\ny"']
LISTING = (
    r"""N {printf("%s|%s\n", name, $.c)} E {printf("%s>%s|%s\n", tail.name, head.name, $.c)}"""
)


def statements(rng, depth):
    def operand():
        if depth and rng.random() < 0.3:
            head = rng.choice(["", "subgraph", "SubGraph s", "subgraph t"])
            return f"{head} {{{statements(rng, depth - 1)}}}"
        return nodes()

    def nodes():
        ports = ["", "", ":p", ':"p":ne']
        return ",".join(rng.choice(NAMES) + rng.choice(ports) for _ in range(rng.randint(1, 2)))

    def statement():
        setting = f"[x=1; c={rng.randrange(99)},][]"
        chain = " -> ".join(operand() for _ in range(rng.randint(2, 3)))
        defaults = rng.choice(["node", "EDGE", "graph"]) + setting
        return rng.choice([defaults, nodes() + setting, operand(), chain, chain + setting, "x=y"])

    gaps = [";", "\n", " /* } */ ", " // {\n", "\n# {\n"]
    return "".join(statement() + rng.choice(gaps) for _ in range(rng.randint(0, 5)))


def listing(text):
    nodes, arcs, _ = parse(text, "g.dot", lambda name: name == "c")
    rows = [(n.name, [*n.defaults.values(), *n.settings]) for n in nodes]
    rows += [(f"{nodes[a[0]].name}>{nodes[a[1]].name}", [*a.settings.values()]) for a in arcs]
    return sorted(f"{name}|{settings[-1].value if settings else ''}" for name, settings in rows)


@pytest.mark.skipif(not shutil.which("gvpr"), reason="Graphviz is not installed")
@pytest.mark.parametrize("seed", range(60))
def test_nodes_arcs_and_defaults_are_those_that_graphviz_finds(seed):
    text = f"{'strict' * (seed % 2)} DiGraph g {{{statements(random.Random(seed), 2)}}}"
    done = subprocess.run(["gvpr", "-q", LISTING], input=text.encode(), capture_output=True)
    assert listing(text) == sorted(done.stdout.decode().splitlines())


def test_an_arc_with_the_same_key_is_the_same_arc():
    assert listing("digraph {a->a [key=1 c=1] a->a [key=1 c=2] a->a}") == ["a>a|", "a>a|2", "a|"]


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the shared data is absent")
@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "clust4": (10, 13),
        "world": (48, 69),
        "japanese": (7, 8),
        "records": (7, 7),
        "states": (4, 5),
        "table": (3, 2),
    }.items(),
)
def test_graphvizs_own_samples_have_their_counts(name, counts):
    nodes, arcs, _ = parse(
        (SAMPLES / f"{name}.gv").read_text(encoding="utf-8"), name, lambda _: False
    )
    assert (len(nodes), len(arcs)) == counts


def test_nesting_is_read_up_to_its_limit_and_no_further():
    assert listing("digraph {" + "{" * MAX_NESTING + "a" + "}" * MAX_NESTING + "}") == ["a|"]
    with pytest.raises(ZermeloError, match="limit of 100"):
        listing("digraph {" + "{" * (MAX_NESTING + 1))


def test_a_small_file_cannot_ask_for_too_many_arcs():
    crowd = "{" + " ".join(map(str, range(5000))) + "}"
    with pytest.raises(ZermeloError, match="limit of 20,000,000"):
        listing(f"digraph {{ {crowd} -> {crowd} }}")
