"""`Fraction(a, b)` of small integers, for a payoff: one of all the fractions that it could be."""

import operator
from fractions import Fraction

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.values import Const, Int, Options, Pick, Value, class_of, describe
from zermelo.compiler.idioms.tools import folded
from zermelo.compiler.operations.operators import PLAINER
from zermelo.compiler.operations.rewrites import primitive

_ONE = Const(1)
_ALONE, _BOTH = 512, 48  # the largest part, if one or both are only known at run time


@primitive(Fraction)
def fraction(c: Context, numerator: Value, denominator: Value = _ONE) -> Value:
    def plain(*parts: Value) -> Value:
        most = _BOTH if all(isinstance(part, Int) for part in parts) else _ALONE
        return folded(c, Fraction, *(_as_pick(c, part, most) for part in parts))

    alone = denominator is _ONE and isinstance(numerator, Const)  # such as Fraction("1/3")
    return cases(c, [numerator] if alone else [numerator, denominator], plain)


@primitive((Fraction, operator.mul), (int, operator.mul))
def scaled(c: Context, a: Value, b: Value) -> Value:
    """A fraction times a small integer, such as a sign."""
    if Fraction not in (class_of(a), class_of(b)):
        raise c.bail_out(f"* is not compiled for {describe(a)} and {describe(b)}", PLAINER)
    is_constant = isinstance(a, Const) or isinstance(b, Const)
    return folded(c, operator.mul, *(_as_pick(c, x, _ALONE if is_constant else 1) for x in (a, b)))


def _as_pick(c: Context, part: Value, most: int) -> Value:
    if not isinstance(part, Int):
        return part
    reason = f"an integer in a Fraction is beyond {most}"
    c.require(c.b.within(part.ir, -most, most), reason, "Look it up in a table")
    return Pick(Options(list(range(-most, most + 1))), c.b.add(part.ir, c.integer(most)))
