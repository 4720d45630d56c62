"""`copy` and `deepcopy`."""

import copy
from collections import deque
from dataclasses import replace

import numpy as np

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases
from zermelo.compiler.core.values import NONE, Const, List, Value, class_of
from zermelo.compiler.idioms.aliases import Met, Walk
from zermelo.compiler.operations import instances, laws, lists, sequences
from zermelo.compiler.operations.inheritance import BUILT_IN
from zermelo.compiler.operations.rewrites import primitive
from zermelo.compiler.operations.special import is_users, member, special
from zermelo.model import records
from zermelo.model.frozen.forms import Path

_OWN_WAYS = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")


@primitive(copy.copy)
@by_cases
def shallow_copy(c: Context, value: Value) -> Value:
    if method := special(value, "__copy__"):
        return c.call(method, [value])
    walk, cls = _Shallow(c), class_of(value) or object
    if walk.has_own_ways(cls):
        raise walk.cannot(value)
    is_fixed = records.is_plain(cls) or Walk.is_left_alone(walk, value)
    return value if is_fixed else walk.made_from(value, ())


@primitive(copy.deepcopy)
def deep_copy(c: Context, value: Value) -> Value:
    return _Deep(c).visit(value)


class _Deep(Walk):
    what = "deepcopy() is given"

    def is_left_alone(self, value: Value) -> bool:
        classes = laws.classes_in(self.c, value)
        has_own = any(is_users(member(k, "__deepcopy__")) or self.has_own_ways(k) for k in classes)
        return super().is_left_alone(value) and not has_own

    def plain(self, value: Value, path: Path) -> Value:
        method, cls = special(value, "__deepcopy__"), class_of(value) or object
        if method and records.is_plain(cls):
            return self.c.call(method, [value, Const({})])
        if self.has_own_ways(cls) or not (
            records.is_plain(cls) or not super().is_left_alone(value)
        ):
            raise self.cannot(value)
        return super().plain(value, path)

    def again(self, earlier: Met, path: Path) -> Value:
        return earlier.result or NONE

    def made_from(self, value: Value, path: Path) -> Value:
        c, cls = self.c, class_of(value) or object
        if self.what == _Deep.what and (method := special(value, "__deepcopy__")):
            return c.call(method, [value, c.call(Const(dict), [])])
        if cls is np.ndarray:
            return c.call(Const(np.copy), [value])
        if cls not in BUILT_IN:
            if special(value, "__getattr__") or special(value, "__new__"):
                raise self.cannot(value)
            own = self.attributes(value)
            return instances.new(c, cls, {n: self.visit(v, (*path, n)) for n, v in own.items()})
        if not isinstance(value := self.as_made_here(value), List):
            if cls is not list:
                raise self.cannot(value)
            return sequences.make(c, self.items(value, path), list)
        raw = replace(value, in_any_order=True)
        if issubclass(cls, dict):
            contents = self.pairs(raw, path)
        else:
            contents = self.items(raw, path) if cls in (list, deque) else sequences.contents(c, raw)
        if cls is list and not c.facts.lists[value.site].is_shuffled:
            return sequences.make(c, contents, list)
        return lists.copy_of(c, c.site("copy"), value, contents, cls)

    @staticmethod
    def has_own_ways(cls: type) -> bool:
        return any(is_users(member(cls, name)) for name in _OWN_WAYS)


class _Shallow(_Deep):
    what = "copy() is given"

    def is_left_alone(self, value: Value) -> bool:
        return True
