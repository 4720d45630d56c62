"""The default text of a position: nested literals, given their classes back when read."""

import ast
import enum
import numbers
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any, NamedTuple

from zermelo.model import records
from zermelo.model.frozen.forms import Form, Frozen, Kind, frozen_class
from zermelo.model.types import Position

MAX_LENGTH = 100_000
_SPACES = dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " ")


def plain_spaces(text: str) -> str:
    """Text that was copied from a page may have no-break spaces, and others that look alike."""
    return text.translate(_SPACES)


def show(position: Position) -> str:
    if isinstance(position, Frozen):
        return position.text(show)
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
        plain = _literal(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"a position is written like {show(examples[0])}") from None
    return with_classes(plain, examples)


def with_classes(plain: Any, examples: Sequence[Position]) -> Position:
    """Nested plain tuples, given the examples' classes. Raises ValueError if they do not fit."""
    return _restore(plain, examples, must_match=True)


class _Call(NamedTuple):
    name: str
    arguments: list[Any]
    keywords: dict[Any, Any]


class _Braces(list[Any]):
    """The members of a set, which need not be hashable until they have their classes."""


class _Pairs(list[tuple[Any, Any]]):
    """The same for a dict."""


def _literal(node: Any) -> Any:
    """As `ast.literal_eval`, which knows no calls. Nothing is run."""
    match node:
        case ast.Call(ast.Name("set"), [], []):
            return _Braces()
        case ast.Call(ast.Name(name), arguments, keywords):
            named = {keyword.arg: _literal(keyword.value) for keyword in keywords}
            return _Call(name, list(map(_literal, arguments)), named)
        case ast.Tuple(items) | ast.List(items):
            return list(map(_literal, items))
        case ast.Set(items):
            return _Braces(map(_literal, items))
        case ast.Dict(keys, values):
            return _Pairs(zip(map(_literal, keys), map(_literal, values)))
    return ast.literal_eval(node)


def _enum_literal(member: enum.Enum) -> Any:
    return member.value if isinstance(member.value, int | str) else member.name


def _restore(plain: Any, examples: Sequence[Any], must_match: bool = False) -> Any:
    """Give `plain` the class of whichever example it is built like."""
    if frozen := _restore_frozen(plain, [e for e in examples if isinstance(e, Frozen)]):
        return frozen
    if isinstance(plain, _Call | _Pairs):
        what = f"{plain.name}(...)" if isinstance(plain, _Call) else "this dict"
        like = f", in one that is written like {show(examples[0])}" if examples else ""
        raise ValueError(f"{what} has no place{like}")
    if isinstance(plain, _Braces):
        members = [member for e in examples if isinstance(e, frozenset) for member in e]
        return frozenset(_restore(member, members) for member in plain)
    if isinstance(plain, tuple | list):
        return _restore_record(plain, [e for e in examples if not isinstance(e, Frozen)])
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
        elif cls is float and type(plain) is int:
            return float(plain)
    numeric = any(issubclass(cls, numbers.Number) or cls.__module__ == "numpy" for cls in classes)
    if (numeric and isinstance(plain, int)) or classes.keys() <= {type(None)}:
        return plain
    if plain is None and not must_match:
        return None
    raise ValueError(f"found {plain!r} where {_like(examples)} belongs")


def _like(examples: Sequence[Any]) -> str:
    return f"something like {show(examples[0])}" if examples else "nothing of the kind"


def _restore_frozen(plain: Any, examples: Sequence[Frozen]) -> Frozen | None:
    """None unless it is written as one of the examples' forms is."""
    call = plain if isinstance(plain, _Call) else _Call("", [plain], {})
    if call.name == "same":
        up, *down = (tuple(step) if isinstance(step, list) else step for step in call.arguments)
        alias = frozen_class(Form(Kind.ALIAS, detail=(up, *down)))
        return alias((alias.tag, (), ()))  # type: ignore[no-any-return]
    for frozen in dict.fromkeys(type(example) for example in examples):
        kind, cls, names, detail = frozen.form
        alike = [example for example in examples if type(example) is frozen]
        if kind is Kind.SHARED and call[:2] == ("shared", [detail[0]]):
            return alike[0]
        if kind in (Kind.SHARED, Kind.ALIAS) or call.name not in ("", cls.__name__):
            continue
        written = [type(argument) for argument in call.arguments]
        if call.keywords.keys() == set(names) and written == _WRITTEN_AS[kind]:
            items = _restore_items(call.arguments[0], frozen.form, alike) if written else ()
            columns = zip(*(example[2] for example in alike))
            attributes = (_restore(call.keywords[n], seen) for n, seen in zip(names, columns))
            return frozen((frozen.tag, items, tuple(attributes)))
    return None


_WRITTEN_AS: dict[Kind, list[type]] = {
    Kind.SEQUENCE: [list],
    Kind.ARRAY: [list],
    Kind.SET: [_Braces],
    Kind.DICT: [_Pairs],
    Kind.OBJECT: [],
}


def _restore_items(plain: Any, form: Form, alike: Sequence[Frozen]) -> Any:
    seen = [example[1] for example in alike]
    if form.kind is Kind.DICT:
        keys, values = ([pair[i] for pairs in seen for pair in pairs] for i in (0, 1))
        found = {}
        for key, value in ((_restore(key, keys), value) for key, value in plain):
            under_it = [other for own, other in zip(keys, values) if own == key]
            found[key] = _restore_field(value, under_it, values)
        usual = dict.fromkeys(key for key in keys if key in found)  # the text is sorted
        return tuple((found if issubclass(form.cls, OrderedDict) else usual | found).items())
    if form.kind is Kind.ARRAY:
        plain = [plain]
        for size in form.detail[1]:
            if any(type(row) is not list or len(row) != size for row in plain):
                raise ValueError(f"an array is written like {show(alike[0])}")
            plain = [cell for row in plain for cell in row]
    if form.kind is not Kind.SET:
        return _restore_record(plain, seen)
    members = [_restore(one, [member for items in seen for member in items]) for one in plain]
    return tuple(members) if any(isinstance(m, Frozen) for m in members) else frozenset(members)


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
