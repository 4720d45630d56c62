"""`read_graph`."""

from collections.abc import Hashable, Iterable

from zermelo.formats.games import graph_game
from zermelo.formats.graph_files.legend import Legend
from zermelo.model.game import Game


def read_graph(
    graph: object,
    /,
    *,
    source: str | None = None,
    target: str | None = None,
    player: str | None = None,
    payoff: str | None = None,
    probability: str | None = None,
    move: str | None = None,
    reward: str | None = None,
    first: object = None,
    second: object = None,
    chance: object = None,
    start: Hashable | None = None,
    ignore: str | Iterable[str] = (),
) -> Game:
    """The game in a graph file or a networkx graph that has its own names for things.

    The keywords from `source` to `reward` each name a column or an attribute. `first`, `second` and
    `chance` are its words for the players. `start` is a node, and `ignore` names those columns or
    attributes that mean nothing.
    """
    return graph_game(graph, Legend({k: value for k, value in locals().items() if k != "graph"}))
