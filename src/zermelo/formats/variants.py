"""Variants as they are typed. They travel among a game's parameters, as "--variant komi=0.5"."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from zermelo.formats.parameters import ExpectedError, read_value
from zermelo.model.errors import ZermeloError, nearest, quoted
from zermelo.model.game import Game
from zermelo.model.variants import making

FLAG = "--variant "
_EXAMPLES = {"pie": "", "misere": "", "komi": "0.5", "move-limit": "10", "endless": "-1"}


def as_words(texts: Iterable[str] | None) -> list[str]:
    return [FLAG + text.strip() for text in texts or ()]


def apart(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The parameters, and the texts of the variants."""
    texts = [word.removeprefix(FLAG) for word in words if word.startswith(FLAG)]
    return [word for word in words if not word.startswith(FLAG)], texts


def applied(game: Game, texts: Sequence[str]) -> Game:
    for text in texts:
        game = read(text)(game)
    return game


def read(text: str) -> Callable[[Game], Game]:
    name, equals, setting = text.partition("=")
    name = (
        name.strip().lower().replace("_", "-").replace("\N{LATIN SMALL LETTER E WITH GRAVE}", "e")
    )
    if name not in _EXAMPLES:
        known = ", ".join(f"{name}={example}".rstrip("=") for name, example in _EXAMPLES.items())
        hint = nearest(name, _EXAMPLES)
        raise ZermeloError(f"There is no variant {quoted(name)}.{hint} They are like: {known}.")
    make: Callable[..., Game] = getattr(making, name.replace("-", "_"))
    if not _EXAMPLES[name]:
        if equals:
            raise ZermeloError(f"The variant {name} takes no value. Write --variant {name}.")
        return make
    try:
        number = read_value(setting.strip(), int | float | Fraction)
    except ExpectedError:
        raise ZermeloError(
            f"The variant {name} needs a number{f', not {quoted(setting)}' * bool(setting)}. "
            f"Write it like --variant {name}={_EXAMPLES[name]}."
        ) from None
    return lambda game: make(game, number)
