"""Readers of graph files. Each has `read(path, work, legend)`, and is imported when needed."""

from importlib import import_module
from pathlib import Path

from zermelo.formats.graph_files.legend import NO_LEGEND, Legend
from zermelo.graphs.graph import Graph
from zermelo.runtime.work import Work

_READERS = {
    ".dot": "dot",
    ".gv": "dot",
    ".graphml": "graphml",
    ".json": "node_link",
    ".efg": "efg",
}


def read_graph(path: Path, work: Work, legend: Legend = NO_LEGEND) -> Graph:
    """The extension picks the format. Any other file is taken for CSV."""
    reader = import_module(f"{__name__}.{_READERS.get(path.suffix.lower(), 'delimited')}")
    graph: Graph = reader.read(path, work, legend)
    return graph
