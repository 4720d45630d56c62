"""An impartial game as one for two players, who take turns."""

from collections.abc import Iterable, Iterator
from typing import Any

from zermelo.formats.adapters.adapter import Adapter
from zermelo.model.errors import ZermeloError
from zermelo.model.hooks import has_hooks, writes
from zermelo.model.impartial import Impartial
from zermelo.model.presentation import Presentation
from zermelo.model.symmetries import Symmetries
from zermelo.model.types import SECOND_TO_MOVE, Move, Position, SecondAt

_OF_OTHER_GAMES = ("turn", "payoff", "stuck", "outcomes")


class TakingTurns(Adapter):
    """A position is the game's own where the first player is to move, and else a SecondAt."""

    library = "zermelo.Impartial"

    @classmethod
    def fits(cls, thing: object) -> bool:
        return issubclass(thing if isinstance(thing, type) else type(thing), Impartial)

    @classmethod
    def named_after(cls, game: Any) -> type[Adapter]:
        name, hooks = type(game).__name__, [name for name in vars(Presentation) if name[0] != "_"]
        for method in ("start", "moves"):
            if not writes(game, Impartial, method):
                raise ZermeloError(f"{name} has no method {method}(). An Impartial needs one.")
        if other := next((m for m in _OF_OTHER_GAMES if callable(getattr(game, m, None))), None):
            raise ZermeloError(
                f"{name} has {other}(), which an Impartial does not use: the players take turns, "
                "and whoever cannot move loses. Rename it, or make the class a zermelo.Game."
            )
        is_shown = has_hooks(game, Presentation)
        lacking = (hook for hook in hooks if not (is_shown and writes(game, Presentation, hook)))
        members = {hook: getattr(Presentation, hook) for hook in lacking}
        members["__module__"] = type(game).__module__
        return type(name, (cls, Symmetries, Presentation), members)

    def take(self, game: Any) -> None:
        self.game = game

    def start(self) -> Position:
        return self.game.start()

    def turn(self, p: Position, /) -> int:
        return 1 if isinstance(p, SecondAt) else 0

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        if isinstance(p, SecondAt):
            for move, successor in self.game.moves(p.node):
                yield move, successor
        else:
            for move, successor in self.game.moves(p):
                yield move, SecondAt(successor)

    def stuck(self, p: Position, /) -> int:
        return self.loss(p)

    def canonical(self, p: Position, /) -> Position:
        return p.node if isinstance(p, SecondAt) else p

    def images(self, p: Position, /) -> Iterator[Position]:
        yield self.canonical(p)
        yield SecondAt(self.canonical(p))

    def show(self, p: Position, /) -> Any:
        return self.game.show(self.canonical(p)) + SECOND_TO_MOVE * self.turn(p)

    def parse(self, text: str, /) -> Position:
        if text.rstrip().endswith(SECOND_TO_MOVE):
            return SecondAt(self.game.parse(text.rstrip().removesuffix(SECOND_TO_MOVE)))
        return self.game.parse(text)

    def draw(self, p: Position, /) -> Any:
        return self.game.draw(self.canonical(p))

    def picture(self, p: Position, /) -> Any:
        return self.game.picture(self.canonical(p))

    def spell(self, p: Position, move: Move, /) -> Any:
        return self.game.spell(self.canonical(p), move)

    def clicks(self, p: Position, move: Move, /) -> Iterable[Any] | None:
        return self.game.clicks(self.canonical(p), move)  # type: ignore[no-any-return]
