"""Memory for values. Each scalar takes one cell.

Sequences live in an arena that is emptied after each position, so allocating is one addition and
nothing is ever freed.
"""

from collections.abc import Callable
from contextlib import suppress

from zermelo.compiler.core import ir
from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import I1, I64, POINTER
from zermelo.compiler.core.values import Scalar, Value, rebuild, scalars

ARENA_BYTES = 1 << 22
_FULL = (
    "one position's lists and tuples take too much memory",
    "Change one list in place, instead of making many",
)


def size_of(c: Context, static_type: Value | None) -> int:
    return len(scalars(static_type)) * c.cell if static_type else 0


def allocate(c: Context, count: Scalar, size: int) -> Scalar:
    """Room for `count` items of `size` bytes."""
    runtime = c.function.runtime
    c.require(c.b.icmp_unsigned("<", count, c.integer(1 << 24)), *_FULL)
    start = c.b.load(POINTER, runtime.arena)
    end = c.b.add(c.b.cast("ptrtoint", start, I64), c.b.mul(c.b.resize(count, I64), I64(size)))
    c.require(c.b.icmp_unsigned("<=", end, runtime.arena_end), *_FULL)
    c.b.store(c.address(start, count, size), runtime.arena)
    return start


def beginning(c: Context) -> Scalar:
    return c.b.cast("inttoptr", c.b.sub(c.function.runtime.arena_end, I64(ARENA_BYTES)), POINTER)


def write(c: Context, value: Value, base: Scalar, index: Scalar | int = 0) -> None:
    address = c.address(base, index, size_of(c, value))
    for cell, scalar in enumerate(scalars(value)):
        c.b.store(scalar, c.address(address, cell, c.cell))


def read(c: Context, static_type: Value, base: Scalar, index: Scalar | int = 0) -> Value:
    address = c.address(base, index, size_of(c, static_type))
    kinds = enumerate(c.scalar_types(static_type))
    leaves = [c.b.load(kind, c.address(address, cell, c.cell)) for cell, kind in kinds]
    return rebuild(static_type, iter(leaves), c.b.block)


def copy(c: Context, target: Scalar, source: Scalar, count: Scalar, size: int) -> None:
    length = c.b.mul(c.b.resize(count, I64), I64(size))
    c.b.intrinsic("llvm.memcpy.p0.p0.i64", ir.VOID, target, source, length, I1(0))


def repeat(c: Context, count: Scalar, body: Callable[[Scalar], None]) -> None:
    """A counted loop whose body changes no variable."""
    before, header, inside, after = c.b.block, c.block(), c.block(), c.block()
    c.b.branch(header)
    c.b.block = header
    index = c.b.phi(count.type)
    index.add_incoming(count.type(0), before)
    c.b.cbranch(c.b.icmp_signed("<", index, count), inside, after)
    c.b.block = inside
    variables = c.variables
    c.variables = dict(variables)
    with suppress(DeadEnd):
        body(index.narrowed(0, count.high - 1))
        index.add_incoming(c.b.binary("add nsw", index, count.type(1)), c.b.block)
        c.b.branch(header)
    c.variables = variables
    c.b.block = after
