"""Where two values meet, find a type that holds both, and convert each to it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from zermelo.compiler.core import arena, tables
from zermelo.compiler.core.context import Context, ListFacts
from zermelo.compiler.core.ir import F64, I1
from zermelo.compiler.core.origins import Replacement
from zermelo.compiler.core.values import (
    UNBOUND,
    Active,
    Array,
    Bool,
    Const,
    Float,
    Int,
    List,
    Opaque,
    Options,
    Pick,
    Scalar,
    Site,
    Tuple,
    Union,
    Value,
    Vec,
    children,
    identity,
    rebuild,
    scalar_of,
    scalars,
)

_DEEPEST = 8
NESTS_DEEPER = "tuples nest ever deeper", "Keep a flat list, and each list to one kind of item"
# The type that holds anything, by forgetting it.
FORGOTTEN = Opaque(
    "a function or a generator is kept from one round of a loop to the next",
    "Make it and use it in the same round",
)


def join(c: Context, a: Value | None, b: Value | None) -> Any:
    """A type that holds both. None is the type of no value at all."""
    if a is FORGOTTEN or b is FORGOTTEN:
        return FORGOTTEN
    if a is None or b is None or a is b or a == b:
        return a or b
    variants: list[Value] = []
    for new in (*_variants(a), *_variants(b)):
        for place, old in enumerate(variants):
            if _family(old) == _family(new):
                variants[place] = old if old == new else _join_alike(c, old, new)
                break
        else:
            variants.append(new)
    return variants[0] if len(variants) == 1 else Union(tuple(variants))


def join_all(c: Context, values: Iterable[Value | None]) -> Any:
    static_type = None
    for value in values:
        static_type = join(c, static_type, value)
    return static_type


def widened(c: Context, known: Value | None, value: Value | None) -> Any:
    """A fact's type once it holds this value too. It must not grow for ever."""
    static_type = join(c, known, value)
    if static_type != known:
        if _depth(static_type) > _DEEPEST:
            raise c.bail_out(*NESTS_DEEPER)
        c.facts.learnt = True
    return static_type


def convert(c: Context, value: Value, static_type: Value) -> Value:
    """The same value in the form of a type that holds it."""
    if value == static_type:
        return value
    if isinstance(static_type, Union):
        return _to_union(c, value, static_type)
    if isinstance(static_type, Opaque):
        return static_type
    if isinstance(value, Union):  # its variants are of one family
        return _from_union(c, value, static_type)
    if isinstance(value, Const):
        if isinstance(static_type, Pick):
            return Pick(static_type.options, c.integer(_places(static_type)[identity(value.obj)]))
        if isinstance(static_type, Int | Bool | Float):
            return number(c, value.obj, static_type)
        value = opened(value)
    match value, static_type:
        case Pick(), Pick():
            places = _places(static_type)
            renumbered = [places[option] for option in value.options.places]
            return Pick(static_type.options, tables.lookup(c, renumbered, value.ir))
        case Tuple(), Tuple():
            items = tuple(convert(c, *pair) for pair in zip(value.items, static_type.items))
            return replace(static_type, items=items, home=None)
        case Tuple() | Vec(), Vec():
            return to_vec(c, value, static_type)
        case List(), List():
            return replace(static_type, ir=value.ir)
        case Array(), Array():
            cells, offset = (
                convert(c, *pair) for pair in zip(children(value), children(static_type))
            )
            return replace(static_type, cells=cells, offset=offset)
        case Active(), Active():
            pairs = zip(value.captured, static_type.captured)
            return replace(static_type, captured=tuple(convert(c, *pair) for pair in pairs))
    assert c.facts.learnt, (value, static_type)  # a list has just been found to change
    return placeholder(c, static_type)


def select(c: Context, condition: Scalar, a: Value, b: Value) -> Value:
    """`a if condition else b`, with no branch."""
    if condition.known is not None:
        return a if condition.known else b
    static_type = join(c, a, b)
    pairs = zip(scalars(convert(c, a, static_type)), scalars(convert(c, b, static_type)))
    leaves = [x if x is y else c.b.select(condition, x, y) for x, y in pairs]
    return rebuild(static_type, iter(leaves), c.b.block)


