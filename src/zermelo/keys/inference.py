"""Grow a shape until it holds the values that a game turns out to have."""

import enum
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import product
from types import WrapperDescriptorType
from typing import Any

import numpy as np

from zermelo.keys import shapes
from zermelo.keys.shapes import (
    NOTHING,
    Either,
    Entries,
    Number,
    Record,
    Row,
    Shape,
    Subset,
    Symbols,
)
from zermelo.model import notation, records
from zermelo.model.frozen.forms import Frozen, FrozenType, Kind
from zermelo.model.text import with_article

_MOST_WORDS = 24  # with more distinct strings than this in one field, they are rows of letters
_MAY_BE_EQUAL = tuple, str, (int, np.integer, np.bool_)  # two classes of one may have equal values


class UnpackableError(Exception):
    """Positions of this kind cannot be packed into keys. The message says why."""


def shape_of(value: Any) -> Shape:
    cls: type = type(value)
    if shapes.is_integer(cls):
        return _numbers(cls, int(value), int(value))
    if shapes.is_float(cls):
        if not float(value).is_integer() or abs(value) > 2**24:
            problem = "Floats compile only while they are whole numbers. Count in smaller units"
            raise UnpackableError(f"a position holds the float {value}. {problem}")
        return _numbers(cls, int(value), int(value))
    if cls is frozenset:
        return Subset(_in_order(value))
    if isinstance(value, Frozen):
        return _frozen(value)
    if isinstance(value, enum.Enum) and _has_own_equality(cls):
        raise UnpackableError(f"the enum {cls.__name__} has an __eq__ of its own. Take it out")
    if isinstance(value, enum.Enum) and not isinstance(value, enum.Flag) and len(type(value)) < 17:
        return Symbols(tuple(type(value)))
    if shapes.is_symbol(value):
        return Symbols((value,))
    if records.is_plain(cls):
        if extra := records.other_attributes(value):
            problem = f"holds {min(extra)}, which is not a field. Make it a property"
            raise UnpackableError(f"{with_article(cls.__name__)} {problem}")
        return Record(cls, tuple(map(shape_of, shapes.parts(value))))
    if records.fields(value) is not None:
        problem = "whose == is not that of all its fields. Remove its __eq__, or compare=False"
        raise UnpackableError(f"a position holds {with_article(cls.__name__)}, {problem}")
    raise UnpackableError(
        f"a position holds {with_article(cls.__name__)}. Keep to numbers, strings, enums and None, "
        "in containers, arrays or objects of your own"
    )


def _frozen(value: Frozen) -> Shape:
    tag, items, attributes = value
    if value.form.kind is Kind.DICT:
        keys = tuple(key for key, _ in items)
        _in_order(keys)  # they must be values that a file can hold
        inner: Shape = Entries(keys, tuple(shape_of(item) for _, item in items))
    else:
        inner = shape_of(items)
    return Record(type(value), (Symbols((tag,)), inner, shape_of(attributes)))


def _in_order(members: Iterable[Any]) -> tuple[Any, ...]:
    """The members of a set, or the keys of a dict, each once."""
    members = list(members)
    shape = shape_of_all(members)
    if any(number.mixed for number in numbers_in(shape)):
        raise UnpackableError(
            "a set or a dict in a position holds two of bools, ints and NumPy's integers. "
            "Put int(...) round each"
        )
    try:
        return tuple(sorted(set(members)))
    except TypeError:
        return tuple(sorted(set(members), key=notation.show))


def shape_of_all(values: Iterable[Any]) -> Shape:
    return reduce(join, [NOTHING, *map(shape_of, values)])


def join(a: Shape, b: Shape) -> Shape:
    """A shape that holds both."""
    if a == b:
        return a
    options = list(_options(a))
    for new in _options(b):
        for place, old in enumerate(options):
            if (both := _join_alike(old, new)) is not None:
                options[place] = both
                break
        else:
            options.append(new)
    options = _spell_out_words(options)
    _refuse_mixed_classes(options)
    return options[0] if len(options) == 1 else Either(tuple(options))


