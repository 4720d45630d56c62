"""How a solution file maps positions to keys: by a layout, or by a list of their texts."""

import enum
import json
import sys
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from zermelo.formats.solution_file import series
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.formats.solution_file.fingerprint import Fingerprint
from zermelo.formats.solution_file.series import Entry
from zermelo.graphs.game import GraphGame
from zermelo.keys.codec import Codec, Numbering
from zermelo.keys.dense import DenseCodec
from zermelo.keys.inference import shape_of_all
from zermelo.keys.layout import Layout
from zermelo.keys.shapes import Either, Entries, Number, Record, Row, Shape, Subset, Symbols
from zermelo.model import notation, records
from zermelo.model.errors import VerificationError, ZermeloError
from zermelo.model.frozen.forms import (
    CONTAINERS,
    Form,
    Frozen,
    FrozenType,
    Kind,
    OwnEquality,
    compared_places,
    frozen_class,
)
from zermelo.model.playouts import sample_positions
from zermelo.model.records import classes_in
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.model.variants.base import base_of
from zermelo.runtime.work import Work

_OWN_CLASSES: dict[str, type] = {
    cls.__name__: cls
    for cls in (
        int,
        bool,
        float,
        tuple,
        str,
        *CONTAINERS,
        Counter,
        SimpleNamespace,
        np.ndarray,
        object,
    )
}
_OWN_CLASSES |= {f"numpy.{np.dtype(code).name}": np.dtype(code).type for code in "?bBhHiIqQlLfd"}


class UnknownClassError(Exception):
    """The file's positions are made of something that the rules no longer have."""


