"""The default text of a position: nested plain tuples, given their classes back when read."""

import ast
import enum
import numbers
from collections.abc import Sequence
from typing import Any

from zermelo.model import records
from zermelo.model.types import Position

MAX_LENGTH = 100_000
_SPACES = dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " ")


def plain_spaces(text: str) -> str:
    """Text that was copied from a page may have no-break spaces, and others that look alike."""
    return text.translate(_SPACES)


def show(position: Position) -> str:
    if isinstance(position, enum.Enum):
        return show(_enum_literal(position))
    if (fields := records.fields(position)) is not None:
        return f"({', '.join(map(show, fields))}{',' * (len(fields) == 1)})"
    if isinstance(position, frozenset):
        return f"{{{', '.join(sorted(map(show, position)))}}}" if position else "set()"
    if type(position).__module__ == "numpy" and getattr(position, "shape", None) == ():
        return repr(position.item())
    if isinstance(position, int) and position.bit_length() > 10_000:
        return hex(position)  # Python refuses to write very long numbers in decimal
    return repr(position)


def parse(text: str, examples: Sequence[Position]) -> Position:
    """Read `text` as a position that is built like the `examples`."""
    text = text.strip()
    if len(text) > MAX_LENGTH:
        raise ValueError(f"it is longer than {MAX_LENGTH:,} characters")
    if all(type(example) is str for example in examples) and text[:1] not in ("'", '"'):
        return text
    try:
        plain = ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"a position is written like {show(examples[0])}") from None
    return with_classes(plain, examples)


def with_classes(plain: Any, examples: Sequence[Position]) -> Position:
    """Nested plain tuples, given the examples' classes. Raises ValueError if they do not fit."""
    return _restore(plain, examples, must_match=True)


def _enum_literal(member: enum.Enum) -> Any:
    return member.value if isinstance(member.value, int | str) else member.name


def _restore(plain: Any, examples: Sequence[Any], must_match: bool = False) -> Any:
    """Give `plain` the class of whichever example it is built like."""
    if isinstance(plain, tuple | list):
        return _restore_record(plain, examples)
    if isinstance(plain, set):
        members = [member for e in examples if isinstance(e, frozenset) for member in e]
        return frozenset(_restore(member, members) for member in plain)
    if isinstance(plain, dict):
        raise ValueError("a position cannot hold a dict")
    classes = dict.fromkeys(map(type, examples))
    if type(plain) in classes:
        return plain
    for cls in classes:
        if issubclass(cls, enum.Enum):
            for member in cls:
                if _enum_literal(member) == plain:
                    return member
            if issubclass(cls, enum.Flag) and isinstance(plain, int):
                return cls(plain)
        elif cls is bool and plain in (0, 1):
            return bool(plain)
    numeric = any(issubclass(cls, numbers.Number) or cls.__module__ == "numpy" for cls in classes)
    if (numeric and isinstance(plain, int)) or classes.keys() <= {type(None)}:
        return plain
    if plain is None and not must_match:
        return None
    raise ValueError(f"found {plain!r} where something like {show(examples[0])} belongs")


def _restore_record(plain: Sequence[Any], examples: Sequence[Any]) -> Any:
    built = [(type(e), fields) for e in examples if (fields := records.fields(e)) is not None]
    if not built:
        if any(example is not None for example in examples):
            raise ValueError(f"found a tuple where something like {show(examples[0])} belongs")
        return tuple(_restore(item, ()) for item in plain)
    alike = [(cls, fields) for cls, fields in built if len(fields) == len(plain)]
    lengths = {len(fields) for _, fields in built}
    if not alike and (len(lengths) == 1 or built[0][0] is not tuple) and lengths != {0}:
        raise ValueError(
            f"found {len(plain)} fields where {len(built[0][1])} belong, as in {show(built[0][1])}"
        )
    cls = alike[0][0] if alike else tuple
    cells = [field for _, fields in built[:: len(built) // 50 + 1] for field in fields]
    items = [
        _restore_field(item, [fields[place] for _, fields in alike], cells if cls is tuple else [])
        for place, item in enumerate(plain)
    ]
    return records.build(cls, items)


def _restore_field(plain: Any, seen: list[Any], cells: list[Any]) -> Any:
    """The cells of a board are alike, so one may hold what has only been `seen` in another."""
    informative = any(example is not None for example in seen)
    likely, other = (seen, seen + cells) if informative or not seen else (seen + cells, seen)
    try:
        return _restore(plain, likely or cells)
    except ValueError:
        if not (seen and cells):
            raise
        return _restore(plain, other)
