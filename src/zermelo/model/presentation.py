"""How a game looks to people. A game opts in by naming the mixin."""

from zermelo.model.types import Move, Position


class Presentation:
    """Write any of these methods. They are for people: JSON and tables never use them."""

    def draw(self, p: Position, /) -> str | None:
        """The board, as lines of text."""
        return None

    def spell(self, p: Position, move: Move, /) -> str:
        """A move from `p`, as players write it."""
        return str(move)