def replaced(c: Context, row: Sequence[Value], index: Scalar, new: Value) -> list[Value]:
    """The row with a new item at an index that is in range."""
    items = []
    for place, old in enumerate(row):
        is_here = c.b.icmp_signed("==", index, c.integer(place))
        item = select(c, is_here, new, old)
        if is_here.known is None and isinstance(item, Int):
            given, kept = (scalar_of(convert(c, value, item)) for value in (new, old))
            if item.ir is not given and item.ir is not kept:
                item.ir.made_by(Replacement(c.b.block, index, given, len(row), place, kept))
        items.append(item)
    return items


def number(c: Context, constant: Any, static_type: Int | Bool | Float) -> Value:
    if isinstance(static_type, Int):
        return Int(c.integer(int(constant)), static_type.cls)
    if isinstance(static_type, Bool):
        return Bool(I1(int(constant)), static_type.cls)
    return Float(F64(float(constant)), static_type.cls)


def opened(value: Value) -> Value:
    """A constant record as a Tuple of constants. Anything else is left as it is."""
    if isinstance(value, Const) and (fields := tables.record_fields(value.obj)) is not None:
        return Tuple(tuple(map(Const, fields)), type(value.obj))
    return value


def is_bound(c: Context, value: Value) -> Scalar:
    """Of a variable or an attribute, which may not have been set."""
    if not isinstance(value, Union) or UNBOUND not in value.variants:
        return I1(value != UNBOUND)
    return c.b.icmp_signed("!=", value.ir, c.integer(value.variants.index(UNBOUND)))


def bound(c: Context, value: Value) -> Value:
    """The same, for code that only runs if it has been set."""
    if not isinstance(value, Union) or UNBOUND not in value.variants:
        return value
    gap = value.variants.index(UNBOUND)
    if len(rest := value.variants[:gap] + value.variants[gap + 1 :]) == 1:
        return rest[0]
    tags = [max(tag - (tag >= gap), 0) for tag in range(len(value.variants))]
    return Union(rest, tables.lookup(c, tags, value.ir))


def placeholder(c: Context, static_type: Value) -> Value:
    """A value that will not be used."""
    return rebuild(static_type, (kind(0) for kind in c.scalar_types(static_type)))


def to_vec(c: Context, value: Tuple | Vec, static_type: Vec) -> Vec:
    element = static_type.element
    if isinstance(value, Vec) and (value.element is None or value.element == element):
        return replace(static_type, data=value.data, length=value.length)
    length = value.length if isinstance(value, Vec) else c.integer(len(value.items))
    data = arena.allocate(c, length, arena.size_of(c, element))
    write_items(c, value, element, data)
    return replace(static_type, data=data, length=length)


def write_items(c: Context, value: Tuple | Vec, element: Any, data: Scalar) -> None:
    """Copy a sequence's items to memory, in the form of `element`."""
    if isinstance(value, Tuple):
        for place, item in enumerate(value.items):
            arena.write(c, convert(c, item, element), data, place)
    elif value.element == element:
        arena.copy(c, data, value.data, value.length, arena.size_of(c, element))
    elif (old := value.element) is not None:

        def copy(i: Scalar) -> None:
            arena.write(c, convert(c, arena.read(c, old, value.data, i), element), data, i)

        arena.repeat(c, value.length, copy)


def element_of(c: Context, value: Tuple | Vec) -> Any:
    return value.element if isinstance(value, Vec) else join_all(c, value.items)


def changed_list(c: Context, site: Site) -> ListFacts:
    """Note that the lists made at `site` are changed, and so must live in memory."""
    if site not in c.facts.lists:
        c.facts.lists[site] = ListFacts()
        c.facts.learnt = True
    return c.facts.lists[site]


def _depth(value: Value | None) -> int:
    inner = [value.element] if isinstance(value, Vec) else children(value) if value else ()
    return max(map(_depth, inner), default=0) + isinstance(value, Tuple | Vec)


def _variants(value: Value) -> tuple[Value, ...]:
    return value.variants if isinstance(value, Union) else (value,)


