"""What all variants share: a game that is made from another, and passes most questions on to it.

The methods are compiled with the user's own, so they keep to plain Python.
"""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

from zermelo.model.game import Game
from zermelo.model.hooks import has_hooks, writes
from zermelo.model.methods import check_methods, defines
from zermelo.model.presentation import Commentary, Picture, Presentation, Spot
from zermelo.model.random_play import swaps_sides
from zermelo.model.symmetries import Symmetries, lesser
from zermelo.model.text import value_text
from zermelo.model.types import Move, Payoff, Position

_OPTIONAL = ("stuck", "outcomes", "canonical", "positions", "tier", "limits", "evaluate")


class Variant(Game):
    """Made by `of`, as a subclass with just the methods and mixins that its game has."""

    word: ClassVar[str]  # as it is typed
    adds: ClassVar[tuple[str, ...]] = ()  # the optional methods that it has in any case
    mixins: ClassVar[tuple[type, ...]] = (Symmetries, Presentation, Commentary)  # that still hold
    is_fair: ClassVar[bool] = True  # whether to swap the sides still negates the value
    has_rewards: ClassVar[bool] = False  # of its own

    def __init__(self, game: Any, *settings: Any) -> None:
        self.game, self.settings = game, settings
        self.has_images = has_hooks(game, Symmetries)

    @classmethod
    def of(cls, game: Game, *settings: Any) -> Self:
        """It takes the game's name and module, so that its objects count as the user's own."""
        check_methods(game)
        mixins = [mixin for mixin in cls.mixins if has_hooks(game, mixin)]
        lacking = [n for n in _OPTIONAL if not defines(game, n) and n not in cls.adds]
        if not (cls.is_fair or Symmetries in mixins or "canonical" in lacking):
            lacking += ["canonical"] * swaps_sides(game)  # what is left of it cannot be known
        members = {name: getattr(Game, name) for name in lacking}
        for mixin in mixins:
            hooks = (name for name in vars(mixin) if name[0] != "_")
            unwritten = (
                n for n in hooks if not (writes(game, mixin, n) and callable(getattr(game, n)))
            )
            members |= {name: getattr(mixin, name) for name in unwritten}
        members["__module__"] = type(game).__module__
        return type(type(game).__name__, (cls, *mixins), members)(game, *settings)  # type: ignore[no-any-return]

    def around(self, game: Game) -> Self:
        """The same variant of another game."""
        return type(self).__bases__[0].of(game, *self.settings)  # type: ignore[attr-defined, no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).__bases__[0].of, (self.game, *self.settings)  # type: ignore[attr-defined]

    @property
    def text(self) -> str:
        return "=".join([self.word, *map(value_text, self.settings)])

    def payoffs(self, possible: list[Payoff]) -> Iterable[Payoff]:
        """Those that it can pay, if its game can pay these."""
        return possible

    # A variant that keeps more in a position than its game does writes the next four.

    def inner(self, p: Position) -> Position:
        """The game's own position."""
        return p

    def begun_at(self, inner: Position) -> Position:
        return inner

    def with_inner(self, p: Position, inner: Position) -> Position:
        return inner

    def is_own(self, given: object) -> bool:
        """Whether it is a position of this variant, and not one of its game's to begin at."""
        return True

    def start(self) -> Position:
        return self.begun_at(self.game.start())

    def positions(self) -> Iterator[Position]:
        for inner in self.game.positions():
            yield self.begun_at(inner)

    def turn(self, p: Position, /) -> Any:
        return self.game.turn(self.inner(p))

    def paid(self, p: Position, payoff: Any) -> Any:
        """What the game's payoff, or its estimate, comes to."""
        return payoff

    def payoff(self, p: Position, /) -> Any:
        payoff = self.game.payoff(self.inner(p))
        return None if payoff is None else self.paid(p, payoff)

    def stuck(self, p: Position, /) -> Any:
        payoff = self.game.stuck(self.inner(p))
        return None if payoff is None else self.paid(p, payoff)

    def evaluate(self, p: Position, /) -> Any:
        return self.paid(p, self.game.evaluate(self.inner(p)))

    def moves(self, p: Position, /) -> Any:
        return self.game.moves(p)

    def outcomes(self, p: Position, /) -> Any:
        return self.game.outcomes(p)

    def chances(self, inner: Position) -> Iterator[Any]:
        """The game's outcomes. It may give None for none."""
        outcomes = self.game.outcomes(inner)
        if outcomes is not None:
            yield from outcomes

    def canonical(self, p: Position, /) -> Position:
        inner = self.inner(p)
        least = self.game.canonical(inner)
        if not self.is_fair and self.game.turn(least) != self.game.turn(inner):
            least = inner
            if self.has_images:
                for image in self.inner_images(inner):
                    least = lesser(image, least)
        return self.with_inner(p, least)

    def images(self, p: Position, /) -> Iterator[Position]:
        for image in self.inner_images(self.inner(p)):
            yield self.with_inner(p, image)

    def inner_images(self, inner: Position) -> Iterator[Position]:
        for image in self.game.images(inner):
            if self.is_fair or self.game.turn(image) == self.game.turn(inner):
                yield image

    def tier(self, p: Position, /) -> Any:
        return self.game.tier(self.inner(p))

    def limits(self) -> Any:
        return self.game.limits()

    def show(self, p: Position, /) -> Any:
        return self.game.show(p)

    def parse(self, text: str, /) -> Position:
        return self.game.parse(text)

    def draw(self, p: Position, /) -> Any:
        return self.game.draw(self.inner(p))

    def picture(self, p: Position, /) -> Picture | None:
        return self.game.picture(self.inner(p))  # type: ignore[no-any-return]

    def spell(self, p: Position, move: Move, /) -> Any:
        return self.game.spell(self.inner(p), move)

    def clicks(self, p: Position, move: Move, /) -> Iterable[Spot] | None:
        return self.game.clicks(self.inner(p), move)  # type: ignore[no-any-return]

    # It leaves `announce` out, since a win is no longer what it was.

    def sides(self) -> Any:
        return self.game.sides()

    def ending(self, p: Position, /) -> Any:
        return self.game.ending(self.inner(p))

    def explain(self, p: Position, move: Move, /) -> Any:
        return self.game.explain(self.inner(p), move)


class Staged(Variant):
    """Its positions are named tuples: the game's own `position`, and then more."""

    record: ClassVar[Any]

    def inner(self, p: Position) -> Position:
        return p.position

    def with_inner(self, p: Position, inner: Position) -> Position:
        return p._replace(position=inner)

    def is_own(self, given: object) -> bool:
        return isinstance(given, self.record)


def base_of(game: Game) -> Game:
    return base_of(game.game) if isinstance(game, Variant) else game


def variants_in(game: Game) -> list[Variant]:
    """In the order that they were applied."""
    return [*variants_in(game.game), game] if isinstance(game, Variant) else []


def plain_position(game: Game, p: Position) -> Position:
    return plain_position(game.game, game.inner(p)) if isinstance(game, Variant) else p


def as_own(game: Game, given: Position) -> Position:
    """A position of the plain game stands for the variant's beginning there."""
    if not isinstance(game, Variant):
        return given
    if game.is_own(given):
        return game.with_inner(given, as_own(game.game, game.inner(given)))
    return game.begun_at(as_own(game.game, given))
