"""An impartial game as the graph of parts and sums that the Grundy solver takes."""

from collections.abc import Iterator
from typing import Any

from zermelo.model.game import Game
from zermelo.model.hooks import writes
from zermelo.model.impartial import Impartial
from zermelo.model.types import Move, Position
from zermelo.solvers.methods.grundy import SUM

PART = 1 - SUM
Node = tuple[Position, int]  # and its kind


class Splitting(Game):
    """Its methods are compiled with the user's own, so they keep to plain Python."""

    def __init__(self, game: Any, roots: list[Position]) -> None:
        """The roots are parts."""
        self.game, self.roots, self.has_parts = game, roots, writes(game, Impartial, "parts")

    @classmethod
    def of(cls, game: Impartial, roots: list[Position]) -> Game:
        """It takes the game's name and module, so that its objects count as the user's own."""
        named = type(type(game).__name__, (cls,), {"__module__": type(game).__module__})
        return named(game, roots)  # type: ignore[no-any-return]

    def start(self) -> Node:
        return self.roots[0], PART

    def positions(self) -> Iterator[Node]:
        for root in self.roots[1:]:
            yield root, PART

    def turn(self, node: Node, /) -> int:
        return node[1]

    def moves(self, node: Node, /) -> Iterator[tuple[Move, Node]]:
        if self.has_parts and node[1] == SUM:
            for part in self.game.parts(node[0]):
                yield None, (part, PART)
        else:
            for move, successor in self.game.moves(node[0]):
                yield move, self.node_of(successor)

    def node_of(self, p: Position) -> Node:
        """A sum of one part would only take room."""
        if not self.has_parts:
            return p, PART
        parts = list(self.game.parts(p))
        return (parts[0], PART) if len(parts) == 1 else (p, SUM)

    def stuck(self, node: Node, /) -> int:
        return 0

    def show(self, node: Node, /) -> Any:
        return self.game.show(node[0])
