"""Division of integers that are wider than a word."""

from zermelo.compiler.core import ir
from zermelo.compiler.core.builder import Builder
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import I1, I64
from zermelo.compiler.core.values import Scalar

_DIGIT = 32


def wide_quotient(c: Context, a: Scalar, b: Scalar) -> Scalar:
    """Rounded towards zero. The result must fit, and `b` must not be zero."""
    sizes = [c.b.intrinsic(f"llvm.abs.i{c.int_bits}", c.int_type, x, I1(0)) for x in (a, b)]
    divide = c.module.functions.get("divide") or _emit_divide(c)
    size = c.b.call(divide.name, c.int_type, *sizes)
    return c.b.select(c.b.icmp_signed("<", c.b.xor(a, b), c.integer(0)), c.b.neg(size), size)


def _emit_divide(c: Context) -> ir.Function:
    """Long division without signs. LLVM's own calls a library that may be absent."""
    function = c.module.define("divide", c.int_type, [c.int_type] * 2)
    function.attributes += " noinline"
    b, (dividend, divisor) = Builder(c.module, function), function.arguments
    with b.unless(b.icmp_unsigned(">=", divisor, c.int_type(1 << _DIGIT))):
        b.ret(_by_digits(b, dividend, b.resize(divisor, I64)))
    b.ret(_by_bits(b, dividend, divisor))
    return function


def _by_digits(b: Builder, dividend: Scalar, divisor: Scalar) -> Scalar:
    kind = dividend.type
    quotient, rest = kind(0), I64(0)
    for shift in reversed(range(0, kind.width, _DIGIT)):
        digit = b.and_(b.resize(b.lshr(dividend, kind(shift)), I64), I64((1 << _DIGIT) - 1))
        part = b.or_(b.shl(rest, I64(_DIGIT)), digit)
        quotient = b.or_(
            quotient,
            b.shl(b.resize(b.binary("udiv", part, divisor), kind, signed=False), kind(shift)),
        )
        rest = b.binary("urem", part, divisor)
    return quotient


def _by_bits(b: Builder, dividend: Scalar, divisor: Scalar) -> Scalar:
    kind = dividend.type
    gap = b.sub(b.leading_zeros(divisor), b.leading_zeros(dividend))
    gap = b.select(b.icmp_signed("<", gap, kind(0)), kind(0), gap)
    starts = (dividend, b.shl(divisor, gap), kind(0))
    before, again, done = b.block, b.function.new_block(), b.function.new_block()
    b.branch(again)
    b.block = again
    rest, shifted, quotient = phis = [b.phi(kind) for _ in starts]
    fits = b.icmp_unsigned(">=", rest, shifted)
    ends = (
        b.select(fits, b.sub(rest, shifted), rest),
        b.lshr(shifted, kind(1)),
        b.or_(b.shl(quotient, kind(1)), b.resize(fits, kind)),
    )
    for phi, start, end in zip(phis, starts, ends):
        phi.add_incoming(start, before)
        phi.add_incoming(end, again)
    b.cbranch(b.icmp_unsigned("==", shifted, divisor), done, again)
    b.block = done
    return ends[2]
