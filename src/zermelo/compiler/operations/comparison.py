"""`==`, `<` and their like, and `is`."""

import operator
import sys
from collections.abc import Iterable
from functools import partial, reduce
from types import NoneType
from typing import Any

import numpy as np

from zermelo.compiler.core import ordering, static_types, tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    Bool,
    Const,
    Int,
    List,
    Pick,
    Stream,
    Tuple,
    Value,
    Vec,
    class_of,
    classes_of,
    constants_of,
    describe,
    identity,
)
from zermelo.compiler.operations import access, dispatch, instances, laws, lists, numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import BUILT_IN, inherits
from zermelo.compiler.operations.numbers import Operator, as_number
from zermelo.compiler.operations.operators import (
    SYMBOLS,
    boolean,
    by_idiom,
    by_special,
    elementwise,
    not_compiled,
    truth,
)
from zermelo.compiler.operations.rewrites import Builtin
from zermelo.compiler.operations.special import member
from zermelo.model import records

Pair = tuple[Value, Value]

_EQUALITIES = (operator.eq, operator.ne)
COMPARISONS = (*_EQUALITIES, operator.lt, operator.le, operator.gt, operator.ge)


def compare(c: Context, op: Operator, left: Value, right: Value) -> Value:
    return cases(c, [left, right], partial(_compare, c, op))


@by_cases
def matches(c: Context, a: Value, b: Value) -> Value:
    """`a is b or a == b`, which is how containers compare their items.

    Identity is not followed, so bail out where it could matter: where one does not equal itself.
    """
    for one in (a, b):
        if not all(map(laws.equals_itself, classes_of(one))):
            reason = f"{describe(one)} in a container does not equal itself"
            c.require(truth(c, _compare(c, operator.eq, one, one)), reason, "Leave it out")
    return boolean(truth(c, _compare(c, operator.eq, a, b)))


def _compare(c: Context, op: Operator, a: Value, b: Value) -> Value:
    if np.ndarray in (class_of(a), class_of(b)):
        return by_special(c, op, a, b) or elementwise(c, op, a, b)
    if result := fold(c, op, [a, b]) or by_special(c, op, a, b):
        return result
    if tables.is_mixed(a) or tables.is_mixed(b):
        return compare(c, op, tables.by_class(c, a), tables.by_class(c, b))
    if any(isinstance(value, Stream) and value.view for value in (a, b)):
        raise c.bail_out("a view of a dict is compared", "Put set(...) or list(...) round it")
    attempt = dispatch.deciding(op, a, b)
    if attempt is None and op in _EQUALITIES:
        return _negated_if(c, op is operator.ne, identical(c, a, b))
    if attempt and (result := _compare_fields(c, op, attempt.name, a, b)):
        return result
    a, b = dispatch.as_built_ins(c, op, a, b)
    classes = class_of(a), class_of(b)
    if (x := as_number(c, a)) and (y := as_number(c, b)):
        return numbers.compare(c, SYMBOLS[op], x, y)
    if sequences.kind_of(a) and classes[0] is classes[1]:
        return _compare_rows(c, op, a, b)
    if not BUILT_IN.issuperset(classes):
        raise not_compiled(c, SYMBOLS[op], a, b)
    if op in _EQUALITIES and NoneType in classes:
        return Const(op is operator.ne)
    return by_idiom(c, op, [a, b], SYMBOLS[op])


def _negated_if(c: Context, negated: bool, result: Value) -> Value:
    return boolean(c.b.not_(truth(c, result))) if negated else result


def _compare_fields(c: Context, op: Operator, name: str, a: Value, b: Value) -> Value | None:
    """By the method that `dataclass` wrote, if that is the one that Python would call."""
    cls = class_of(a) or object
    if name != f"__{op.__name__}__" or cls is not class_of(b):
        return None
    if not (records.is_buildable(cls) or instances.is_ordinary(cls)):
        return None
    names = records.compared(cls, "__eq__" if member(cls, name) is object.__ne__ else name)
    if names is None or not inherits(cls, "__class__"):
        return None
    rows = (Tuple(tuple(access.attribute(c, one, field) for field in names)) for one in (a, b))
    return _compare_rows(c, op, *rows)


