"""`==`, `<` and their like, and `is`."""

import operator
from collections.abc import Iterable
from functools import partial, reduce
from typing import Any

import numpy as np

from zermelo.compiler.core import ordering, tables, templates
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    Active,
    Bool,
    Const,
    Int,
    List,
    Pick,
    Tuple,
    Value,
    Vec,
    class_of,
    constants_of,
    describe,
    identity,
    is_plain_record,
)
from zermelo.compiler.operations import lists, numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.numbers import Operator, as_number
from zermelo.compiler.operations.operators import (
    SYMBOLS,
    boolean,
    by_idiom,
    by_special,
    truth,
)
from zermelo.compiler.operations.rewrites import Builtin
from zermelo.compiler.operations.special import is_generated, member
from zermelo.model import records

Pair = tuple[Value, Value]

_EQUALITIES = (operator.eq, operator.ne)
COMPARISONS = (*_EQUALITIES, operator.lt, operator.le, operator.gt, operator.ge)
_KNOWN_EQUALITY = (object, int, float, str, tuple, list, set, frozenset, dict, range, type(None))


def compare(c: Context, op: Operator, left: Value, right: Value) -> Value:
    return cases(c, [left, right], partial(_compare, c, op))


def identical(c: Context, left: Value, right: Value) -> Value:
    return cases(c, [left, right], partial(_identical, c))


def _compare(c: Context, op: Operator, a: Value, b: Value) -> Value:
    if result := fold(c, op, [a, b]) or by_special(c, op, a, b):
        return result
    if (x := as_number(c, a, op)) and (y := as_number(c, b, op)):
        return numbers.compare(c, SYMBOLS[op], x, y)
    if tables.is_mixed(a) or tables.is_mixed(b):
        return compare(c, op, tables.by_class(c, a), tables.by_class(c, b))
    kinds = [_comparable_as(value, op) for value in (a, b)]
    if kinds[0] is not None and kinds[0] is kinds[1] and kinds[0] is not set:
        return _compare_rows(c, op, a, b)
    if op in _EQUALITIES and (equal := _equal_by_class(c, a, b, kinds)):
        return equal if op is operator.eq else boolean(c.b.not_(truth(c, equal)))
    return by_idiom(c, op, [a, b], SYMBOLS[op])


def _comparable_as(value: Value, op: Operator) -> type | None:
    """Two values compare item by item when this is the same for both."""
    cls = class_of(value) or object
    if issubclass(cls, set | frozenset):
        return set
    method = member(cls, f"__{op.__name__}__")
    if kind := sequences.kind_of(value):
        return kind if method is member(kind, f"__{op.__name__}__") else None
    return cls if is_plain_record(cls) and (op in _EQUALITIES or is_generated(method)) else None


def _equal_by_class(c: Context, a: Value, b: Value, kinds: list[type | None]) -> Value | None:
    """For two values that are not both numbers, nor rows of one kind. None if it cannot tell."""
    classes = [object if isinstance(v, Active) else class_of(v) or object for v in (a, b)]
    equalities = [member(cls, "__eq__") for cls in classes]
    if all(method is member(object, "__eq__") for method in equalities):
        return _identical(c, a, b)
    if any(cls.__module__ == "numpy" for cls in classes):  # it would compare with each item
        others = [cls for cls in classes if not issubclass(cls, np.number | np.bool_)]
        return Const(False) if others == [type(None)] else None
    alike = kinds == [set, set] or equalities[0] is equalities[1]
    if alike or all(issubclass(cls, int | float) for cls in classes):
        return None
    known = [member(cls, "__eq__") for cls in _KNOWN_EQUALITY]
    is_known = (is_plain_record(k) or method in known for k, method in zip(classes, equalities))
    return Const(False) if all(is_known) else None


def _identical(c: Context, a: Value, b: Value) -> Value:
    classes = class_of(a), class_of(b)
    if isinstance(a, List) and isinstance(b, List):
        return Bool(c.b.icmp_unsigned("==", lists.header_of(c, a), lists.header_of(c, b)))
    if classes == (bool, bool):
        return _compare(c, operator.eq, a, b)
    if bool in classes and (isinstance(a, Int) or isinstance(b, Int)):
        c.tests_class_of_int = c.place()
    if None not in classes and classes[0] is not classes[1]:
        return Const(False)
    if not (_is_unique(a) or _is_unique(b)):
        raise c.refuse(f"whether {describe(a)} `is` another is an accident", "Use == and !=")
    if isinstance(a, Pick) and isinstance(b, Pick):
        numbers = {id(option): place for place, option in enumerate(a.options.constants)}
        found = tables.lookup(c, [numbers.get(id(x), -1) for x in b.options.constants], b.ir)
        own = tables.lookup(c, [numbers[id(x)] for x in a.options.constants], a.ir)
        return Bool(c.b.icmp_signed("==", own, found))
    return fold(c, operator.is_, [a, b]) or Const(False)


def _is_unique(value: Value) -> bool:
    """Whether it is an object that neither Python nor the compiler copies or shares."""
    constants = constants_of(value)
    return bool(constants) and all(x is None or identity(x) == id(x) for x in constants)


def _compare_rows(c: Context, op: Operator, a: Value, b: Value) -> Value:
    left, right = _as_row(c, a), _as_row(c, b)
    if isinstance(left, Tuple) and isinstance(right, Tuple):
        pairs, sizes = list(zip(left.items, right.items)), (len(left.items), len(right.items))
        if op in _EQUALITIES:
            same = [truth(c, compare(c, operator.eq, *pair)) for pair in pairs]
            equal = reduce(c.b.and_, same, I1(int(sizes[0] == sizes[1])))
            return boolean(equal if op is operator.eq else c.b.not_(equal))
        if (flat := _flattened(pairs)) is not None:
            result: Value = Const(op(*sizes))
            scalars = [(numbers.as_index(c, x), numbers.as_index(c, y)) for x, y in flat]
            for x, y in reversed(ordering.fewer_pairs(c, scalars)):  # with no branch to mispredict
                pair = Int(x), Int(y)
                differ, decided = (compare(c, test, *pair) for test in (operator.ne, op))
                result = templates.select(c, truth(c, differ), decided, result)
            return result
    rows = [sequences.make(c, left), sequences.make(c, right)]
    return c.call(Const(Builtin((tuple, "compare"))), [*rows, Const(op)])


def _flattened(pairs: Iterable[Pair]) -> list[Pair] | None:
    """The pairs of integers in two rows of one shape, or None if they hold anything else."""
    flat = []
    for pair in pairs:
        a, b = map(templates.opened, pair)
        if class_of(a) in (int, bool) and class_of(b) in (int, bool):
            flat.append(pair)
            continue
        if not (isinstance(a, Tuple) and isinstance(b, Tuple) and a.cls is b.cls is tuple):
            return None
        if len(a.items) != len(b.items) or (inner := _flattened(zip(a.items, b.items))) is None:
            return None
        flat += inner
    return flat


def _as_row(c: Context, value: Any) -> Tuple | Vec:
    if isinstance(value, Pick) and not sequences.is_sequence(value):
        value = fold(c, records.fields, [value])
    value = templates.opened(value)
    return value if isinstance(value, Tuple | Vec) else sequences.contents(c, value)
