"""What a verdict on a graph says of how the graph was read. Other games have nothing to add."""

from typing import Any

from zermelo.graphs.game import GraphGame
from zermelo.model.rules import Rules
from zermelo.model.text import counted

_CONVENTIONS = {
    "alternating": "No node has a player, so turns alternate, and whoever must move at a dead end "
    "with no payoff loses.",
    "players": "The graph gives each node's player, and each end's payoff.",
}


def record(rules: Rules) -> dict[str, Any]:
    if not isinstance(game := rules.game, GraphGame):
        return {}
    return {
        "convention": "alternating" if game.graph.alternating else "players",
        "unreachable": game.unreachable(rules.start),
    }


def lines(rules: Rules) -> list[str]:
    return sentences(**facts) if (facts := record(rules)) else []


def sentences(convention: str, unreachable: int) -> list[str]:
    reach = f"cannot reach {counted(unreachable, 'node')}" if unreachable else "reaches every node"
    return [_CONVENTIONS[convention], f"The start {reach}."]
