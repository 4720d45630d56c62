"""A game's parameters, written as name=value and read as its constructor wants them."""

import ast
import enum
import inspect
import math
import re
import sys
import types
import typing
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from inspect import Parameter
from pathlib import Path
from typing import Any, Literal

from zermelo.model.blame import explain
from zermelo.model.errors import ZermeloError, nearest

RANGE = re.compile(r"\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})\s*")  # as in 3..6
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}
_NUMBERS = {
    int: "a whole number",
    float: "a number",
    Decimal: "a decimal number",
    Fraction: "a number such as 0.25 or 1/4",
}
COLLECTIONS: dict[Any, Callable[[list[Any]], Any]] = {
    **{kind: kind for kind in (tuple, list, set, frozenset)},
    **dict.fromkeys((abc.Sequence, abc.Collection, abc.Iterable), tuple),
}


class ExpectedError(Exception):
    """The text is not of the kind wanted. The argument says what would be."""


def construct(
    cls: type[Any], name: str, assignments: Sequence[str], supplied: Mapping[str, Any] = {}
) -> Any:
    """The game with these parameters, besides those supplied. `name` is what messages call it."""
    signature = _signature(cls)
    known = {key: p for key, p in parameters_taken(cls).items() if key not in supplied}
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    values = {}
    for key, text in split_items(assignments).items():
        if key not in known and not takes_any:
            offer = f"It takes {synopsis(cls)}." if known else "It takes none."
            raise ZermeloError(f"{name} has no parameter {key!r}.{nearest(key, known)} {offer}")
        try:
            values[key] = read_value(text, kind_of(cls, known[key]) if key in known else Any)
        except ExpectedError as error:
            raise ZermeloError(f"{name}: {key} must be {error}, not {text!r}.") from None
    if missing := [key for key, p in known.items() if p.default is p.empty and key not in values]:
        raise ZermeloError(
            f"{name} needs a value for {' and '.join(missing)}. "
            f"After the game, write {' '.join(f'{key}=VALUE' for key in missing)}."
        )
    by_place = [values.pop(k, p.default) for k, p in known.items() if p.kind is p.POSITIONAL_ONLY]
    try:
        return cls(*by_place, **values, **supplied)
    except MemoryError:
        raise
    except Exception as error:
        # A built-in game's refusal is written for its user, who has no use for its lines.
        refused = isinstance(error, ValueError) and cls.__module__.startswith("zermelo.")
        cause = f"{error}." if refused else f"the constructor raised {explain(error)}"
        raise ZermeloError(f"{' '.join([name, *assignments])}: {cause}") from error


def synopsis(cls: type[Any]) -> str:
    """The parameters with their defaults, such as "width=7 height=6"."""
    return " ".join(
        f"{key}={'VALUE' if p.default is p.empty else _default_text(p.default)}"
        for key, p in parameters_taken(cls).items()
    )


def _default_text(default: Any) -> str:
    return default.name if isinstance(default, enum.Enum) else str(default).replace(", ", ",")


def _signature(cls: type[Any]) -> inspect.Signature:
    if cls.__init__ is object.__init__:
        return inspect.Signature()
    return inspect.signature(types.MethodType(cls.__init__, cls))


