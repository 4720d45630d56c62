"""Caches. A cached function is compiled without its own, if no call could tell.

A dict that the rules fill is read as it was when they were compiled. What they add to it is kept
for one position. If an answer depends on more than its key, `checks/witness.py` finds that out.
"""

from dataclasses import dataclass, replace
from typing import Any

from zermelo.compiler.core import arena, static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import each_variant
from zermelo.compiler.core.values import (
    Cached,
    Const,
    List,
    Stream,
    Tuple,
    Value,
    can_change,
    parts,
)
from zermelo.compiler.operations import laws, lists, sequences


def call_cached(
    c: Context, function: Value, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    for argument in [*arguments, *keywords.values()]:
        laws.demand_key(c, argument)
    result = c.call(function, arguments, **keywords)
    return shared(c, result)


@dataclass(frozen=True, eq=False)
class Cache:
    """What compiled code has in place of a dict that outlives it."""

    old: dict[Any, Any]
    new: dict[Any, Any]

    def __contains__(self, key: Any) -> bool:
        return key in self.new or key in self.old

    def __getitem__(self, key: Any) -> Any:
        return self.new[key] if key in self.new else self.old[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.new[key] = value

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def _refuse(self, *others: Any) -> Any:
        raise NotImplementedError

    __bool__ = __eq__ = _refuse
    __hash__ = None  # type: ignore[assignment]
    __class__ = property(_refuse)


def empty_caches(c: Context) -> None:
    """At the very beginning of the arena, where any native function can find them."""
    if c.facts.caches:
        headers = arena.allocate(c, c.integer(len(c.facts.caches)), c.cell)
        for place in range(len(c.facts.caches)):
            arena.write(c, lists.in_memory(c, Cached(place), Tuple(()), dict), headers, place)


def in_place_of(c: Context, value: Value) -> Value:
    if not isinstance(value, Const) or id(value.obj) not in c.facts.caches:
        return value
    place = list(c.facts.caches).index(id(value.obj))
    static_types.changed_list(c, Cached(place))
    new = arena.read(c, List(Cached(place), dict), arena.beginning(c), place)
    return Tuple((Const(c.facts.caches[id(value.obj)][1]), new), Cache)


def shared(c: Context, result: Value) -> Value:
    """A result that every caller would be given, so that none may change it."""
    if any(isinstance(part, Stream) for part in parts(result)):
        raise c.bail_out("a generator is cached, and would be used up", "Return a tuple")
    return _frozen(c, result, ())


def _frozen(c: Context, value: Value, path: tuple[int, ...]) -> Value:
    """The lists that the function has built are copied, since it has to change those."""

    def plain(value: Value) -> Value:
        if isinstance(value, List):
            site = c.site("frozen", value.site, path)
            contents = sequences.contents(c, replace(value, in_any_order=True))
            value = lists.copy_of(c, site, value, contents, value.cls)
        elif isinstance(value, Tuple):
            items = (_frozen(c, item, (*path, place)) for place, item in enumerate(value.items))
            value = replace(value, items=tuple(items), home=None)
        lists.freeze(c, value)
        return value

    return each_variant(c, [value], plain) if can_change(value) else value
