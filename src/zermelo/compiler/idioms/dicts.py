"""Dicts that the rules build. Behind one is a list of (key, value) pairs, searched in order."""

import ast
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import Const, List, Site, Tuple, Value
from zermelo.compiler.idioms.tools import (
    MISSING,
    behind,
    give_up,
    hashed,
    matches,
    may_be_mapping,
    new_empty,
    while_unchanged,
)
from zermelo.compiler.operations import lists, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite
from zermelo.compiler.syntax.walk import compiles, evaluate


@compiles(ast.Dict)
def _display(c: Context, node: ast.Dict) -> Value:
    """One that is constant, and that no pass has seen changed, is a table like any other."""
    entries = []
    for key, value in zip(node.keys, node.values):
        if key is None:
            raise c.bail_out("** in a dict is not compiled", "Copy the dict, and set each key")
        entries.append(sequences.make(c, [evaluate(c, key), evaluate(c, value)]))
    pairs, site = sequences.make(c, entries), c.site("dict")
    if entries and isinstance(pairs, Const) and site not in c.facts.lists:
        table = fold(c, _constant_dict, [pairs, Const(site)])
        assert isinstance(table, Const)
        c.facts.dict_sites[id(table.obj)] = site
        return table
    return c.call(Const(dict), [pairs])


def _constant_dict(pairs: Any, site: Site) -> dict[Any, Any]:
    """The site keeps equal dicts apart, since only one of them may be changed."""
    return dict(pairs)


@rewrite(dict)
def dict_(pairs: Any = ()) -> Any:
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
    return dict_((key, value) for key in keys)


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
    for place, pair in enumerate(behind(mapping)):
        if matches(pair[0], key):
            return place
    return -1


@rewrite((dict, operator.setitem))
def set_item(mapping: Any, key: Any, value: Any) -> None:
    pairs, place = behind(mapping), place_of(mapping, key)
    if place < 0:
        pairs.append((key, value))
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
        return behind(mapping).pop(place)[1]
    assert default is not MISSING
    return default


@rewrite((dict, "__iter__"))
def keys(mapping: Any) -> Iterator[Any]:
    for key, _ in items(mapping):
        yield key


def values(mapping: Any) -> Iterator[Any]:
    for _, value in items(mapping):
        yield value


def items(mapping: Any) -> Iterator[Any]:
    yield from while_unchanged(mapping, behind(mapping))
