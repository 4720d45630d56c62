"""Lists that change.

A list starts out as a Tuple or a Vec, which costs nothing. Once a pass sees it changed, the next
makes every list from that site in the arena, behind a header: length, capacity, items.
That of a dict or a deque also counts its removals, from whatever number was there.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from zermelo.compiler.core import arena, static_types
from zermelo.compiler.core.context import Context, Items, ListFacts
from zermelo.compiler.core.flow import branch
from zermelo.compiler.core.ir import POINTER
from zermelo.compiler.core.values import (
    Int,
    List,
    Scalar,
    Site,
    Tuple,
    Value,
    Vec,
    constants_of,
    is_data,
    parts,
)

_LENGTH, _CAPACITY, _DATA, _REMOVALS = range(4)
_PER_REMOVAL = 1 << 32  # more than any length, so that a stamp holds both
_SPARE = 16
_MOST_KNOWN = 64
KEEPS_CODE = (
    "it keeps a function or a generator in a sequence that changes",
    "Keep numbers there, and choose with `if`",
)


def new_list(c: Context, items: Tuple | Vec) -> Value:
    site = c.site("list")
    if site in c.facts.lists:
        return in_memory(c, site, items)
    return replace(items, cls=list, sites=frozenset([site]))


def in_memory(c: Context, site: Site, items: Tuple | Vec, cls: type = list) -> List:
    c.lists_made.append(facts := static_types.changed_list(c, site))
    facts.counts_removals |= cls not in (list, set, frozenset)
    _learn_length(c, facts, len(items.items) if isinstance(items, Tuple) else None)
    _learn_element(c, facts, static_types.element_of(c, items))
    if not (isinstance(items, Tuple) and _is_board(facts)):
        return List(site, cls, _allocate(c, facts, items))
    header = _allocate(c, facts, items) if facts.needs_memory else POINTER(0)
    c.variables[Items(header, facts)] = _as_ints(c, items)
    return List(site, cls, header)


def known_items(c: Context, items: List) -> Tuple | None:
    """A board is often copied to a list, changed a little, and made a tuple again. So its items
    are followed in registers too, until a loop, a recursive call or an alias may change them.
    """
    row = c.variables.get(Items(items.ir, facts := c.facts.lists[items.site]))
    return row if isinstance(row, Tuple) and _is_board(facts) else None


def header_of(c: Context, items: List) -> Scalar:
    facts = c.facts.lists[items.site]
    c.facts.learnt |= _is_board(facts) and not facts.needs_memory
    facts.needs_memory = True
    return items.ir


def changeable(c: Context, value: Value) -> List:
    """The list that is about to be changed."""
    if isinstance(value, List):
        return value
    if not isinstance(value, Tuple | Vec) or value.cls is not list:
        for constant in constants_of(value):
            if id(constant) in c.facts.dict_sites:
                static_types.changed_list(c, c.facts.dict_sites[id(constant)])
        raise c.bail_out(
            "it changes an object that was made outside the method",
            "Change only a copy, and leave out any cache: compiled rules need none",
        )
    for site in value.sites:
        static_types.changed_list(c, site)
    # This pass is lost, but going on with a stand-in lets it learn more.
    c.facts.learnt = True
    stand_in = in_memory(c, next(iter(value.sites)), value)
    c.variables = {k: stand_in if v is value else v for k, v in c.variables.items()}
    return stand_in


def freeze(c: Context, value: Value) -> None:
    """From now on, bail out at a change to any list that is in the value."""
    for part in parts_within(c, value):
        sites = {part.site} if isinstance(part, List) else set(getattr(part, "sites", ()))
        c.facts.learnt |= not sites <= c.facts.frozen
        c.facts.frozen |= sites


def is_frozen(c: Context, items: List) -> bool:
    return any(c.facts.lists.get(site) is c.facts.lists[items.site] for site in c.facts.frozen)


def parts_within(c: Context, value: Value, *outer: Site) -> Iterator[Value]:
    """The value and everything inside it, even in lists that change."""
    for part in parts(value):
        yield part
        if isinstance(part, List) and part.site not in outer:
            element = c.facts.lists[part.site].element
            yield from parts_within(c, element, part.site, *outer) if element else ()


def stamp(c: Context, items: List) -> Scalar:
    """A number that changes with the length, and whenever a dict or a deque loses an item."""
    if not c.facts.lists[items.site].counts_removals:
        return length(c, items)
    return c.b.add(length(c, items), _field(c, items, _REMOVALS))


def fixed_length(c: Context, items: List) -> int | None:
    lengths = c.facts.lists[items.site].lengths
    return next(iter(lengths)) if len(lengths) == 1 else None


def length(c: Context, items: List) -> Scalar:
    c.lists_read.append(c.facts.lists[items.site])  # whatever reads a list asks this first
    fixed = fixed_length(c, items)
    return _field(c, items, _LENGTH) if fixed is None else c.integer(fixed)


def view(c: Context, items: List) -> Vec:
    """The items as they are now, not copied."""
    data = c.b.load(POINTER, c.address(header_of(c, items), _DATA, c.cell))
    return Vec(c.facts.lists[items.site].element, data=data, length=length(c, items))


def put(c: Context, items: List, index: Scalar, value: Value) -> None:
    facts = _changing(c, items)
    element = _learn_element(c, facts, value)
    value, row = static_types.convert(c, value, element), known_items(c, items)
    if facts.needs_memory or not row:
        arena.write(c, value, view(c, items).data, index)
    c.forget_items(facts)
    if row:
        c.variables[Items(items.ir, facts)] = Tuple(
            tuple(static_types.replaced(c, row.items, index, value))
        )


def append(c: Context, items: List, value: Value) -> None:
    facts = c.facts.lists[items.site]
    _learn_length(c, facts, None)
    size, count = arena.size_of(c, _learn_element(c, facts, value)), length(c, items)

    def grow() -> None:
        capacity = c.b.add(c.b.add(count, count), c.integer(_SPARE))
        data = arena.allocate(c, capacity, size)
        arena.copy(c, data, view(c, items).data, count, size)
        c.b.store(capacity, c.address(items.ir, _CAPACITY, c.cell))
        c.b.store(data, c.address(items.ir, _DATA, c.cell))

    branch(c, c.b.icmp_signed("==", count, _field(c, items, _CAPACITY)), grow)
    put(c, items, count, value)
    c.b.store(c.b.add(count, c.integer(1)), items.ir)


def shorten(c: Context, items: List, count: Scalar) -> None:
    facts = _changing(c, items)
    _learn_length(c, facts, None)
    if facts.counts_removals:
        removals = c.b.add(_field(c, items, _REMOVALS), c.integer(_PER_REMOVAL))
        c.b.store(removals, c.address(items.ir, _REMOVALS, c.cell))
    c.require(c.b.icmp_unsigned("<=", count, length(c, items)), "a list is empty")
    c.b.store(count, items.ir)


def drop_first(c: Context, items: List) -> None:
    shorten(c, items, c.b.sub(_field(c, items, _LENGTH), c.integer(1)))
    rest = view(c, items)
    data = c.address(rest.data, 1, arena.size_of(c, rest.element))
    capacity = c.b.sub(_field(c, items, _CAPACITY), c.integer(1))
    c.b.store(data, c.address(items.ir, _DATA, c.cell))
    c.b.store(capacity, c.address(items.ir, _CAPACITY, c.cell))


def _changing(c: Context, items: List) -> ListFacts:
    if is_frozen(c, items):
        raise c.bail_out(
            "it changes a result that is cached", "Change only a copy, or cache a tuple"
        )
    c.lists_changed.append(facts := c.facts.lists[items.site])
    return facts


def _allocate(c: Context, facts: ListFacts, items: Tuple | Vec) -> Scalar:
    length = c.integer(len(items.items)) if isinstance(items, Tuple) else items.length
    capacity = c.b.add(length, c.integer(_SPARE)) if None in facts.lengths else length
    header = arena.allocate(c, c.integer(_REMOVALS + facts.counts_removals), c.cell)
    data = arena.allocate(c, capacity, arena.size_of(c, facts.element))
    static_types.write_items(c, items, facts.element, data)
    for field, scalar in ((_LENGTH, length), (_CAPACITY, capacity), (_DATA, data)):
        c.b.store(scalar, c.address(header, field, c.cell))
    return header


def _is_board(facts: ListFacts) -> bool:
    """Whether these lists are of one short length, and hold only ints."""
    is_short = all(length and length <= _MOST_KNOWN for length in facts.lengths)
    return len(facts.lengths) == 1 and is_short and facts.element == Int()


def _as_ints(c: Context, row: Tuple) -> Tuple:
    """The very same items if it can be, since they may be on the stack already."""
    if all(isinstance(item, Int) for item in row.items):
        return Tuple(row.items, home=row.home)
    return Tuple(tuple(static_types.convert(c, item, Int()) for item in row.items))


def _field(c: Context, items: List, field: int) -> Scalar:
    return c.b.load(c.int_type, c.address(items.ir, field, c.cell))


def _learn_length(c: Context, facts: ListFacts, count: int | None) -> None:
    c.facts.learnt |= count not in facts.lengths
    facts.lengths.add(count)


def _learn_element(c: Context, facts: ListFacts, value: Value | None) -> Any:
    if value is not None and not is_data(value):
        raise c.bail_out(*KEEPS_CODE)
    facts.element = static_types.widened(c, facts.element, value)
    return facts.element
