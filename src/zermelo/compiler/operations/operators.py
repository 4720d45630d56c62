"""Truth and arithmetic on any values: choose which kind of operation each one is."""

import operator
import sys
from collections.abc import Hashable, Sequence

import numpy as np

from zermelo.compiler.core import tables
from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases, cases_or_opaque
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    Array,
    Bool,
    Const,
    List,
    Opaque,
    Scalar,
    Stream,
    Value,
    class_of,
    constants_of,
    describe,
    scalar_of,
)
from zermelo.compiler.operations import dispatch, masks, numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import BUILT_IN, as_built_in
from zermelo.compiler.operations.numbers import Number, Operator, as_number
from zermelo.compiler.operations.rewrites import Builtin, idiom_for
from zermelo.compiler.operations.special import defines, member, special

TEXT = Opaque(
    "it uses the text of something other than an int or a string",
    "Keep the parts in a tuple, or write each one on its own",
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
PLAINER = "Write that step with plain operators and loops"
_MOST_TEXTS = 1 << 10  # with more ways to join two strings, they are joined letter by letter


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
        if isinstance(value, Array):
            return by_idiom(c, bool, [value], "truth")
        if isinstance(value, Stream) and value.view:
            return boolean(truth(c, value.captured[0]))
        if method := special(value, "__bool__"):
            return _of_class(c, c.call(method, [value]), bool, "__bool__")
        cls = class_of(value)
        if defines(cls, "__bool__") and cls is not range:
            raise c.bail_out(f"the truth of {describe(value)} is not compiled", PLAINER)
        return boolean(truth(c, length(c, value))) if defines(cls, "__len__") else Const(True)

    found = cases(c, [value], plain)
    return I1(int(found.obj)) if isinstance(found, Const) else scalar_of(found)


@by_cases
def length(c: Context, value: Value) -> Value:
    if method := special(value, "__len__"):
        count = numbers.as_index(c, _of_class(c, c.call(method, [value]), int, "__len__"))
        c.require(c.b.within(count, 0, sys.maxsize), "__len__ gives something that it must not")
        return numbers.int_value(count)
    value = as_built_in(c, value, "__len__")
    if masks.is_mask(value, c) and (mask := masks.mask_of(c, value)):
        return numbers.int_value(c.b.count_ones(mask.bits))
    if (isinstance(value, List) and value.cls in BUILT_IN) or sequences.is_sequence(value):
        return numbers.int_value(sequences.length(c, value))
    if found := fold(c, len, [value]):
        return found
    raise c.bail_out(f"len() of {describe(value)} is not compiled", PLAINER)


def unary(c: Context, op: Operator, value: Value) -> Value:
    def plain(a: Value) -> Value:
        if method := special(a, f"__{op.__name__}__"):
            return c.call(method, [a])
        if class_of(a) is np.ndarray:
            return elementwise(c, op, a)
        result = fold(c, op, [a]) or (numbers.unary(c, op, a) if isinstance(a, Number) else None)
        if result is None:
            raise c.bail_out(f"{op.__name__} of {describe(a)} is not compiled", PLAINER)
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
    raise not_compiled(c, what, *operands[:2])


def elementwise(c: Context, op: Operator, *operands: Value) -> Value:
    """An operator, where one of its operands is an array."""
    return c.call(Const(Builtin((np.ndarray, "elementwise"))), [Const(op), *operands])


def by_special(c: Context, op: Operator, a: Value, b: Value) -> Value | None:
    """Apply the user's own method for an operator, if that is the one that Python would call."""
    if tables.is_mixed(a) or tables.is_mixed(b) or not (attempt := dispatch.deciding(op, a, b)):
        return None
    receiver, name, other = attempt
    if method := special(receiver, name):
        return _special_result(c, method, receiver, other)
    if member(class_of(receiver), name) is object.__ne__ and (
        method := special(receiver, "__eq__")
    ):
        return boolean(c.b.not_(truth(c, _special_result(c, method, receiver, other))))
    return None


def not_compiled(c: Context, what: str, *operands: Value) -> DeadEnd:
    return c.bail_out(
        f"{what} is not compiled for {' and '.join(map(describe, operands))}", PLAINER
    )


def _of_class(c: Context, result: Value, cls: type, method: str) -> Value:
    """What a special method gave, which Python allows to be of one class only."""

    def plain(result: Value) -> Value:
        if not issubclass(class_of(result) or object, cls):
            raise c.bail_out(
                f"{method} gives {describe(result)}", f"Put {cls.__name__}(...) round it"
            )
        return result if cls is bool else numbers.int_value(numbers.as_index(c, result))

    return cases(c, [result], plain)


def _special_result(c: Context, method: Value, a: Value, b: Value) -> Value:
    def implemented(result: Value) -> Value:
        if any(constant is NotImplemented for constant in constants_of(result)):
            raise c.bail_out(
                "a special method gives NotImplemented", "Give it operands of one class"
            )
        return result

    return cases(c, [c.call(method, [a, b])], implemented)


def _binary(c: Context, op: Operator, a: Value, b: Value) -> Value:
    classes = class_of(a), class_of(b)
    if result := by_special(c, op, a, b):
        return result
    if np.ndarray in classes:
        return elementwise(c, op, a, b)
    makes_mutable = any(issubclass(cls or object, list | set | dict) for cls in classes)
    is_wordy = classes == (str, str) and len(constants_of(a)) * len(constants_of(b)) > _MOST_TEXTS
    if not (makes_mutable or (is_wordy and op is operator.add)) and (result := fold(c, op, [a, b])):
        return result
    if tables.is_mixed(a) or tables.is_mixed(b):
        return binary(c, op, tables.by_class(c, a), tables.by_class(c, b))
    a, b = dispatch.as_built_ins(c, op, a, b)
    if op is operator.mod and class_of(a) is str:
        return by_idiom(c, op, [a, b], "%")
    if not BUILT_IN.issuperset(map(class_of, (a, b))):
        raise not_compiled(c, SYMBOLS[op], a, b)
    kinds = sequences.kind_of(a), sequences.kind_of(b)
    if op is operator.add and kinds[0] and kinds[0] is kinds[1]:
        if any(isinstance(x, List) and c.facts.lists[x.site].is_shuffled for x in (a, b)):
            return by_idiom(c, op, [a, b], "+")
        pieces = [sequences.contents(c, a), sequences.contents(c, b)]
        return sequences.make(c, sequences.joined(c, pieces), kinds[0])
    if op is operator.mul and any(kinds):
        return by_idiom(c, op, [a, b] if kinds[0] else [b, a], "*")
    x, y = as_number(c, a), as_number(c, b)
    if x and y and (result := numbers.arithmetic(c, op, x, y)):
        return result
    return by_idiom(c, op, [a, b], SYMBOLS[op])
