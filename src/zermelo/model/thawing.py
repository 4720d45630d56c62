"""The game that the engine plays when a user's positions can change.

Each method thaws a fresh copy for the user's own, and freezes at once whatever that gives. So the
rules may change what they are given, and may go on changing a position after they yield it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from zermelo.model import notation
from zermelo.model.frozen.forms import thaw
from zermelo.model.frozen.freezer import Freezer
from zermelo.model.game import Game
from zermelo.model.hooks import DenseTables, SearchHooks, has_hooks, writes
from zermelo.model.methods import defines
from zermelo.model.presentation import Commentary, Presentation
from zermelo.model.symmetries import Symmetries, least_image
from zermelo.model.types import Position
from zermelo.model.variants.base import Variant, base_of


class Thawing(Game):
    """Made by `thawing`, as a subclass with just the methods and mixins of the user's game."""

    def __init__(self, game: Any) -> None:
        self.game, self.freezer = game, Freezer(game)

    def start(self) -> Position:
        return self.freezer.freeze(self.game.start())

    def with_successors(self, answers: Any) -> Any:
        """What is malformed is passed on as it is, for `Rules` to say so."""
        if answers is None or isinstance(answers, Mapping | int):
            return answers
        return self._with_successors(answers)

    def _with_successors(self, answers: Any) -> Iterator[Any]:
        for answer in answers:
            if isinstance(answer, tuple | list) and len(answer) > 1:
                yield answer[0], self.freezer.freeze(answer[1]), *answer[2:]
            else:
                yield answer

    def all_frozen(self, positions: Any) -> Iterator[Position]:
        for position in positions:
            yield self.freezer.freeze(position)


def freezer_of(game: Game) -> Freezer | None:
    return base.freezer if isinstance(base := base_of(game), Thawing) else None


def without_thawing(game: Game) -> Game:
    if isinstance(game, Variant) and freezer_of(game):
        return game.around(without_thawing(game.game))
    return game.game if isinstance(game, Thawing) else game


def thawing(game: Game) -> Game:
    """It goes inside any variants, which may then ask several questions of one position."""
    if isinstance(game, Variant):
        return game.around(thawing(game.game))
    mixins = [mixin for mixin in _MIXINS if has_hooks(game, mixin)]
    names = [name for name in _METHODS if hasattr(Game, name) and defines(game, name)]
    for mixin in mixins:
        names += [name for name in vars(mixin) if name in _METHODS and writes(game, mixin, name)]
    members = {name: _METHODS[name](name) for name in names if callable(getattr(game, name))}
    if getattr(type(game), "canonical", None) is least_image:  # frozen positions have an order
        members |= {"canonical": least_image, "images": _giving_positions("images")}
    members = {"show": _show, "parse": _parse, **members}
    cls = type(type(game).__name__, (*mixins, Thawing), members)
    return cls(game)  # type: ignore[no-any-return]


def _show(self: Thawing, p: Position) -> str:
    return notation.show(p)


def _parse(self: Thawing, text: str) -> Position:
    return self.freezer.freeze(self.game.parse(text))


def _given_a_position(name: str) -> Any:
    return lambda self, p, *more: getattr(self.game, name)(thaw(p), *more)


def _given_none(name: str) -> Any:
    return lambda self: getattr(self.game, name)()


def _giving_moves(name: str) -> Any:
    return lambda self, p: self.with_successors(getattr(self.game, name)(thaw(p)))


def _giving_a_position(name: str) -> Any:
    return lambda self, *given: self.freezer.freeze(getattr(self.game, name)(*map(thaw, given)))


def _giving_positions(name: str) -> Any:
    return lambda self, *given: self.all_frozen(getattr(self.game, name)(*map(thaw, given)))


def _limits(name: str) -> Any:
    return lambda self: (limits := self.game.limits()) and tuple(self.all_frozen(limits))


_MIXINS = (Symmetries, DenseTables, SearchHooks, Presentation, Commentary)
_METHODS = {
    **dict.fromkeys(("turn", "payoff", "stuck", "tier", "evaluate", "show"), _given_a_position),
    **dict.fromkeys(("bounds", "slot", "table_for"), _given_a_position),
    **dict.fromkeys(("draw", "spell", "picture", "clicks"), _given_a_position),
    **dict.fromkeys(("moves", "outcomes", "candidates"), _giving_moves),
    **dict.fromkeys(("canonical", "position_at"), _giving_a_position),
    **dict.fromkeys(("positions", "images", "unmoves"), _giving_positions),
    **dict.fromkeys(("announce", "ending", "explain"), _given_a_position),
    **dict.fromkeys(("tables", "sides"), _given_none),
    "limits": _limits,
}
