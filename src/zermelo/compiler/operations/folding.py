"""Work an operation out beforehand, in Python itself: on constants, or on every option of Picks."""

import math
import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

from zermelo.compiler.core import exceptions, tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    Const,
    Options,
    Pick,
    Tuple,
    Value,
    classes_of,
    constants_of,
)
from zermelo.model import records

_MOST_COMBINATIONS = 1 << 14


class _Results(NamedTuple):
    """One for each combination of the options. Another's stands in where it raised."""

    options: Options
    worked: list[bool]
    fault: str
    error: type | None  # if it is always of one class


def fold(c: Context, function: Callable[..., Any], values: Sequence[Value]) -> Value | None:
    """The result of a function that has no effects, or None if the values are not known."""
    values = [closed(value) for value in values]
    if not all(isinstance(value, Const | Pick) for value in values):
        return None
    if any(hasattr(cls, "__next__") for value in values for cls in classes_of(value)):
        return None  # an iterator would be used up
    picks = [value for value in values if isinstance(value, Pick)]
    if len(picks) > 1 and math.prod(len(pick.options) for pick in picks) > _MOST_COMBINATIONS:
        return None
    if (results := c.facts.folded.get(key := (function, *values))) is None:
        results = c.facts.folded[key] = _results(function, values)
    error = exceptions.in_users_code(c, results.error)
    if not results.options.items:
        raise exceptions.throw(c, error, results.fault)
    if not picks:
        return Const(results.options.items[0])
    index = picks[0].ir
    for choice in picks[1:]:
        index = c.b.add(c.b.mul(index, c.integer(len(choice.options))), choice.ir)
    if results.fault:
        worked = c.b.resize(tables.lookup(c, results.worked, index), I1)
        exceptions.demand(c, worked, error, results.fault)
    return tables.pick(c, results.options, index)


def closed(value: Value) -> Value:
    """A plain record or a string of constants as one constant. Anything else is left as it is."""
    if not isinstance(value, Tuple) or not (value.cls is str or records.is_plain(value.cls)):
        return value
    constants = []
    for item in map(closed, value.items):
        if not isinstance(item, Const):
            return value
        constants.append(item.obj)
    return Const("".join(constants) if value.cls is str else records.build(value.cls, constants))


def _results(function: Callable[..., Any], values: Sequence[Value]) -> _Results:
    found, worked, fault, errors = [], [], "", set()
    with warnings.catch_warnings(action="ignore"):
        for arguments in product(*map(constants_of, values)):
            try:
                found.append(function(*arguments))
                worked.append(True)
            except Exception as error:
                fault = fault or f"it raises {type(error).__name__}"
                errors.add(type(error))
                worked.append(False)
    rest = iter(found)
    results = [next(rest) if ok else found[0] for ok in worked] if found else []
    is_sure = len(errors) == 1 and issubclass(next(iter(errors)), LookupError | ValueError)
    return _Results(Options(results), worked, fault, errors.pop() if is_sure else None)
