"""A networkx graph in memory. Its nodes and moves stay the user's own objects."""

from collections.abc import Mapping
from typing import Any

from zermelo.formats.graph_files.attributes import UNDIRECTED, AttributedGraph
from zermelo.formats.graph_files.legend import NO_LEGEND, Legend
from zermelo.graphs.graph import Graph
from zermelo.model.errors import ZermeloError


def convert(graph: Any, legend: Legend = NO_LEGEND) -> Graph:
    """`graph` is a DiGraph or a MultiDiGraph."""
    if not graph.is_directed():
        raise ZermeloError(f"The networkx graph {UNDIRECTED} Use a DiGraph or a MultiDiGraph.")
    game = AttributedGraph("networkx graph", legend)
    # This is where networkx.read_graphml leaves a file's defaults.
    defaults = (graph.graph.get(key) for key in ("node_default", "edge_default"))
    game.defaults(*(found.items() if isinstance(found, Mapping) else () for found in defaults))
    for name, attributes in graph.nodes(data=True):
        game.node(name, _own(attributes))
    for source, target, attributes in graph.edges(data=True):
        game.arc(source, target, _own(attributes))
    return game.finish(_own(graph.graph))


def _own(attributes: Mapping[Any, Any]) -> Any:
    """Not by `items`, which in a solution's graph gives text for files."""
    return dict(attributes).items()
