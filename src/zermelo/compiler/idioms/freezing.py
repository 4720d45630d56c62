"""`thaw` and `Freezer.freeze`, for positions that can change. See `model/frozen`."""

from collections import Counter, defaultdict, deque
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from zermelo.compiler.core import static_types
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import branch, cases, switch
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    NONE,
    UNBOUND,
    Const,
    List,
    Pick,
    Tuple,
    Union,
    Value,
    Vec,
    children,
    class_of,
    constants_of,
)
from zermelo.compiler.idioms.aliases import Met, Walk
from zermelo.compiler.idioms.arrays import cells
from zermelo.compiler.operations import instances, iteration, laws, lists, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.rewrites import primitive
from zermelo.model import records
from zermelo.model.frozen import forms, freezer
from zermelo.model.frozen.forms import Form, Frozen, Kind, Path, Shuffled, frozen_class
from zermelo.model.text import with_article

_CONTAINERS = (list, deque, set, dict, defaultdict, Counter, np.ndarray)
_NOTHING = Const(())


@primitive(forms.thaw)
def thaw(c: Context, value: Value) -> Value:
    return _Thawing(c).visit(value, ())


@primitive(freezer.Freezer.freeze)
def freeze(c: Context, owner: Const, value: Value) -> Value:
    return _Freezing(c, owner.obj).visit(value)


class _Thawing:
    def __init__(self, c: Context) -> None:
        self._c = c
        self._made: dict[Path, Value] = {}

    def visit(self, value: Value, path: Path) -> Value:
        c, before = self._c, dict(self._made)
        if not any(issubclass(cls, Frozen) for cls in laws.classes_in(c, value)):
            return value

        def one(value: Value) -> Value:
            self._made = dict(before)  # what another branch has made is not there
            with c.apart((path, class_of(value))):
                return self._plain(value, path)

        if isinstance(value, Pick):
            result = switch(c, value.ir, [partial(one, Const(x)) for x in constants_of(value)])
        else:
            result = cases(c, [value], one)
        self._made = (before if isinstance(value, Pick | Union) else self._made) | {path: result}
        return result

    def _plain(self, value: Value, path: Path) -> Value:
        c, cls = self._c, class_of(value) or object
        if isinstance(value, Const) and (fields := records.fields(value.obj)) is not None:
            value = Tuple(tuple(map(Const, fields)), cls)
        if not isinstance(value, Tuple | Vec):
            return value
        if not issubclass(cls, Frozen):
            return sequences.make(c, self._each(value, path), cls)
        return cases(c, children(value)[1:], partial(self._frozen, cls.form, path))

    def _frozen(self, form: Form, path: Path, items: Value, attributes: Value) -> Value:
        c, (kind, cls, names, detail) = self._c, form
        if kind is Kind.SHARED:
            return Const(detail[1])
        if kind is Kind.ALIAS:
            if found := self._made.get(path[: len(path) - detail[0]] + detail[1:]):
                return found
            reason = "a part of a position points to one that holds it"
            raise c.bail_out(reason, "Pass that one to its methods instead")
        if kind is Kind.OBJECT and instances.is_ordinary(cls):
            parts = zip(names, iteration.unpack(c, attributes, len(names)))
            return instances.new(c, cls, {name: self.visit(v, (*path, name)) for name, v in parts})
        has_objects = kind is Kind.SET and class_of(items) is not frozenset
        if cls not in _CONTAINERS or has_objects or (cls is deque and detail):
            what = "a set of objects" if has_objects else with_article(cls.__name__)
            advice = "Keep to plain lists, dicts and objects, and to sets of numbers or tuples"
            raise c.bail_out(f"a position holds {what}, which is not compiled", advice)
        if kind is Kind.SET:
            return c.call(Const(set), [items])
        row = sequences.contents(c, items)
        if kind is Kind.DICT:
            return self._dict(form, row, path)
        if kind is Kind.ARRAY:
            like = np.empty(detail[1], detail[0])
            return cells.new(c, [cells.cast(c, x, like.dtype) for x in children(row)], like)
        return c.call(Const(cls), [self._each(row, path)])

    def _each(self, row: Tuple | Vec, path: Path) -> Tuple | Vec:
        c, plain = self._c, replace(row, cls=tuple)
        if not any(issubclass(cls, Frozen) for cls in laws.classes_in(c, plain)):
            return plain
        if isinstance(row, Tuple):
            found = (self.visit(item, (*path, place)) for place, item in enumerate(row.items))
            return Tuple(tuple(found), home=c.b.block)
        items, before = lists.in_memory(c, c.site("items"), Tuple(())), self._made
        iteration.iterate(c, plain, lambda x: lists.append(c, items, self.visit(x, (*path, None))))
        self._made = before
        return lists.view(c, items)

    def _dict(self, form: Form, pairs: Tuple | Vec, path: Path) -> Value:
        c = self._c

        def thawed(pair: Value) -> Value:
            key, item = iteration.unpack(c, pair, 2)
            if any(issubclass(cls, Frozen) for cls in laws.classes_in(c, key)):
                raise c.bail_out("a dict in a position has objects as keys", "Use tuples")
            return Tuple(
                (key, self.visit(item, (*path, key.obj if isinstance(key, Const) else None)))
            )

        def add(pair: Value) -> None:
            before = self._made
            if pair != NONE:
                lists.append(c, mapping, thawed(pair))
            self._made = before

        is_whole = isinstance(pairs, Tuple) and all(class_of(one) is tuple for one in pairs.items)
        row = Tuple(tuple(map(thawed, children(pairs))) if is_whole else ())
        mapping = lists.in_memory(c, c.site("dict"), row, form.cls)
        if not is_whole:
            iteration.iterate(c, replace(pairs, cls=tuple), lambda x: cases(c, [x], add))
        if pairs.cls is Shuffled:
            lists.shuffle(c, c.facts.lists[mapping.site])
        return replace(mapping, factory=form.detail and Const(form.detail))


