"""Python's integers in a fixed width: each operation gives Python's answer, or bails out."""

from collections.abc import Callable

from zermelo.compiler.core import bounds, ir
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import branch
from zermelo.compiler.core.ir import F64, I1, I64
from zermelo.compiler.core.values import Int, Scalar, scalar_of
from zermelo.compiler.operations.division import wide_quotient

Operation = Callable[[Context, Scalar, Scalar], Scalar]

TOO_LARGE = "an integer grows too large"


def _checked(opcode: str, exact: Callable[[Scalar, Scalar], ir.Bounds]) -> Operation:
    def operation(c: Context, a: Scalar, b: Scalar) -> Scalar:
        if a.type.holds(*(limits := exact(a, b))):
            return getattr(c.b, opcode)(a, b)
        result, wrapped = c.b.with_overflow(opcode, a, b)
        c.require(c.b.not_(wrapped), TOO_LARGE, Cause.OVERFLOW)
        return result.narrowed(*limits)

    return operation


add = _checked("add", bounds.of_sum)
subtract = _checked("sub", bounds.of_difference)
multiply = _checked("mul", bounds.of_product)


def floor_divide(c: Context, a: Scalar, b: Scalar) -> Scalar:
    if (power := _power_of_two(b)) is not None:
        return c.b.ashr(a, c.integer(power))
    quotient, _, rounded_up = _divide(c, a, b)
    return c.b.sub(quotient, c.b.resize(rounded_up, c.int_type))


def modulo(c: Context, a: Scalar, b: Scalar) -> Scalar:
    if (power := _power_of_two(b)) is not None:
        return c.b.and_(a, c.integer((1 << power) - 1))
    _, remainder, rounded_up = _divide(c, a, b)
    result = c.b.select(rounded_up, c.b.add(remainder, b), remainder)
    return result.narrowed(min(b.low + 1, 0), max(b.high - 1, 0))


def shift_left(c: Context, a: Scalar, count: Scalar) -> Scalar:
    count = _shift_count(c, count)  # by the greatest count only 0 and -1 survive, and -1 must not
    shifted = c.b.shl(a, count)
    if (
        (limits := bounds.of_left_shift(a, count))
        and count.high < c.int_bits - 1
        and a.type.holds(*limits)
    ):
        return shifted
    intact = c.b.icmp_signed("==", c.b.ashr(shifted, count), a)
    if count.high == c.int_bits - 1:
        greatest = c.b.icmp_signed("==", count, c.integer(c.int_bits - 1))
        intact = c.b.select(greatest, c.b.icmp_signed("==", a, c.integer(0)), intact)
    c.require(intact, TOO_LARGE, Cause.OVERFLOW)
    return shifted.narrowed(*limits) if limits else shifted


def shift_right(c: Context, a: Scalar, count: Scalar) -> Scalar:
    return c.b.ashr(a, _shift_count(c, count))


def bit_count(c: Context, a: Scalar) -> Scalar:
    return c.b.count_ones(_magnitude(c, a))


def bit_length(c: Context, a: Scalar) -> Scalar:
    return c.b.sub(c.integer(c.int_bits), c.b.leading_zeros(_magnitude(c, a)))


def to_float(c: Context, a: Scalar) -> Scalar:
    """Only where it is exact: Python compares and divides large integers without rounding them."""
    reason = "an integer of more than 53 bits meets a float"
    c.require(c.b.within(a, -(2**53), 2**53), reason, "Keep to integers, with // for /")
    return c.b.cast("sitofp", c.b.resize(a, I64), F64)


def _magnitude(c: Context, a: Scalar) -> Scalar:
    """Without a sign, so even the least integer has one."""
    return a if a.low >= 0 else c.b.intrinsic(f"llvm.abs.i{c.int_bits}", c.int_type, a, I1(0))


def _power_of_two(number: Scalar) -> int | None:
    value = number.known
    return value.bit_length() - 1 if value and value > 0 and value.bit_count() == 1 else None


def _shift_count(c: Context, count: Scalar) -> Scalar:
    greatest = c.int_bits - 1
    c.require(c.b.within(count, 0, 1 << c.int_bits), "it shifts by a negative count")
    is_small = c.b.icmp_signed("<=", count, c.integer(greatest))
    return c.b.select(is_small, count, c.integer(greatest)).narrowed(0, greatest)


def _divide(c: Context, a: Scalar, b: Scalar) -> tuple[Scalar, Scalar, Scalar]:
    """C's quotient and remainder, and whether that quotient is above Python's."""
    zero = c.integer(0)
    if b.low <= 0 and b.high >= -1:
        c.require(c.b.icmp_signed("!=", b, zero), "it divides by zero")
        is_least = c.b.icmp_signed("==", a, c.integer(-(1 << c.int_bits - 1)))
        overflows = c.b.and_(is_least, c.b.icmp_signed("==", b, c.integer(-1)))
        c.require(c.b.not_(overflows), TOO_LARGE, Cause.OVERFLOW)

    def narrow() -> Int:
        quotient = c.b.binary("sdiv", c.b.resize(a, I64), c.b.resize(b, I64))
        return Int(c.b.resize(quotient, c.int_type))

    if c.int_bits == 64:
        quotient = narrow().ir
    else:
        small = c.b.and_(*(c.b.within(x, 1 - 2**63, 2**63 - 1) for x in (a, b)))
        quotient = scalar_of(branch(c, small, narrow, lambda: Int(wide_quotient(c, a, b))))
    if a.low >= 0 and b.low > 0:
        quotient = quotient.narrowed(a.low // b.high, a.high // b.low)
        return quotient, c.b.sub(a, c.b.mul(quotient, b)), I1(0)
    quotient = quotient.narrowed(-(most := max(-a.low, a.high)), most)
    remainder = c.b.sub(a, c.b.mul(quotient, b))
    opposite = c.b.icmp_signed("<", c.b.xor(remainder, b), zero)
    return quotient, remainder, c.b.and_(opposite, c.b.icmp_signed("!=", remainder, zero))