def level_cells(shape: Shape) -> Shape:
    """Give the small cells of a board one shape: what one has held, any may come to hold."""
    if isinstance(shape, Subset):
        return Subset(_filled_out(shape.members))
    if isinstance(shape, Entries) and shape.optional and not shape.in_order:
        with suppress(UnpackableError):
            keys, cell = _filled_out(shape.keys), reduce(join, shape.values)
            return (
                replace(shape, keys=keys, values=(cell,) * len(keys)) if _is_small(cell) else shape
            )
    if isinstance(shape, Entries):
        values = level_cells(Record(tuple, shape.values))
        return replace(shape, values=_inside(values))
    if isinstance(shape, Record) and issubclass(shape.cls, Frozen):  # its attributes are no board
        tag, items, attributes = shape.fields
        own = Record(tuple, tuple(map(level_cells, _inside(attributes))))
        return Record(shape.cls, (tag, level_cells(items), own))
    if isinstance(shape, Record):
        fields = tuple(map(level_cells, shape.fields))
        # A bool beside an int is no cell of the same board, and must not come back as an int.
        is_board = len({number.cls for number in numbers_in(shape)}) < 2
        if shape.cls in (tuple, str) and len(fields) > 2 and is_board:
            try:
                cell = reduce(join, fields)
            except UnpackableError:
                return Record(shape.cls, fields)
            if cell.bits <= max(field.bits for field in fields) + 1 and _is_small(cell):
                # A guess at a field's class could clash with the one that it turns out to have.
                fields = tuple(cell if _kinds(f) == _kinds(cell) else f for f in fields)
        return Record(shape.cls, fields)
    return shape


def level_counts(shape: Shape) -> Shape:
    """Give every int in a row of ints the range of them all, however wide that is."""
    if not isinstance(shape, Record):
        return shape
    fields = tuple(map(level_counts, shape.fields))
    if len(fields) > 3 and all(isinstance(f, Number) and f.cls is int for f in fields):
        fields = (reduce(join, fields),) * len(fields)
    return Record(shape.cls, fields)


def _filled_out(members: tuple[Any, ...]) -> tuple[Any, ...]:
    """With the other squares of the board that these are on, if they are most of it."""
    classes = set(map(type, members))
    rows = [member if classes == {tuple} else (member,) for member in members]
    if len(set(map(len, rows))) != 1 or any(type(cell) is not int for row in rows for cell in row):
        return members
    sides = [range(min(column), max(column) + 1) for column in zip(*rows)]
    if math.prod(map(len, sides)) > 1.5 * len(members):
        return members
    return tuple(product(*sides) if classes == {tuple} else sides[0])


def shapes_in(shape: Shape) -> Iterator[Shape]:
    yield shape
    for inner in _inside(shape):
        yield from shapes_in(inner)


def numbers_in(shape: Shape) -> Iterator[Number]:
    return (inner for inner in shapes_in(shape) if isinstance(inner, Number))