class _Freezing(Walk):
    what = "a position holds"

    def __init__(self, c: Context, owner: freezer.Freezer) -> None:
        super().__init__(c)
        self._freezer = owner

    def is_left_alone(self, value: Value) -> bool:
        inside = list(lists.parts_within(self.c, value))
        if any(id(one) in self._freezer.shared for part in inside for one in constants_of(part)):
            return False
        is_set = isinstance(value, List) and value.cls is frozenset
        return is_set or super().is_left_alone(value)

    def plain(self, value: Value, path: Path) -> Value:
        if isinstance(value, Const) and id(value.obj) in self._freezer.shared:
            return fold(self.c, self._freezer.freeze, [value]) or value
        return super().plain(value, path)

    def counts_as_same(self, value: Value, path: Path, earlier: Met) -> bool:
        return freezer.is_alias(class_of(value) or object, path, earlier.path)

    def again(self, earlier: Met, path: Path) -> Value:
        if None in path:
            raise self.cannot(earlier.value)
        return self._frozen(Form(Kind.ALIAS, detail=freezer.route(path, earlier.path)))

    def made_from(self, value: Value, path: Path) -> Value:
        c, cls = self.c, class_of(value) or object
        if cls is np.ndarray:
            array = cells.as_array(c, value)
            found = [cells.as_python(c, cell) for cell in cells.read(c, array)]
            detail = array.dtype.str, array.shape
            return self._frozen(Form(Kind.ARRAY, cls, (), detail), Tuple(tuple(found)))
        if cls not in _CONTAINERS:
            return self._instance(value, path)
        if cls is set:
            return self._frozen(Form(Kind.SET, set), c.call(Const(frozenset), [value]))
        value = self.as_made_here(value)
        if not issubclass(cls, dict):
            return self._frozen(Form(Kind.SEQUENCE, cls), self.items(value, path))
        if not isinstance(value, List):
            raise self.cannot(value)
        order = tuple if iteration.is_ordered(c, value) else Shuffled
        form = Form(Kind.DICT, cls, (), value.factory and value.factory.obj)
        return self._frozen(form, replace(self.pairs(value, path), cls=order))

    def _instance(self, value: Value, path: Path) -> Value:
        """Which attributes are set decides its form. Only those that have been met are tried."""
        c, cls = self.c, class_of(value) or object
        own = {
            name: part
            for name, part in self.attributes(value).items()
            if part != UNBOUND and not isinstance(getattr(cls, name, None), cached_property)
        }
        if freezer.is_value(cls) and cls in laws.classes_in(c, Tuple(tuple(own.values()))):
            raise self.cannot(value)
        known = [names for names in forms.names_met(cls) if set(names) <= own.keys()]

        def with_names(names: tuple[str, ...]) -> Value:
            found = [self.visit(static_types.bound(c, own[n]), (*path, n)) for n in names]
            return self._frozen(Form(Kind.OBJECT, cls, names), _NOTHING, Tuple(tuple(found)))

        def first_of(options: list[tuple[str, ...]]) -> Value:
            flags = {name: static_types.is_bound(c, part) for name, part in own.items()}
            tests = (flag if n in options[0] else c.b.not_(flag) for n, flag in flags.items())
            is_it = reduce(c.b.and_, tests, I1(1))
            if len(options) == 1 or is_it.known:
                c.require(is_it, "a position does not fit the key", Cause.LAYOUT)
                return with_names(options[0])
            if is_it.known == 0:
                return first_of(options[1:])
            with self.perhaps():
                return branch(
                    c, is_it, partial(with_names, options[0]), partial(first_of, options[1:])
                )

        return first_of(known or [tuple(own)])

    def _frozen(self, form: Form, items: Value = _NOTHING, attributes: Value = _NOTHING) -> Value:
        cls: Any = frozen_class(form)
        return Tuple((Const(cls.tag), items, attributes), cls)
