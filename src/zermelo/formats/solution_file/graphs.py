"""A graph in its solution's file, which then needs nothing else."""

import hashlib
import json
from collections.abc import Hashable, Sequence

from zermelo.formats.solution_file import series
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.formats.solution_file.series import Entry, StoredArray
from zermelo.graphs.graph import NONE, Graph
from zermelo.model.types import CHANCE
from zermelo.runtime.work import Work

_ARRAYS = ("owners", "payoffs", "first", "targets", "labels", "probabilities")


def write_graph(writer: Writer, graph: Graph, work: Work) -> Entry:
    return {
        "start": graph.start,
        "alternating": graph.alternating,
        **{name: series.write_list(writer, items, work) for name, items in _lists(graph).items()},
        **{name: series.write_array(writer, getattr(graph, name), work) for name in _arrays(graph)},
    }


def read_graph(reader: Reader, entry: Entry) -> Graph:
    graph = Graph(
        names=series.read_list(reader, entry["names"]),
        texts=series.read_list(reader, entry["texts"]),
        numbers=list(map(series.text_number, series.read_list(reader, entry["numbers"]))),
        start=entry["start"],
        alternating=entry["alternating"],
        **{
            name: StoredArray(reader, entry[name])[:]
            for name in (*_ARRAYS, *{"rewards"} & {*entry})
        },
    )
    if not _is_whole(graph):
        raise ValueError("its graph does not hold together")
    return graph


def graph_fingerprint(graph: Graph) -> str:
    digest = hashlib.sha256(json.dumps([graph.start, graph.alternating, _lists(graph)]).encode())
    for name in _arrays(graph):
        digest.update(series.to_planes(getattr(graph, name)))
    return digest.hexdigest()


def _arrays(graph: Graph) -> tuple[str, ...]:
    return _ARRAYS + ("rewards",) * bool(len(graph.rewards))


def _lists(graph: Graph) -> dict[str, Sequence[object]]:
    numbers = list(map(series.number_text, graph.numbers))
    return {"names": _plain(graph.names), "texts": _plain(graph.texts), "numbers": numbers}


def _plain(names: Sequence[Hashable]) -> list[object]:
    """A node of a networkx graph may be any object. An int stays one, and the rest become text."""
    return [name if type(name) in (str, int) else str(name) for name in names]


def _is_whole(graph: Graph) -> bool:
    nodes, arcs = len(graph.names), len(graph.targets)
    expected = [
        (graph.owners, nodes, 0, CHANCE),
        (graph.payoffs, nodes, NONE, len(graph.numbers) - 1),
        (graph.first[1:] - graph.first[:-1], nodes, 0, arcs),
        (graph.targets, arcs, 0, nodes - 1),
        (graph.labels, arcs, NONE, len(graph.texts) - 1),
        (graph.probabilities, arcs, NONE, len(graph.numbers) - 1),
        (graph.rewards, len(graph.rewards) and arcs, NONE, len(graph.numbers) - 1),
    ]
    fits = all(len(a) == n and ((low <= a) & (a <= high)).all() for a, n, low, high in expected)
    return fits and 0 <= graph.start < nodes and graph.first[[0, -1]].tolist() == [0, arcs]
