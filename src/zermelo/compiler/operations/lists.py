"""Lists that change.

A list starts out as a Tuple or a Vec, which costs nothing. Once a pass sees it changed, the next
makes every list from that site in the arena, behind a header: length, capacity, items.
That of a dict or a deque also counts its removals, from whatever number was there.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from zermelo.compiler.core import arena, static_types
from zermelo.compiler.core.bailouts import ORDER
from zermelo.compiler.core.context import Context, Items, ListFacts
from zermelo.compiler.core.flow import branch
from zermelo.compiler.core.ir import POINTER
from zermelo.compiler.core.values import (
    Bool,
    Const,
    Float,
    Int,
    List,
    Pick,
    Scalar,
    Site,
    Tuple,
    Value,
    Vec,
    constants_of,
    is_data,
    parts,
    scalars,
)

_LENGTH, _CAPACITY, _DATA, _REMOVALS = range(4)
_PER_REMOVAL = 1 << 32  # more than any length, so that a stamp holds both
_SPARE = 16
_MOST_KNOWN = 64
_SCALARS = Int | Bool | Float | Pick
CHANGES_OUTER = (
    "it changes an object that was made outside the method",
    "Change only a copy. For a cache, use a plain dict or functools.cache",
)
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
    c.lists_made.append(site)
    facts = static_types.changed_list(c, site)
    facts.counts_removals |= issubclass(cls, dict | deque)
    _learn_length(c, facts, len(items.items) if isinstance(items, Tuple) else None)
    learn_element(c, facts, static_types.element_of(c, items))
    if not (isinstance(items, Tuple) and _is_board(facts)):
        return List(site, cls, _allocate(c, facts, items))
    header = _allocate(c, facts, items) if facts.needs_memory else POINTER(0)
    c.variables[Items(header, facts)] = _as_row(c, items, facts)
    return List(site, cls, header)


def known_items(c: Context, items: List) -> Tuple | None:
    """A board is often copied to a list, changed a little, and made a tuple again. So its items
    are followed in registers too, until a loop, a recursive call or an alias changes them.
    """
    row = c.variables.get(Items(items.ir, facts := c.facts.lists[items.site]))
    if not (isinstance(row, Tuple) and _is_board(facts)):
        return None
    note(c, items, "items")
    return row


def copy_of(c: Context, site: Site, items: List, contents: Tuple | Vec, cls: type) -> List:
    """A new one that is kept in the same way, with these contents."""
    old, new = c.facts.lists[items.site], static_types.changed_list(c, site)
    if old.is_listed != new.is_listed or len({old.member, new.member} - {None}) > 1:
        old.make_listed()
        new.make_listed()
        c.facts.learnt = True
    elif old.member and not new.member:
        new.member, c.facts.learnt = old.member, True
    if old.is_shuffled:
        shuffle(c, new)
    return replace(in_memory(c, site, contents, cls), factory=items.factory)


def shuffle(c: Context, facts: ListFacts) -> None:
    c.facts.learnt |= not facts.is_shuffled
    facts.is_shuffled = True
    _learn_length(c, facts, None)  # so that no item is followed in a register


def note(c: Context, items: List, use: str) -> None:
    """Tell each loop over a set what its round is doing."""
    for loop in c.unordered:
        loop.note(items, use)


@contextmanager
def using(c: Context, items: List, use: str) -> Iterator[None]:
    """Around one operation whose steps are not to be noted on their own."""
    note(c, items, use)
    with ExitStack() as stack:
        for loop in c.unordered:
            stack.enter_context(loop.overlooking(items))
        yield


@contextmanager
def writing(c: Context, items: List, address: Scalar, cells: Scalar) -> Iterator[None]:
    with ExitStack() as stack:
        for loop in c.unordered:
            stack.enter_context(loop.writing(items, address, cells))
        yield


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
            elif (
                type(constant) is dict
                and isinstance(value, Const)
                and id(constant) not in c.facts.caches
            ):
                c.facts.caches[id(constant)], c.facts.learnt = (constant, dict(constant)), True
        raise c.bail_out(*CHANGES_OUTER)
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
    if not c.facts.lists[items.site].counts_removals or fixed_length(c, items) is not None:
        return length(c, items)
    return c.b.add(length(c, items), _field(c, items, _REMOVALS))


def fixed_length(c: Context, items: List) -> int | None:
    lengths = c.facts.lists[items.site].lengths
    return next(iter(lengths)) if len(lengths) == 1 else None


def length(c: Context, items: List) -> Scalar:
    if (fixed := fixed_length(c, items)) is not None:
        return c.integer(fixed)
    note(c, items, "length")
    return _field(c, items, _LENGTH)


def view(c: Context, items: List) -> Vec:
    """The items as they are now, not copied."""
    data = c.b.load(POINTER, c.address(header_of(c, items), _DATA, c.cell))
    facts, count = c.facts.lists[items.site], length(c, items)
    if facts.is_shuffled and items.cls in (list, deque) and not items.in_any_order:
        c.require(c.b.icmp_signed("<=", count, c.integer(1)), *ORDER)
    note(c, items, "items")
    return Vec(facts.element, data=data, length=count)


def put(c: Context, items: List, index: Scalar, value: Value) -> None:
    facts = changing(c, items)
    element = learn_element(c, facts, value)
    with using(c, items, "put"):
        row, stored = known_items(c, items), static_types.convert(c, value, element)
        if row and index.known is None and not isinstance(element, _SCALARS):
            row = None
        if facts.needs_memory or not row:
            address = c.address(view(c, items).data, index, arena.size_of(c, element))
            with writing(c, items, address, c.integer(len(scalars(stored)))):
                arena.write(c, stored, address)
        if row is None:
            c.forget_items(facts)
        elif isinstance(element, _SCALARS):
            remember(c, items, static_types.replaced(c, row.items, index, stored))
        else:
            remember(c, items, [*row.items[: index.known], value, *row.items[index.known + 1 :]])


def remember(c: Context, items: List, row: Sequence[Value]) -> None:
    """For a list whose items are known. No other that is known can be the same list."""
    c.variables[Items(items.ir, c.facts.lists[items.site])] = Tuple(tuple(row))


def append(c: Context, items: List, value: Value) -> None:
    facts = changing(c, items)
    _learn_length(c, facts, None)
    element, items = learn_element(c, facts, value), replace(items, in_any_order=True)
    with using(c, items, "append"):
        size, count = arena.size_of(c, element), length(c, items)

        def grow() -> None:
            capacity = c.b.add(c.b.add(count, count), c.integer(_SPARE))
            data = arena.allocate(c, capacity, size)
            arena.copy(c, data, view(c, items).data, count, size)
            c.b.store(capacity, c.address(items.ir, _CAPACITY, c.cell))
            c.b.store(data, c.address(items.ir, _DATA, c.cell))

        branch(c, c.b.icmp_signed("==", count, _field(c, items, _CAPACITY)), grow)
        arena.write(c, static_types.convert(c, value, element), view(c, items).data, count)
        with writing(c, items, items.ir, c.integer(1)):
            c.b.store(c.b.add(count, c.integer(1)), items.ir)


def shorten(c: Context, items: List, count: Scalar) -> None:
    facts = changing(c, items)
    _learn_length(c, facts, None)
    with using(c, items, "shorten"):
        if facts.counts_removals:
            removals = c.b.add(_field(c, items, _REMOVALS), c.integer(_PER_REMOVAL))
            c.b.store(removals, c.address(items.ir, _REMOVALS, c.cell))
        old, size = view(c, replace(items, in_any_order=True)), arena.size_of(c, facts.element)
        c.require(c.b.icmp_unsigned("<=", count, old.length), "a list is empty")
        dropped = c.b.mul(c.b.sub(old.length, count), c.integer(size // c.cell))
        rest = c.address(old.data, count, size)
        with writing(c, items, rest, dropped), writing(c, items, items.ir, c.integer(1)):
            c.b.store(count, items.ir)


def drop_first(c: Context, items: List) -> None:
    shorten(c, items, c.b.sub(_field(c, items, _LENGTH), c.integer(1)))
    rest = view(c, items)
    data = c.address(rest.data, 1, arena.size_of(c, rest.element))
    capacity = c.b.sub(_field(c, items, _CAPACITY), c.integer(1))
    with writing(c, items, c.address(items.ir, _DATA, c.cell), c.integer(1)):
        c.b.store(data, c.address(items.ir, _DATA, c.cell))
    c.b.store(capacity, c.address(items.ir, _CAPACITY, c.cell))


def changing(c: Context, items: List) -> ListFacts:
    if is_frozen(c, items):
        raise c.bail_out(
            "it changes a result that is cached", "Change only a copy, or cache a tuple"
        )
    facts = c.facts.lists[items.site]
    if c.function.depth is not None and not facts.changes_in_recursion:
        facts.changes_in_recursion = c.facts.learnt = True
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
    """Whether these lists are of one short length."""
    is_short = all(length and length <= _MOST_KNOWN for length in facts.lengths)
    return len(facts.lengths) == 1 and is_short and facts.element is not None


def _as_row(c: Context, row: Tuple, facts: ListFacts) -> Tuple:
    """The very same items if it can be, since they may be on the stack already."""
    if not isinstance(element := facts.element, _SCALARS) or all(x == element for x in row.items):
        return Tuple(row.items, home=row.home)
    return Tuple(tuple(static_types.convert(c, item, element) for item in row.items))


def _field(c: Context, items: List, field: int) -> Scalar:
    return c.b.load(c.int_type, c.address(header_of(c, items), field, c.cell))


def _learn_length(c: Context, facts: ListFacts, count: int | None) -> None:
    c.facts.learnt |= count not in facts.lengths
    facts.lengths.add(count)


def learn_element(c: Context, facts: ListFacts, value: Value | None) -> Any:
    if value is not None and not is_data(value):
        raise c.bail_out(*KEEPS_CODE)
    facts.element = static_types.widened(c, facts.element, value)
    return facts.element
