"""Truth and arithmetic on any values: choose which kind of operation each one is."""

import operator
from collections.abc import Hashable, Sequence

import numpy as np

from zermelo.compiler.core import tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases, cases_or_opaque
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    Bool,
    Const,
    List,
    Opaque,
    Scalar,
    Value,
    class_of,
    constants_of,
    describe,
    scalar_of,
)
from zermelo.compiler.operations import numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.numbers import Number, Operator, as_number
from zermelo.compiler.operations.rewrites import Builtin, idiom_for
from zermelo.compiler.operations.special import member, special

TEXT = Opaque(
    "it uses text that is made at run time",
    "Work on numbers and tuples, and keep such text for the labels of moves",
    is_text=True,
)
SYMBOLS: dict[Operator, str] = {
    **{operator.add: "+", operator.sub: "-", operator.mul: "*", operator.matmul: "@"},
    **{operator.truediv: "/", operator.floordiv: "//", operator.mod: "%", operator.pow: "**"},
    **{operator.and_: "&", operator.or_: "|", operator.xor: "^"},
    **{operator.lshift: "<<", operator.rshift: ">>"},
    **{operator.eq: "==", operator.ne: "!=", operator.lt: "<", operator.le: "<="},
    **{operator.gt: ">", operator.ge: ">="},
}
PLAINER = "Write it with ints, tuples and loops"

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


def boolean(condition: Scalar) -> Value:
    return Bool(condition) if condition.known is None else Const(bool(condition.known))


def truth(c: Context, value: Value) -> Scalar:
    def plain(value: Value) -> Value:
        if isinstance(value, Bool):
            return Bool(value.ir)
        if isinstance(value, Number):
            return Bool(numbers.compare(c, "!=", value, Bool(I1(0))).ir)
        if folded := fold(c, bool, [value]):
            return folded
        if method := special(value, "__bool__") or special(value, "__len__"):
            return boolean(truth(c, c.call(method, [value])))
        if isinstance(value, List) or sequences.is_sequence(value):
            return boolean(truth(c, numbers.int_value(sequences.length(c, value))))
        return Const(True)

    found = cases(c, [value], plain)
    return I1(int(found.obj)) if isinstance(found, Const) else scalar_of(found)


def unary(c: Context, op: Operator, value: Value) -> Value:
    def plain(a: Value) -> Value:
        if method := special(a, f"__{op.__name__}__"):
            return c.call(method, [a])
        result = fold(c, op, [a]) or (numbers.unary(c, op, a) if isinstance(a, Number) else None)
        if result is None:
            raise c.refuse(f"{op.__name__} of {describe(a)} is not compiled", PLAINER)
        return result

    return cases(c, [value], plain)


def binary(c: Context, op: Operator, left: Value, right: Value) -> Value:
    return cases_or_opaque(c, [left, right], lambda a, b: _binary(c, op, a, b))


def by_idiom(c: Context, name: Hashable, operands: Sequence[Value], what: str) -> Value:
    """Apply the idiom that the first operand's class has for an operator."""
    if tables.is_mixed(first := operands[0]):
        each = [tables.by_class(c, first)]
        return cases(c, each, lambda plain: by_idiom(c, name, [plain, *operands[1:]], what))
    if key := idiom_for(class_of(first), name):
        return c.call(Const(Builtin(key)), operands)
    kinds = " and ".join(map(describe, operands[:2]))
    raise c.refuse(f"{what} is not compiled for {kinds}", PLAINER)


def by_special(c: Context, op: Operator, a: Value, b: Value) -> Value | None:
    """Apply the user's own method for an operator, if that is the one that Python would call."""
    name, left, right = op.__name__.rstrip("_"), class_of(a), class_of(b)
    reverse = f"__{_MIRRORED.get(name, 'r' + name)}__"
    own, mirrored = special(a, f"__{name}__"), special(b, reverse)
    is_heir = left and right and left is not right and issubclass(right, left)
    if mirrored and is_heir and (name in _MIRRORED or mirrored != special(a, reverse)):
        return _special_result(c, mirrored, b, a)
    if own:
        return _special_result(c, own, a, b)
    has_own = member(left, f"__{name}__") is not member(object, f"__{name}__")
    if mirrored and (not has_own or _are_strangers(a, b)):
        return _special_result(c, mirrored, b, a)
    if op is operator.ne and not has_own and (equal := by_special(c, operator.eq, a, b)):
        return boolean(c.b.not_(truth(c, equal)))
    return None


def _are_strangers(a: Value, b: Value) -> bool:
    """Whether `a` is of a built-in class, whose operators do not know `b`."""
    left, right = class_of(a), class_of(b) or object
    if left in (int, bool, float):
        return not issubclass(right, int | float)
    return left in (tuple, list, str) and not issubclass(right, left)


def _special_result(c: Context, method: Value, a: Value, b: Value) -> Value:
    def implemented(result: Value) -> Value:
        if any(constant is NotImplemented for constant in constants_of(result)):
            raise c.refuse("a special method gives NotImplemented", "Give it operands of one class")
        return result

    return cases(c, [c.call(method, [a, b])], implemented)


def _binary(c: Context, op: Operator, a: Value, b: Value) -> Value:
    classes = class_of(a), class_of(b)
    if result := by_special(c, op, a, b):
        return result
    makes_mutable = any(issubclass(cls or object, list | set | dict) for cls in classes)
    if not makes_mutable and (result := fold(c, op, [a, b])):
        return result
    if tables.is_mixed(a) or tables.is_mixed(b):
        return binary(c, op, tables.by_class(c, a), tables.by_class(c, b))
    kinds = sequences.kind_of(a), sequences.kind_of(b)
    if op is operator.add and kinds[0] and kinds[0] is kinds[1]:
        pieces = [sequences.contents(c, a), sequences.contents(c, b)]
        return sequences.make(c, sequences.joined(c, pieces), kinds[0])
    if op is operator.mul and any(kinds) and np.ndarray not in classes:
        return by_idiom(c, op, [a, b] if kinds[0] else [b, a], "*")
    if op is operator.mod and kinds[0] is str:
        return TEXT
    x, y = as_number(c, a, op), as_number(c, b, op)
    if x and y and (result := numbers.arithmetic(c, op, x, y)):
        return result
    return by_idiom(c, op, [a, b], SYMBOLS[op])