def _family(value: Value) -> Any:
    """Values of one family share a type. Those of different ones make a Union."""
    if isinstance(value, Const):
        if tables.number_type(type(value.obj)) or tables.is_record(value.obj):
            return type(value.obj)
        return UNBOUND if value.obj is UNBOUND.obj else Pick
    if isinstance(value, List) and value.factory:
        return value.cls, value.factory
    if isinstance(value, Array):
        return replace(value, cells=UNBOUND, offset=UNBOUND)
    if isinstance(value, Active):
        return replace(value, captured=()), len(value.captured)
    return Pick if isinstance(value, Pick) else getattr(value, "cls", Opaque)


def _join_alike(c: Context, a: Value, b: Value) -> Value:
    family = _family(a)
    if isinstance(a, Opaque):
        return b if a.is_text else a
    if isinstance(a, Active) and isinstance(b, Active):
        return replace(a, captured=tuple(join(c, *pair) for pair in zip(a.captured, b.captured)))
    if isinstance(a, Array) and isinstance(b, Array):
        return replace(a, cells=join(c, a.cells, b.cells), offset=join(c, a.offset, b.offset))
    if family is Pick:
        known = _options(a)
        extra = dict(zip(_options(b).places, _options(b).constants))
        for place in known.places:
            extra.pop(place, None)
        return Pick(Options([*known.constants, *extra.values()]) if extra else known)
    if isinstance(family, type) and (static_type := tables.number_type(family)):
        return static_type
    a, b = opened(a), opened(b)
    if isinstance(a, List) or isinstance(b, List):
        return _join_lists(c, a, b)
    assert isinstance(a, Tuple | Vec) and isinstance(b, Tuple | Vec)
    if isinstance(a, Tuple) and isinstance(b, Tuple) and len(a.items) == len(b.items):
        items = tuple(join(c, *pair) for pair in zip(a.items, b.items))
        return Tuple(items, a.cls, a.sites | b.sites)
    return Vec(join(c, element_of(c, a), element_of(c, b)), a.cls, a.sites | b.sites)


def _join_lists(c: Context, a: Any, b: Any) -> List:
    """Lists that meet must hold the same, so from now on their sites share their facts."""
    a, b = (a, b) if isinstance(a, List) else (b, a)
    shared = changed_list(c, a.site)
    for site in [b.site] if isinstance(b, List) else b.sites:
        if (other := changed_list(c, site)) is not shared:
            c.facts.lists.update({s: shared for s, f in c.facts.lists.items() if f is other})
            if (
                shared.is_listed != other.is_listed
                or len({shared.member, other.member} - {None}) > 1
            ):
                shared.make_listed()
                other.make_listed()
            shared.member = shared.member or other.member
            shared.lengths |= other.lengths
            shared.element = join(c, shared.element, other.element)
            c.facts.learnt = True
    return List(a.site, a.cls, factory=a.factory)


def _options(value: Any) -> Options:
    return value.options if isinstance(value, Pick) else Options([value.obj])


def _places(static_type: Pick) -> dict[Hashable, int]:
    options = static_type.options
    return tables.derive(options, "at", lambda: {p: at for at, p in enumerate(options.places)})


def _from_union(c: Context, value: Union, static_type: Value) -> Value:
    merged = convert(c, value.variants[0], static_type)
    for place, variant in enumerate(value.variants[1:], 1):
        is_it = c.b.icmp_signed("==", value.ir, c.integer(place))
        merged = select(c, is_it, convert(c, variant, static_type), merged)
    return merged


def _to_union(c: Context, value: Value, static_type: Union) -> Value:
    families = [_family(variant) for variant in static_type.variants]
    variants = [placeholder(c, variant) for variant in static_type.variants]
    tags = [families.index(_family(variant)) for variant in _variants(value)]
    for place, (tag, variant) in enumerate(zip(tags, _variants(value))):
        converted = convert(c, variant, static_type.variants[tag])
        if isinstance(value, Union) and tag in tags[:place]:
            is_it = c.b.icmp_signed("==", value.ir, c.integer(place))
            converted = select(c, is_it, converted, variants[tag])
        variants[tag] = converted
    tag = tables.lookup(c, tags, value.ir) if isinstance(value, Union) else c.integer(tags[0])
    return Union(tuple(variants), tag)
