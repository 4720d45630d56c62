"""The rules as people read them: with the game's Presentation, if it has one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from zermelo.model.blame import brief, move_text
from zermelo.model.boards.spots import PictureError, Spots
from zermelo.model.boards.svg import as_svg
from zermelo.model.boards.text import as_text
from zermelo.model.errors import ZermeloError
from zermelo.model.hooks import has_hooks
from zermelo.model.presentation import Commentary, Picture, Presentation
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, Move, Position


class Presenter(Rules):
    def __init__(self, rules: Rules) -> None:
        vars(self).update(vars(rules))

    def draw(self, p: Position) -> list[str]:
        """The board's lines, and a blank one after them; or none."""
        drawing = self.call("draw", p) if self._writes("draw") else None
        if not isinstance(drawing, str | None):
            wanted = "It must give one str, with a newline between its lines, or None."
            raise self._fault("draw", p, f"gave {brief(drawing)}. {wanted}")
        if drawing is None and (record := self.board_record(p, ())):
            drawing = as_text(record)
        return [*drawing.rstrip("\n").split("\n"), ""] if drawing else []

    def svg(self, p: Position) -> str | None:
        return as_svg(record) if (record := self.board_record(p, ())) else None

    def spell(self, p: Position, move: Move) -> str:
        if not self._writes("spell"):
            return move_text(move)
        spelling = self.call("spell", p, move)
        if not isinstance(spelling, str):
            problem = f"gave {brief(spelling)} for the move {move_text(move)}. It must give a str."
            raise self._fault("spell", p, problem)
        return spelling

    def sides(self) -> tuple[str, str] | None:
        names = self.call("sides") if self._writes("sides", Commentary) else None
        if names is None:
            return None
        is_pair = isinstance(names, tuple | list) and len(names) == 2
        if not is_pair or not all(isinstance(name, str) and name for name in names):
            wanted = 'It must give two names, such as ("White", "Black").'
            raise ZermeloError(f"{self.at('sides')} gave {brief(names)}. {wanted}")
        return names[0], names[1]

    def comment(self, method: str, p: Position, *more: Any) -> str | None:
        """What one of the other methods of Commentary says."""
        text = self.call(method, p, *more) if self._writes(method, Commentary) else None
        if not isinstance(text, str | None):
            raise self._fault(method, p, f"gave {brief(text)}. It must give a str, or None.")
        return text or None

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

    def board_record(self, p: Position, moves: Iterable[Move]) -> dict[str, Any] | None:
        """The picture as JSON for board.js, with how to make each of these moves on it.

        A move is its label, the spots to click, and its spelling if a button needs that. They are
        sorted, so that their order gives no hint. Nobody clicks for chance.
        """
        if not self._writes("picture") or (picture := self.call("picture", p)) is None:
            return None
        if not isinstance(picture, Picture):
            wanted = "It must give a zermelo.Picture(rows), or None."
            raise self._fault("picture", p, f"gave {brief(picture)}. {wanted}")
        with self._blaming("picture", p):
            spots = Spots(picture)
            record = spots.record()
        if moves and self.has_chance and self.expand(p).turn == CHANCE:
            moves = ()
        clicked = [(move, self._clicks(p, move, spots)) for move in moves]
        beginnings = [path[:length] for _, path in clicked for length in range(len(path) + 1)]
        shared = Counter(beginnings)
        record["moves"] = sorted(
            [move_text(move), list(path)]
            + ([self.spell(p, move)] if shared[path] > 1 or not path else [])
            for move, path in clicked
        )
        return record

    def _clicks(self, p: Position, move: Move, spots: Spots) -> tuple[int, ...]:
        given = self.call("clicks", p, move) if self._writes("clicks") else None
        with self._blaming("clicks", p):
            return tuple(spots.named_in(move_text(move)) if given is None else spots.numbers(given))

    @contextmanager
    def _blaming(self, method: str, p: Position) -> Iterator[None]:
        try:
            yield
        except PictureError as error:
            raise self._fault(method, p, f"gave {error}") from None
        except Exception as error:  # a generator runs only as it is read
            raise self._raised(self._place(f"{method}()", p), error) from error

    def _writes(self, method: str, mixin: type = Presentation) -> bool:
        if not has_hooks(self.game, mixin):
            return False
        hook = getattr(self.game, method)  # a game may keep data under the same name
        return callable(hook) and getattr(hook, "__func__", None) is not getattr(mixin, method)