def with_slack(old: Shape, new: Shape) -> Shape:
    """`new`, with room to spare where it has outgrown `old`, since it is likely to go on."""
    if isinstance(old, Number) and isinstance(new, Number) and new.cls is int:
        spare = new.bits // 2
        low = new.low << spare if new.low < old.low else new.low
        high = ((new.high + 1) << spare) - 1 if new.high > old.high else new.high
        return replace(new, low=low, high=high)
    if isinstance(old, Record) and isinstance(new, Record) and len(old.fields) == len(new.fields):
        return Record(new.cls, tuple(map(with_slack, old.fields, new.fields)))
    if isinstance(old, Entries) and isinstance(new, Entries) and old.keys == new.keys:
        return replace(new, values=tuple(map(with_slack, old.values, new.values)))
    if isinstance(old, Row) and isinstance(new, Row):
        longest = new.longest + (new.longest // 4 if new.longest > old.longest else 0)
        return Row(new.cls, with_slack(old.item, new.item), longest)
    if isinstance(old, Either) and isinstance(new, Either) and len(old.options) == len(new.options):
        return Either(tuple(map(with_slack, old.options, new.options)))
    return new


def _has_own_equality(cls: type) -> bool:
    is_built_in = isinstance(cls.__eq__, WrapperDescriptorType)
    return not is_built_in and not records.generated_for(cls, "__eq__")


def _numbers(cls: type, low: int, high: int) -> Number:
    """The range rounded out to whole bits, from 0 unless it is negative."""
    if cls in (bool, np.bool_):
        return Number(cls, 0, 1)
    low = -(1 << (~low).bit_length()) if low < 0 else 0
    high = low + (1 << (max(high, 0) - low).bit_length()) - 1
    return Number(
        cls, low, high if cls is int or shapes.is_float(cls) else min(high, int(np.iinfo(cls).max))
    )


def _options(shape: Shape) -> tuple[Shape, ...]:
    return shape.options if isinstance(shape, Either) else (shape,)


def _join_alike(a: Shape, b: Shape) -> Shape | None:
    if isinstance(a, Number) and isinstance(b, Number):
        cls = a.cls if a.cls is b.cls else int
        if not (shapes.stands_for(cls, a.cls) and shapes.stands_for(cls, b.cls)):
            raise UnpackableError(
                f"one field of a position is sometimes {with_article(a.cls.__name__)} and "
                f"sometimes {with_article(b.cls.__name__)}, whose arithmetic differs. "
                "Use one of them throughout"
            )
        mixed = a.mixed or b.mixed or a.cls is not b.cls
        return Number(cls, min(a.low, b.low), max(a.high, b.high), mixed)
    if isinstance(a, Symbols) and isinstance(b, Symbols):
        return Symbols(a.values + tuple(value for value in b.values if a.encode(value) is None))
    if isinstance(a, Subset) and isinstance(b, Subset):
        return Subset(_in_order(a.members + b.members))
    if isinstance(a, Entries) and isinstance(b, Entries):
        return _join_entries(a, b)
    if not (isinstance(a, Record | Row) and isinstance(b, Record | Row) and a.cls is b.cls):
        return None
    if isinstance(a, Record) and isinstance(b, Record) and len(a.fields) == len(b.fields):
        return Record(a.cls, tuple(map(join, a.fields, b.fields)))
    items = [item for s in (a, b) for item in _inside(s)]
    longest = max(len(s.fields) if isinstance(s, Record) else s.longest for s in (a, b))
    return Row(a.cls, reduce(join, [NOTHING, *items]), longest)


def _join_entries(a: Entries, b: Entries) -> Entries:
    a, b = (a, b) if len(a.keys) >= len(b.keys) else (b, a)
    in_order = a.in_order and b.in_order and b.keys == tuple(k for k in a.keys if k in b.places)
    everything = _in_order(a.keys + b.keys)
    keys = a.keys if in_order else everything
    held = [[one.values[one.places[key]] for one in (a, b) if key in one.places] for key in keys]
    values = tuple(reduce(join, both) for both in held)
    optional = a.optional or b.optional or len(b.keys) < len(keys)
    forms = (getattr(s, "cls", None) for value in values for s in shapes_in(value))
    if not in_order and any(isinstance(f, FrozenType) and f.form.kind is Kind.ALIAS for f in forms):
        raise UnpackableError("a dict holds one object twice. Give each key an object of its own")
    return Entries(keys, values, optional, in_order)


def _spell_out_words(options: list[Shape]) -> list[Shape]:
    """Strings are symbols while they are few. Once they are many, they are all spelt out."""
    symbols = next((o for o in options if isinstance(o, Symbols)), Symbols(()))
    words = [value for value in symbols.values if type(value) is str]
    spelt: list[Shape] = [o for o in options if isinstance(o, Record | Row) and o.cls is str]
    if not words or not (spelt or sum(len(word) > 1 for word in words) > _MOST_WORDS):
        return options
    kept = [o for o in options if o is not symbols and o not in spelt]
    if others := tuple(value for value in symbols.values if type(value) is not str):
        kept.append(Symbols(others))
    spelt += [Record(str, tuple(Symbols((letter,)) for letter in word)) for word in words]
    return [*kept, reduce(join, spelt)]


def _refuse_mixed_classes(options: list[Shape]) -> None:
    """Two values that are equal are one position, so they must not have two keys."""
    for base in _MAY_BE_EQUAL:
        names = sorted(
            cls.__name__
            for cls in _classes(options)
            if issubclass(cls, base) and not isinstance(cls, FrozenType)
        )
        if len(names) > 1:
            raise UnpackableError(
                f"one field of a position is sometimes {with_article(names[0])} and sometimes "
                f"{with_article(names[1])}. Use one of them throughout"
            )


def _classes(options: Sequence[Shape]) -> set[type]:
    classes = {o.cls for o in options if isinstance(o, Number | Record | Row)}
    return classes | {type(v) for o in options if isinstance(o, Symbols) for v in o.values}


def _kinds(shape: Shape) -> set[tuple[Any, ...]]:
    """Each class in it that rules out others, after the path to where it is held."""
    options = _options(shape)
    kinds: set[tuple[Any, ...]] = {(c,) for c in _classes(options) if issubclass(c, _MAY_BE_EQUAL)}
    for option in options:
        for place, inner in enumerate(_inside(option)):
            kinds |= {(type(option), place, *kind) for kind in _kinds(inner)}
    return kinds


def _inside(shape: Shape) -> tuple[Shape, ...]:
    match shape:
        case Record():
            return shape.fields
        case Row():
            return (shape.item,)
        case Either():
            return shape.options
        case Entries():
            return shape.values
    return ()


def _is_small(shape: Shape) -> bool:
    if isinstance(shape, Record):
        return all(map(_is_small, shape.fields))
    return shape.bits <= 4
