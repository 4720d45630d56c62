"""Whether a game has the methods that it needs, under their right names."""

import inspect

from zermelo.model.errors import ZermeloError, nearest
from zermelo.model.game import Game

_REQUIRED = {
    "start": "def start(self), which returns the first position",
    "turn": "def turn(self, p), which returns 0 or 1",
    "moves": "def moves(self, p), which yields (move, next position) pairs",
}
_OPTIONAL = ("payoff", "stuck", "outcomes", "canonical", "positions", "tier", "limits")
_TEXT = ("show", "parse")


def defines(game: Game, method: str) -> bool:
    return getattr(getattr(game, method), "__func__", None) is not getattr(Game, method)


def check_methods(game: Game) -> None:
    name, own = type(game).__name__, [word for word in dir(type(game)) if not hasattr(Game, word)]
    for method in (*_REQUIRED, *_OPTIONAL, *_TEXT):
        found = inspect.getattr_static(game, method)
        if isinstance(found, property) or not callable(getattr(game, method)):
            raise ZermeloError(
                f"{name}.{method} is {found!r:.300}, which hides the method {method}(). "
                "Give that attribute another name."
            )
    for method, signature in _REQUIRED.items():
        if not defines(game, method) and not (method == "moves" and _is_pure_chance(game, own)):
            hint = nearest(method, own).replace("Did you mean", "Is it misspelt as")
            raise ZermeloError(f"{name} has no method {method}(). Add {signature}.{hint}")
    for word in own:  # such as pay_off, without which another game would be solved in silence
        meant = word[0].lower() + word[1:].lower().replace("_", "")
        if (
            meant in _OPTIONAL
            and not defines(game, meant)
            and inspect.isfunction(getattr(type(game), word))
        ):
            raise ZermeloError(f"{name} has {word}(), and no {meant}(). Is it misspelt?")


def _is_pure_chance(game: Game, own: list[str]) -> bool:
    """Were `moves` only misnamed, `stuck` would make an end of every choice, in silence."""
    cls = type(game)
    has_others = any(word[0] != "_" and inspect.isfunction(getattr(cls, word)) for word in own)
    return defines(game, "outcomes") and not (has_others and defines(game, "stuck"))