class Classes(dict[str, type]):
    """The classes that the rules use, by name. Only the start's are known without a search."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._searched = rules, False
        self._learn(rules.start)

    def __missing__(self, name: str) -> type:
        if self._searched:
            raise UnknownClassError(name)
        self._searched = True
        self.update(Fingerprint(base_of(self._rules.given)).classes)
        for position in sample_positions(self._rules, 100):
            self._learn(position)
        if freezer := self._rules.freezer:
            for _, thing in freezer.shared.values():
                self._learn(freezer.freeze(thing))
        return self[name]

    def _learn(self, position: Position) -> None:
        for cls in classes_in(position):
            if isinstance(cls, FrozenType) and cls.form.kind is Kind.SHARED:
                self[f"shared {cls.form.detail[0]}"] = cls
            elif own := cls.form.cls if isinstance(cls, FrozenType) else cls:
                self[own.__name__] = own


def write_codec(writer: Writer, codec: Codec, rules: Rules, work: Work) -> Entry:
    if isinstance(codec, GraphGame):
        return {"kind": "graph"}
    if isinstance(codec, DenseCodec):
        return {"kind": "dense"}
    if isinstance(codec, Layout):
        return {"kind": "packed", "shape": shape_entry(codec.shape)}
    if isinstance(codec, Numbering):
        texts = [spelling(position, rules) for position in codec.positions]
    else:
        assert isinstance(codec, _Spellings)
        texts = codec.texts
    if len(set(texts)) < len(texts):
        raise ZermeloError(
            f"The solution cannot be saved: two positions of {rules.name} have the same text. "
            "Write a show() that tells every position apart."
        )
    return {"kind": "texts", "texts": series.write_list(writer, texts, work)}


def read_codec(reader: Reader, entry: Entry, rules: Rules, classes: Mapping[str, type]) -> Codec:
    """`classes` are those that the rules use, by name. Nothing that the file names is imported."""
    if entry["kind"] == "packed":
        return Layout(entry_shape(entry["shape"], classes))
    if entry["kind"] == "dense":
        if not rules.dense:
            raise UnknownClassError("DenseTables")
        return DenseCodec(rules)
    if entry["kind"] == "texts":
        return _Spellings(series.read_list(reader, entry["texts"]), rules)
    if not isinstance(rules.game, GraphGame):
        raise UnknownClassError("graph")
    return rules.game


def relies_on_show(codec: Codec) -> bool:
    """Whether its keys mean what `show` says, which the hash of the rules leaves out."""
    return isinstance(codec, _Spellings) and codec.has_own_texts


def _class_name(cls: type) -> str:
    return f"numpy.{np.dtype(cls).name}" if issubclass(cls, np.generic) else cls.__name__


def shape_entry(shape: Shape) -> list[Any]:
    match shape:
        case Number():
            return ["number", _class_name(shape.cls), shape.low, shape.high]
        case Symbols():
            return ["symbols", *map(_symbol_entry, shape.values)]
        case Subset():
            return ["subset", *_constants_entry(shape.members)]
        case Entries():
            flags, values = [shape.optional, shape.in_order], map(shape_entry, shape.values)
            return ["entries", *_constants_entry(shape.keys), *flags, *values]
        case Record(cls=FrozenType(form=form)):
            return ["frozen", _form_entry(form), *map(shape_entry, shape.fields[1:])]
        case Record():
            return ["record", _class_name(shape.cls), *map(shape_entry, shape.fields)]
        case Row():
            return ["row", _class_name(shape.cls), shape.longest, shape_entry(shape.item)]
    assert isinstance(shape, Either)
    return ["either", *map(shape_entry, shape.options)]


def _constants_entry(constants: tuple[Any, ...]) -> list[Any]:
    shape = shape_of_all(constants)
    return [shape_entry(shape), list(map(shape.encode, constants))]


def _form_entry(form: Form) -> list[Any]:
    kind, cls, names, detail = form
    if kind is Kind.SHARED:
        return [kind.value, detail[0]]
    if kind is Kind.ALIAS:
        return [kind.value, *_constants_entry(detail)]
    return [kind.value, cls.__name__, list(names), getattr(detail, "__name__", detail)]


def _symbol_entry(symbol: Any) -> Any:
    if not isinstance(symbol, enum.Enum):
        return symbol
    return [type(symbol).__name__, symbol.value if isinstance(symbol, enum.Flag) else symbol.name]


def entry_shape(entry: list[Any], classes: Mapping[str, type]) -> Shape:
    def named(name: str, fields: int | None = None) -> Any:
        cls = _OWN_CLASSES.get(name) or classes[name]
        if (names := records.field_names(cls)) is not None and len(names) != fields:
            raise UnknownClassError(name)
        return cls

    def symbol(stored: Any) -> Any:
        if not isinstance(stored, list):
            return stored and sys.intern(stored)  # as the rules' own are, which `is` can tell
        cls, member = named(stored[0]), stored[1]
        if isinstance(member, str) and member not in getattr(cls, "__members__", ()):
            raise UnknownClassError(".".join(stored))
        return cls[member] if isinstance(member, str) else cls(member)

    def constants(shape: list[Any], codes: list[int]) -> tuple[Any, ...]:
        return tuple(map(entry_shape(shape, classes).decode, codes))

    def frozen(kind: Kind, *form: Any) -> Any:
        if kind is Kind.SHARED:
            return classes[f"shared {form[0]}"]
        if kind is Kind.ALIAS:
            return frozen_class(Form(kind, detail=constants(*form)))
        cls, names, detail = _OWN_CLASSES.get(form[0]) or classes[form[0]], *form[1:]
        if kind is Kind.ARRAY:
            detail = detail[0], tuple(detail[1])
        elif kind is Kind.DICT and detail:
            detail = named(detail)
        return frozen_class(Form(kind, cls, tuple(names), detail))

    match entry:
        case ["subset", members, codes]:
            return Subset(constants(members, codes))
        case ["entries", keys, codes, optional, in_order, *values]:
            shapes = tuple(entry_shape(value, classes) for value in values)
            return Entries(constants(keys, codes), shapes, optional, in_order)
        case ["frozen", [kind, *form], *fields]:
            cls = frozen(Kind(kind), *form)
            return Record(cls, (Symbols((cls.tag,)), *(entry_shape(f, classes) for f in fields)))
        case ["number", cls, low, high]:
            return Number(named(cls), low, high)
        case ["symbols", *symbols]:
            return Symbols(tuple(map(symbol, symbols)))
        case ["record", cls, *fields]:
            return Record(named(cls, len(fields)), tuple(entry_shape(f, classes) for f in fields))
        case ["row", cls, longest, item]:
            return Row(named(cls), entry_shape(item, classes), longest)
        case ["either", *options]:
            return Either(tuple(entry_shape(option, classes) for option in options))
    raise ValueError(entry)


def spelling(position: Position, rules: Rules) -> str:
    """A text that is the same for equal positions, in every process and every release.

    One that begins with "=" is the game's own, and makes no such promise.
    """

    def spell(part: Any) -> str:
        if isinstance(part, np.generic):
            part = part.item()
        if isinstance(part, int) or (isinstance(part, float) and part.is_integer()):
            return f"{int(part):x}"
        if part is None or isinstance(part, str | float):
            return json.dumps(part)
        if isinstance(part, enum.Enum):
            return f"{type(part).__name__}.{part.name or part.value}"
        if isinstance(part, frozenset):
            return f"{{{','.join(sorted(map(spell, part)))}}}"
        if isinstance(part, bytes):
            return f"<{part.hex()}>"
        if isinstance(part, Frozen):
            return spell_frozen(part)
        cls: type = type(part)
        if cls is not tuple and not (
            records.is_plain(cls) and records.field_names(cls) is not None
        ):
            raise TypeError(part)
        name = "" if isinstance(part, tuple) else type(part).__name__
        return f"{name}({','.join(map(spell, records.fields(part) or ()))})"

    def spell_frozen(part: Frozen) -> str:
        if isinstance(part, OwnEquality):
            if (places := compared_places(part)) is None:
                raise TypeError(part)
            part = type(part)(
                (*part[:2], [v if i in places else None for i, v in enumerate(part[2])])
            )
        return part.text(spell)

    try:
        return spell(position)
    except TypeError:
        shown = rules.show(position)
        text = shown if rules.defines("show") else notation.show(rules.public(position))
        if text := next((text for text in (text, shown) if " at 0x" not in text), ""):
            return f"={text}"
    raise ZermeloError(
        f"The solution cannot be saved: a position of {rules.name} has no stable text form. "
        "Give the game a show()."
    )


class _Spellings:
    """Positions that are known by their text alone, until someone needs them back."""

    words = 1

    def __init__(self, texts: list[str], rules: Rules) -> None:
        self.texts, self._rules = texts, rules
        self._keys = {text: key for key, text in enumerate(texts)}
        self.has_own_texts = any(text.startswith("=") for text in texts)

    def key(self, position: Position) -> int | None:
        text = spelling(position, self._rules)
        if text not in self._keys and (self.has_own_texts or text.startswith("=")):
            # The game's own texts can differ for equal positions, such as Fraction(1) and 1.
            return self._keys_by_position.get(position)
        return self._keys.get(text)

    def position(self, key: int) -> Position:
        if key not in self._positions:
            raise VerificationError(
                f"The stored position {self.texts[key]:.300} cannot be reached by these rules."
            )
        return self._positions[key]

    @cached_property
    def _keys_by_position(self) -> dict[Position, int]:
        return {position: key for key, position in self._positions.items()}

    @cached_property
    def _positions(self) -> dict[int, Position]:
        rules, found = self._rules, {}
        waiting = list(rules.roots())
        while waiting:
            position = rules.arc_to(waiting.pop()).representative
            key = self._keys.get(spelling(position, rules))
            if key is not None and key not in found:
                found[key] = position
                waiting += [successor for _, successor in rules.expand(position).moves]
        return found
