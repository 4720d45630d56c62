"""Dicts that the rules build. Behind one is a list of (key, value) pairs, searched in order."""

import ast
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from zermelo.compiler.core import static_types
from zermelo.compiler.core.bailouts import ORDER
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.values import NONE, Cached, Const, List, Site, Tuple, Value, children
from zermelo.compiler.idioms.tools import (
    MISSING,
    behind,
    give_up,
    hashed,
    matches,
    may_be_mapping,
    new_empty,
    unordered,
    while_unchanged,
)
from zermelo.compiler.operations import lists, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite
from zermelo.compiler.syntax.walk import compiles, evaluate


@compiles(ast.Dict)
def _display(c: Context, node: ast.Dict) -> Value:
    """One that is constant, and that no pass has seen changed, is a table like any other."""
    if None in node.keys:
        return _with_spread(c, node)
    entries = [
        sequences.make(c, [evaluate(c, key), evaluate(c, value)])
        for key, value in zip(node.keys, node.values)
        if key
    ]
    pairs, site = sequences.make(c, entries), c.site("dict")
    if entries and isinstance(pairs, Const) and site not in c.facts.lists:
        table = fold(c, _constant_dict, [pairs, Const(site)])
        assert isinstance(table, Const)
        c.facts.dict_sites[id(table.obj)] = site
        return table
    return _of_pairs(c, entries)


def _of_pairs(c: Context, pairs: list[Value]) -> Value:
    """With constant keys that all differ, it is a record, which can stay in registers."""
    keys = [children(static_types.opened(pair))[0] for pair in pairs]
    names = {key.obj for key in keys if isinstance(key, Const) and type(key.obj) in (str, int)}
    if pairs and len(names) == len(pairs):
        return lists.in_memory(c, c.site("dict"), Tuple(tuple(pairs)), dict)
    return c.call(Const(_filled), [sequences.make(c, pairs)])


def _with_spread(c: Context, node: ast.Dict) -> Value:
    """As in `{**old, "turn": 1}`."""
    result: Value | None = None
    for key, value in zip(node.keys, node.values):
        given = [evaluate(c, part) for part in (key, value) if part]
        more = (
            sequences.make(c, [sequences.make(c, given)]) if key else c.call(Const(_spread), given)
        )
        if result is None:
            result = c.call(Const(dict), [more])
        else:
            c.call(Const(update), [result, more])
    return result or NONE


def _spread(mapping: Any) -> Any:
    assert isinstance(mapping, dict)
    return mapping


def _constant_dict(pairs: Any, site: Site) -> dict[Any, Any]:
    """The site keeps equal dicts apart, since only one of them may be changed."""
    return dict(pairs)


@primitive(dict)
def dict_(c: Context, pairs: Value | None = None, /, **named: Value) -> Value:
    more = [sequences.make(c, [Const(name), value]) for name, value in named.items()]
    if pairs is None:
        return _of_pairs(c, more)

    def plain(pairs: Value) -> Value:
        if not (isinstance(pairs, List) and issubclass(pairs.cls, dict)):
            return c.call(Const(_filled), [pairs])
        copy = lists.copy_of(c, c.site("dict"), pairs, sequences.contents(c, pairs), dict)
        return replace(copy, factory=None)

    c.call(Const(update), [result := cases(c, [pairs], plain), sequences.make(c, more)])
    return result


def _filled(pairs: Any) -> Any:
    result = new_empty(dict)
    update(result, pairs)
    return result


@rewrite((dict, "copy"))
def copy(mapping: Any) -> Any:
    if type(mapping) is not dict:
        give_up("copy() is compiled only for a plain dict", "Write dict(...) instead")
    return dict(mapping)


@rewrite(Counter)
def counter(items: Any = ()) -> Any:
    if may_be_mapping(items):
        give_up("Counter() of a dict is not compiled", "Write dict(...) instead")
    counts = new_empty(Counter)
    for item in items:
        counts[item] += 1
    return counts


@primitive(defaultdict)
def default_dict(c: Context, factory: Value) -> Value:
    if not isinstance(factory, Const):
        raise c.bail_out("defaultdict() is given a lambda", "Use a dict, with setdefault()")
    return replace(lists.in_memory(c, c.site("dict"), Tuple(()), defaultdict), factory=factory)


@emits
def default_of(c: Context, mapping: Value) -> Value:
    if not isinstance(mapping, List) or mapping.factory is None:
        raise c.bail_out("a key is missing from a defaultdict", "Use .get(key, default)")
    return c.call(mapping.factory, [])


@rewrite(dict.fromkeys)
def from_keys(keys: Any, value: Any = None) -> Any:
    return dict((key, value) for key in keys)  # noqa: C402


@rewrite((dict, "update"))
def update(mapping: Any, pairs: Any) -> None:
    if isinstance(mapping, Counter):
        give_up("a Counter's update() is not compiled", "Add to each count in a loop")
    if may_be_mapping(pairs) and not isinstance(pairs, dict):
        give_up("a dict is given a mapping of another class", "Give it the items()")
    for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
        mapping[key] = value


def place_of(mapping: Any, key: Any) -> int:
    """The place of the key's pair, or -1."""
    hashed(key)
    for place, pair in enumerate(unordered(behind(mapping))):
        if matches(pair[0], key):
            return place
    return -1


@primitive((dict, operator.setitem))
def set_item(c: Context, mapping: Value, key: Value, value: Value) -> None:
    """In a loop over a set, new keys may come in any order, but no value may be replaced."""
    items = lists.changeable(c, mapping)
    is_older = any(not loop.has_made(c.facts.lists[items.site]) for loop in c.unordered)
    is_filled = (
        is_older and lists.fixed_length(c, items) is None and not isinstance(items.site, Cached)
    )
    with lists.using(c, items, "append") if is_filled else nullcontext():
        c.call(Const(_set_item), [items, key, value, Const(not is_filled)])


def _set_item(mapping: Any, key: Any, value: Any, may_replace: bool) -> None:
    pairs, place = unordered(behind(mapping)), place_of(mapping, key)
    if place < 0:
        pairs.append((key, value))
    elif not may_replace:
        give_up(*ORDER)
    else:
        pairs[place] = pairs[place][0], value


@rewrite((dict, "setdefault"))
def setdefault(mapping: Any, key: Any, default: Any = None) -> Any:
    if key not in mapping:
        mapping[key] = default
    return mapping[key]


@rewrite((dict, "pop"), (dict, operator.delitem))
def pop(mapping: Any, key: Any, default: Any = MISSING) -> Any:
    if (place := place_of(mapping, key)) >= 0:
        return unordered(behind(mapping)).pop(place)[1]
    if default is MISSING:
        raise KeyError
    return default


@rewrite((dict, operator.or_))
def merged(a: Any, b: Any) -> Any:
    result = copy(a)
    update(result, _spread(b))
    return result


@rewrite((dict, operator.eq))
def are_equal(a: Any, b: Any) -> bool:
    if type(a) is not dict or type(b) is not dict:
        give_up("== is compiled only for plain dicts", "Put dict(...) round each")
    return len(a) == len(b) and all(key in b and matches(own, b[key]) for key, own in a.items())


@rewrite((dict, operator.ne))
def differ(a: Any, b: Any) -> bool:
    return not are_equal(a, b)


@rewrite((dict, "__iter__"))
def keys(mapping: Any) -> Iterator[Any]:
    for key, _ in items(mapping):
        yield key


def values(mapping: Any) -> Iterator[Any]:
    for _, value in items(mapping):
        yield value


def items(mapping: Any) -> Iterator[Any]:
    yield from while_unchanged(mapping, behind(mapping))