def parameters_taken(cls: type[Any]) -> dict[str, Parameter]:
    found = _signature(cls).parameters
    return {k: p for k, p in found.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def split_items(assignments: Sequence[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not (key := key.strip().replace("-", "_")):
            raise ZermeloError(
                f"Cannot read {assignment!r} as a parameter. Write name=value, with no spaces."
            )
        if key in texts:
            raise ZermeloError(f"The parameter {key} is given twice: {texts[key]!r} and {text!r}.")
        texts[key] = text
    return texts


def kind_of(cls: type[Any], parameter: Parameter) -> Any:
    """The parameter's annotation, or else what its default suggests."""
    if isinstance(parameter.annotation, str):
        owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
        lone = types.SimpleNamespace(__annotations__={"it": parameter.annotation})
        with suppress(Exception):  # it may name something that only a type checker imports
            return typing.get_type_hints(lone, vars(sys.modules[owner.__module__]))["it"]
    elif parameter.annotation is not parameter.empty:
        return parameter.annotation
    if parameter.default is None or parameter.default is parameter.empty:
        return Any
    return int | float if type(parameter.default) is int else type(parameter.default)  # komi=0


def read_value(text: str, kind: Any) -> Any:
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    if origin is typing.Annotated:
        return read_value(text, arguments[0])
    if origin in (typing.Union, types.UnionType):
        return _read_either(text, arguments)
    if origin is Literal:
        return _read_choice(text, {str(choice): choice for choice in arguments})
    if origin in COLLECTIONS:
        return COLLECTIONS[origin](_read_items(text, origin, arguments))
    if kind in _NUMBERS:
        return _read_number(text, kind)
    if kind is bool:
        if (truth := _TRUTHS.get(text.strip().lower())) is None:
            raise ExpectedError("true or false")
        return truth
    if kind is types.NoneType:
        return _read_choice(text, {"None": None}, "None")
    if isinstance(kind, enum.EnumType):
        members: dict[str, Any] = dict(kind.__members__)
        return _read_choice(text, members)
    if isinstance(kind, type) and issubclass(kind, str | Path):
        return kind(text)
    return _read_literal(text)


def _read_number(text: str, kind: Any) -> Any:
    with suppress(ValueError, ArithmeticError):
        number = kind(text.replace("\N{MINUS SIGN}", "-"))
        if kind in (int, Fraction) or not math.isnan(number):
            return number
    raise ExpectedError(_NUMBERS[kind])


def _read_either(text: str, kinds: Sequence[Any]) -> Any:
    wanted = []
    # Any text is a str, and a lone item is a collection, so those are tried last.
    for kind in sorted(kinds, key=lambda k: (k is str, k is not types.NoneType, k not in _NUMBERS)):
        try:
            return read_value(text, kind)
        except ExpectedError as error:
            if not (kind is int and float in kinds):
                wanted.append(str(error))
    raise ExpectedError(" or ".join(wanted))


def _read_choice(text: str, choices: dict[str, Any], wanted: str = "") -> Any:
    matches = [text] if text in choices else [c for c in choices if c.lower() == text.lower()]
    if len(matches) != 1:
        raise ExpectedError(wanted or f"one of {', '.join(choices)}")
    return choices[matches[0]]


def _read_items(text: str, origin: Any, kinds: Sequence[Any]) -> list[Any]:
    """The items of 3,4,5 or (3, 4, 5) or [3, 4, 5] or a,b."""
    if isinstance(items := literal(text), tuple | list | set):
        texts = [item if isinstance(item, str) else repr(item) for item in items]
        if not kinds:
            return list(items)
    else:
        texts = [item.strip() for item in text.strip("()[] ").split(",") if item.strip()]
        if not kinds and any(mark in item for item in texts for mark in " ;()[]"):
            raise ExpectedError("a list with commas between its items, such as 3,4,5")
    if origin is not tuple or not kinds or kinds[-1] is ...:
        kinds = [kinds[0] if kinds else Any] * len(texts)
    if len(kinds) != len(texts):
        raise ExpectedError(f"a list of {len(kinds)} items, with commas between them")
    try:
        return [read_value(item, kind) for item, kind in zip(texts, kinds)]
    except ExpectedError as error:
        raise ExpectedError(f"a list with commas between its items, each {error}") from None


def _read_literal(text: str) -> Any:
    if text.lower() in ("true", "false"):  # as text, "false" would count as true
        return _TRUTHS[text.lower()]
    return literal(text)


def literal(text: str) -> Any:
    """The value that the text spells in Python, or else the text."""
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return text