@by_cases
def identical(c: Context, a: Value, b: Value) -> Value:
    classes = class_of(a), class_of(b)
    if isinstance(a, List) and isinstance(b, List):
        if lists.is_frozen(c, a) or lists.is_frozen(c, b):
            raise c.bail_out("`is` is given a result that is cached", "Use == and !=")
        return Bool(c.b.icmp_unsigned("==", lists.header_of(c, a), lists.header_of(c, b)))
    if classes == (bool, bool):
        return _compare(c, operator.eq, a, b)
    if bool in classes and (isinstance(a, Int) or isinstance(b, Int)):
        c.tests_class_of_int = c.place()
    if None not in classes and classes[0] is not classes[1]:
        return Const(False)
    if _are_kept_once(a, b) or _are_kept_once(b, a):
        return _compare(c, operator.eq, a, b)
    if not (_is_unique(a) or _is_unique(b)):
        raise c.bail_out(f"`is` on {describe(a)} tests object identity", "Use == and !=")
    if isinstance(a, Pick) and isinstance(b, Pick):
        numbers = {id(option): place for place, option in enumerate(a.options.constants)}
        found = tables.lookup(c, [numbers.get(id(x), -1) for x in b.options.constants], b.ir)
        own = tables.lookup(c, [numbers[id(x)] for x in a.options.constants], a.ir)
        return Bool(c.b.icmp_signed("==", own, found))
    return fold(c, operator.is_, [a, b]) or Const(False)


def _are_kept_once(a: Value, b: Value) -> bool:
    """CPython has one object for each small int and each interned string, so `is` means `==`."""
    if isinstance(a, Const) and type(a.obj) is int:
        return -5 <= a.obj <= 256 and class_of(b) is int
    rows = constants_of(a), constants_of(b)
    if not all(rows) or any(x is not None and type(x) is not str for row in rows for x in row):
        return False
    both = set(rows[0]) & set(rows[1]) - {None}
    return all(_is_interned(x) for row in rows for x in row if x in both)


def _is_interned(text: Any) -> bool:
    """An equal string is made afresh, so that asking does not intern this one."""
    return type(text) is str and sys.intern(f" {text}"[1:]) is text


def _is_unique(value: Value) -> bool:
    """Whether it is an object that neither Python nor the compiler copies or shares."""
    constants = constants_of(value)
    return bool(constants) and all(x is None or identity(x) == id(x) for x in constants)


def _compare_rows(c: Context, op: Operator, a: Value, b: Value) -> Value:
    if op in _EQUALITIES and any(isinstance(one, List) for one in (a, b)):
        lengths = [sequences.length(c, one) for one in (a, b)]
        if any(count.known == 0 for count in lengths):  # then no item is read
            return compare(c, op, *map(Int, lengths))
    left, right = _as_row(c, a), _as_row(c, b)
    if isinstance(left, Tuple) and isinstance(right, Tuple):
        pairs, sizes = list(zip(left.items, right.items)), (len(left.items), len(right.items))
        if op in _EQUALITIES:
            same = [truth(c, matches(c, *pair)) for pair in pairs]
            equal = reduce(c.b.and_, same, I1(int(sizes[0] == sizes[1])))
            return boolean(equal if op is operator.eq else c.b.not_(equal))
        if (flat := _flattened(pairs)) is not None:
            result: Value = Const(op(*sizes))
            scalars = [(numbers.as_index(c, x), numbers.as_index(c, y)) for x, y in flat]
            for x, y in reversed(ordering.fewer_pairs(c, scalars)):  # with no branch to mispredict
                pair = Int(x), Int(y)
                differ, decided = (compare(c, test, *pair) for test in (operator.ne, op))
                result = static_types.select(c, truth(c, differ), decided, result)
            return result
    rows = [sequences.make(c, left), sequences.make(c, right)]
    return c.call(Const(Builtin((tuple, "compare"))), [*rows, Const(op)])


def _flattened(pairs: Iterable[Pair]) -> list[Pair] | None:
    """The pairs of integers in two rows of one shape, or None if they hold anything else."""
    flat = []
    for pair in pairs:
        a, b = map(static_types.opened, pair)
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
    value = static_types.opened(value)
    return value if isinstance(value, Tuple | Vec) else sequences.contents(c, value)
