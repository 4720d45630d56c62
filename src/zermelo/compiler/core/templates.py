"""Where two values meet, find a template that holds both, and convert each to it."""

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
# The template that holds anything, by forgetting it.
FORGOTTEN = Opaque(
    "a function or a generator is kept from one round of a loop to the next",
    "Make it and use it in the same round",
)


def join(c: Context, a: Value | None, b: Value | None) -> Any:
    """A template that holds both. None is the template of no value at all."""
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
    template = None
    for value in values:
        template = join(c, template, value)
    return template


def widened(c: Context, known: Value | None, value: Value | None) -> Any:
    """A fact's template once it holds this value too. It must not grow for ever."""
    template = join(c, known, value)
    if template != known:
        if _depth(template) > _DEEPEST:
            raise c.refuse(*NESTS_DEEPER)
        c.facts.learnt = True
    return template


def convert(c: Context, value: Value, template: Value) -> Value:
    """The same value in the form of a template that holds it."""
    if value == template:
        return value
    if isinstance(template, Union):
        return _to_union(c, value, template)
    if isinstance(template, Opaque):
        return template
    if isinstance(value, Union):  # its variants are of one family
        return _from_union(c, value, template)
    if isinstance(value, Const):
        if isinstance(template, Pick):
            return Pick(template.options, c.integer(_places(template)[identity(value.obj)]))
        if isinstance(template, Int | Bool | Float):
            return number(c, value.obj, template)
        value = opened(value)
    match value, template:
        case Pick(), Pick():
            places = _places(template)
            renumbered = [places[option] for option in value.options.places]
            return Pick(template.options, tables.lookup(c, renumbered, value.ir))
        case Tuple(), Tuple():
            items = tuple(convert(c, *pair) for pair in zip(value.items, template.items))
            return replace(template, items=items, home=None)
        case Tuple() | Vec(), Vec():
            return to_vec(c, value, template)
        case List(), List():
            return replace(template, ir=value.ir)
        case Active(), Active():
            pairs = zip(value.captured, template.captured)
            return replace(template, captured=tuple(convert(c, *pair) for pair in pairs))
    assert c.facts.learnt, (value, template)  # a list has just been found to change
    return placeholder(c, template)


def select(c: Context, condition: Scalar, a: Value, b: Value) -> Value:
    """`a if condition else b`, with no branch."""
    if condition.known is not None:
        return a if condition.known else b
    template = join(c, a, b)
    pairs = zip(scalars(convert(c, a, template)), scalars(convert(c, b, template)))
    leaves = [x if x is y else c.b.select(condition, x, y) for x, y in pairs]
    return rebuild(template, iter(leaves), c.b.block)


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


def number(c: Context, constant: Any, template: Int | Bool | Float) -> Value:
    if isinstance(template, Int):
        return Int(c.integer(int(constant)), template.cls)
    if isinstance(template, Bool):
        return Bool(I1(int(constant)), template.cls)
    return Float(F64(float(constant)), template.cls)


def opened(value: Value) -> Value:
    """A constant record as a Tuple of constants. Anything else is left as it is."""
    if isinstance(value, Const) and (fields := tables.record_fields(value.obj)) is not None:
        return Tuple(tuple(map(Const, fields)), type(value.obj))
    return value


def placeholder(c: Context, template: Value) -> Value:
    """A value that will not be used."""
    return rebuild(template, (kind(0) for kind in c.scalar_types(template)))


def to_vec(c: Context, value: Tuple | Vec, template: Vec) -> Vec:
    element = template.element
    if isinstance(value, Vec) and (value.element is None or value.element == element):
        return replace(template, data=value.data, length=value.length)
    length = value.length if isinstance(value, Vec) else c.integer(len(value.items))
    data = arena.allocate(c, length, arena.size_of(c, element))
    write_items(c, value, element, data)
    return replace(template, data=data, length=length)


def write_items(c: Context, value: Tuple | Vec, element: Any, data: Scalar) -> None:
    """Copy a sequence's items to memory, in the form of `element`."""
    if isinstance(value, Tuple):
        for place, item in enumerate(value.items):
            arena.write(c, convert(c, item, element), data, place)
    elif value.element == element:
        arena.copy(c, data, value.data, value.length, arena.size_of(c, element))
    elif (old := value.element) is not None:
        arena.repeat(
            c,
            value.length,
            lambda i: arena.write(
                c, convert(c, arena.read(c, old, value.data, i), element), data, i
            ),
        )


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
    """Values of one family share a template. Those of different ones make a Union."""
    if isinstance(value, Const):
        if tables.number_template(type(value.obj)) or tables.is_record(value.obj):
            return type(value.obj)
        return UNBOUND if value is UNBOUND else Pick
    if isinstance(value, List) and value.factory:
        return value.cls, value.factory
    if isinstance(value, Active):
        return replace(value, captured=()), len(value.captured)
    return Pick if isinstance(value, Pick) else getattr(value, "cls", Opaque)


def _join_alike(c: Context, a: Value, b: Value) -> Value:
    family = _family(a)
    if isinstance(a, Opaque):
        return b if a.is_text else a
    if isinstance(a, Active) and isinstance(b, Active):
        return replace(a, captured=tuple(join(c, *pair) for pair in zip(a.captured, b.captured)))
    if family is Pick:
        known = _options(a)
        extra = dict(zip(_options(b).places, _options(b).constants))
        for place in known.places:
            extra.pop(place, None)
        return Pick(Options([*known.constants, *extra.values()]) if extra else known)
    if isinstance(family, type) and (template := tables.number_template(family)):
        return template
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
            shared.lengths |= other.lengths
            shared.element = join(c, shared.element, other.element)
            c.facts.learnt = True
    return List(a.site, a.cls, factory=a.factory)


def _options(value: Any) -> Options:
    return value.options if isinstance(value, Pick) else Options([value.obj])


def _places(template: Pick) -> dict[Hashable, int]:
    options = template.options
    return tables.derive(options, "at", lambda: {p: at for at, p in enumerate(options.places)})


def _from_union(c: Context, value: Union, template: Value) -> Value:
    merged = convert(c, value.variants[0], template)
    for place, variant in enumerate(value.variants[1:], 1):
        is_it = c.b.icmp_signed("==", value.ir, c.integer(place))
        merged = select(c, is_it, convert(c, variant, template), merged)
    return merged


def _to_union(c: Context, value: Value, template: Union) -> Value:
    families = [_family(variant) for variant in template.variants]
    variants = [placeholder(c, variant) for variant in template.variants]
    tags = [families.index(_family(variant)) for variant in _variants(value)]
    for place, (tag, variant) in enumerate(zip(tags, _variants(value))):
        converted = convert(c, variant, template.variants[tag])
        if isinstance(value, Union) and tag in tags[:place]:
            is_it = c.b.icmp_signed("==", value.ir, c.integer(place))
            converted = select(c, is_it, converted, variants[tag])
        variants[tag] = converted
    tag = tables.lookup(c, tags, value.ir) if isinstance(value, Union) else c.integer(tags[0])
    return Union(tuple(variants), tag)
