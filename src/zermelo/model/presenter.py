"""The rules as people read them: with the game's `draw` and `spell`, if it has them."""

from collections.abc import Iterable, Iterator

from zermelo.model.blame import move_text
from zermelo.model.presentation import Presentation
from zermelo.model.rules import Rules, brief
from zermelo.model.types import Move, Position


class Presenter(Rules):
    def __init__(self, rules: Rules) -> None:
        vars(self).update(vars(rules))

    def draw(self, p: Position) -> list[str]:
        """The board's lines, and a blank one after them; or none."""
        drawing = self._call("draw", p) if self._writes("draw") else None
        if not isinstance(drawing, str | None):
            wanted = "It must give one str, with a newline between its lines, or None."
            raise self._fault("draw", p, f"gave {brief(drawing)}. {wanted}")
        return [*drawing.rstrip("\n").split("\n"), ""] if drawing else []

    def spell(self, p: Position, move: Move) -> str:
        if not self._writes("spell"):
            return move_text(move)
        spelling = self._call("spell", p, move)
        if not isinstance(spelling, str):
            problem = f"gave {brief(spelling)} for the move {move_text(move)}. It must give a str."
            raise self._fault("spell", p, problem)
        return spelling

    def spell_line(self, p: Position, line: Iterable[Move]) -> Iterator[str]:
        """Moves played in turn from `p`. Past a label that names no one move, they stay labels."""
        reached = [p] if self._writes("spell") else []
        for move in line:
            if len(reached) != 1:
                yield move_text(move)
                continue
            yield self.spell(reached[0], move)
            moves = self.expand(reached[0]).moves
            reached = [q for other, q in moves if move_text(other) == move_text(move)]

    def _writes(self, method: str) -> bool:
        if not isinstance(self.game, Presentation):
            return False
        written = getattr(getattr(self.game, method), "__func__", None)
        return written is not getattr(Presentation, method)
