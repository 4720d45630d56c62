"""A cached function is compiled without its cache. That is the same only if no call could tell."""

from dataclasses import replace

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import each_variant
from zermelo.compiler.core.values import List, Stream, Tuple, Value, can_change, parts
from zermelo.compiler.operations import laws, lists, sequences


def call_cached(
    c: Context, function: Value, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    for argument in [*arguments, *keywords.values()]:
        laws.demand_key(c, argument)
    result = c.call(function, arguments, **keywords)
    return shared(c, result)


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
            copy = lists.in_memory(c, site, sequences.contents(c, value), value.cls)
            value = replace(copy, factory=value.factory)
        elif isinstance(value, Tuple):
            items = (_frozen(c, item, (*path, place)) for place, item in enumerate(value.items))
            value = replace(value, items=tuple(items), home=None)
        lists.freeze(c, value)
        return value

    return each_variant(c, [value], plain) if can_change(value) else value
