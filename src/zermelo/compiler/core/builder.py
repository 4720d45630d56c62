"""Write LLVM instructions at the end of a block.

Each integer carries its bounds. An instruction whose result they settle is not written, and so
most checks for overflow and for an index out of range never are.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from zermelo.compiler.core import bounds
from zermelo.compiler.core.ir import (
    F64,
    I1,
    POINTER,
    VOID,
    Block,
    Bounds,
    Function,
    Module,
    Phi,
    Scalar,
    Type,
)
from zermelo.compiler.core.origins import Choice, Field, Linear, Merge

_TESTS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_LIKELY = ', !prof !{!"branch_weights", i32 1048576, i32 1}'


class Builder:
    def __init__(self, module: Module, function: Function) -> None:
        self._module, self.function = module, function
        self.block = function.new_block()
        self._numbers = count()

    # Integers. They wrap.

    def add(self, a: Scalar, b: Scalar) -> Scalar:
        a, b = (b, a) if b.known is None else (a, b)
        if b.known == 0:
            return a
        origin = None if b.known is None else Linear(a, 1, b.known)
        return self._arithmetic("add", a, b, bounds.of_sum(a, b), origin)

    def sub(self, a: Scalar, b: Scalar) -> Scalar:
        if b.known == 0:
            return a
        origin = None if a.known is None else Linear(b, -1, a.known)
        origin = origin if b.known is None else Linear(a, 1, -b.known)
        return self._arithmetic("sub", a, b, bounds.of_difference(a, b), origin)

    def mul(self, a: Scalar, b: Scalar) -> Scalar:
        return self._arithmetic("mul", a, b, bounds.of_product(a, b)) if b.known != 1 else a

    def shl(self, a: Scalar, b: Scalar) -> Scalar:
        return self._arithmetic("shl", a, b, bounds.of_left_shift(a, b)) if b.known != 0 else a

    def ashr(self, a: Scalar, b: Scalar) -> Scalar:
        return self.binary("ashr", a, b, bounds.of_right_shift(a, b)) if b.known != 0 else a

    def lshr(self, a: Scalar, b: Scalar) -> Scalar:
        if b.known == 0:
            return a
        return self.binary("lshr", a, b, bounds.of_unsigned_right_shift(a, b))

    def and_(self, a: Scalar, b: Scalar) -> Scalar:
        if a.type is I1 and 1 in (a.known, b.known):
            return b if a.known == 1 else a
        return self.binary("and", a, b, bounds.of_and(a, b))

    def or_(self, a: Scalar, b: Scalar) -> Scalar:
        return self.binary("or", a, b, bounds.of_or(a, b)) if a.known != 0 else b

    def xor(self, a: Scalar, b: Scalar) -> Scalar:
        return self.binary("xor", a, b, bounds.of_xor(a, b))

    def not_(self, a: Scalar) -> Scalar:
        return self.xor(a, a.type(-1))

    def neg(self, a: Scalar) -> Scalar:
        return self.sub(a.type(0), a)

    def field(self, word: Scalar, offset: int, bits: int) -> Scalar:
        if not bits:
            return word.type(0)
        found = self.and_(self.lshr(word, word.type(offset)), word.type((1 << bits) - 1))
        return found.made_by(Field(word, offset, bits)) if bits < word.type.width else found

    def count_ones(self, a: Scalar) -> Scalar:
        return self.intrinsic(f"llvm.ctpop.{a.type.name}", a.type, a).narrowed(0, a.type.width)

    def leading_zeros(self, a: Scalar) -> Scalar:
        zeros = self.intrinsic(f"llvm.ctlz.{a.type.name}", a.type, a, I1(0))
        return zeros.narrowed(a.type.width - a.high.bit_length() if a.low >= 0 else 0, a.type.width)

    def binary(self, opcode: str, a: Scalar, b: Scalar, exact: Bounds | None = None) -> Scalar:
        """Any instruction whose operands and result are of one type."""
        return self._value(a.type, f"{opcode} {a.type.name} {a.name}, {b.name}", exact)

    def with_overflow(self, opcode: str, a: Scalar, b: Scalar) -> tuple[Scalar, Scalar]:
        """The result of add, sub or mul, and whether it wrapped."""
        name, pair = f"llvm.s{opcode}.with.overflow.{a.type.name}", Type(f"{{{a.type.name}, i1}}")
        extract = f"extractvalue {self.intrinsic(name, pair, a, b)}"
        return self._value(a.type, f"{extract}, 0"), self._value(I1, f"{extract}, 1")

    def resize(self, a: Scalar, kind: Type, signed: bool = True) -> Scalar:
        if a.type is kind:
            return a
        exact = (a.low, a.high)
        if a.type.width > kind.width:
            resized = self.cast("trunc", a, kind, exact)
        elif a.low < 0 and not signed:
            return self.cast("zext", a, kind, (0, (1 << a.type.width) - 1))
        else:
            resized = self.cast("sext" if a.low < 0 else "zext", a, kind, exact)
        return resized.made_by(Linear(a, 1, 0)) if kind.holds(*exact) else resized

    def cast(self, opcode: str, a: Scalar, kind: Type, exact: Bounds | None = None) -> Scalar:
        return self._value(kind, f"{opcode} {a} to {kind.name}", exact)

    # Tests and choices.

    def icmp_signed(self, symbol: str, a: Scalar, b: Scalar) -> Scalar:
        return self._icmp("s", symbol, a, b, bounds.of_comparison(symbol, a, b))

    def icmp_unsigned(self, symbol: str, a: Scalar, b: Scalar) -> Scalar:
        exact = bounds.of_comparison(symbol, a, b) if min(a.low, b.low) >= 0 else None
        return self._icmp("u", symbol, a, b, exact)

    def within(self, a: Scalar, low: int, high: int) -> Scalar:
        low, high = max(low, a.low), min(high, a.high)
        if low > high or (low, high) == (a.low, a.high):
            return I1(low <= high)
        return self.icmp_unsigned("<=", self.sub(a, a.type(low)), a.type(high - low))

    def fcmp(self, symbol: str, a: Scalar, b: Scalar) -> Scalar:
        """As in Python, only != holds of NaN."""
        test = "une" if symbol == "!=" else f"o{_TESTS[symbol]}"
        return self._value(I1, f"fcmp {test} {a}, {b.name}")

    def fneg(self, a: Scalar) -> Scalar:
        return self._value(F64, f"fneg {a}")

    def select(self, condition: Scalar, a: Scalar, b: Scalar) -> Scalar:
        if condition.known is not None:
            return a if condition.known else b
        chosen = self._value(a.type, f"select {condition}, {a}, {b}", bounds.of_either(a, b))
        return chosen.made_by(Choice(self.block, condition, (a, b)))

    def phi(self, kind: Type, exact: Bounds | None = None) -> Phi:
        self.block.phis.append(phi := Phi(kind, self._name(), exact))
        return phi

    def merge(self, scalars: Sequence[Scalar], sources: Sequence[Block]) -> Scalar:
        """Whichever scalar belongs to the block that came before."""
        if all(scalar is scalars[0] for scalar in scalars):
            return scalars[0]
        low, high = bounds.of_either(*scalars)
        if low == high:
            return scalars[0].type(low)
        phi = self.phi(scalars[0].type, (low, high))
        for scalar, source in zip(scalars, sources):
            phi.add_incoming(scalar, source)
        return phi.made_by(Merge(self.block, sources, scalars))

    # Memory and calls.

    def local(self, kind: Type, length: int = 1) -> Scalar:
        """Room on the stack, for the whole of the function."""
        with self.inside(self.function.blocks[0]):
            return self._value(POINTER, f"alloca [{length} x {kind.name}], align 16")

    def address(self, base: Scalar, index: Scalar, size: int) -> Scalar:
        if index.known == 0:
            return base
        return self._value(POINTER, f"getelementptr inbounds [{size} x i8], {base}, {index}")

    def load(self, kind: Type, address: Scalar) -> Scalar:
        return self._value(kind, f"load {kind.name}, {address}, align {_alignment(kind)}")

    def load_constant(self, kind: Type, address: Scalar, exact: Bounds | None = None) -> Scalar:
        """From memory that nothing changes."""
        text = f"load {kind.name}, {address}, align {_alignment(kind)}, !invariant.load !{{}}"
        if exact and exact[1] - exact[0] < kind.greatest - kind.least:
            text += f", !range !{{{kind(exact[0])}, {kind(exact[1] + 1)}}}"
        return self._value(kind, text, exact)

    def store(self, scalar: Scalar, address: Scalar) -> None:
        text = f"store {scalar}, {address}, align {_alignment(scalar.type)}"
        self.block.instructions.append(text)

    def call(self, name: str, result: Type, *arguments: Scalar) -> Scalar:
        text = f"call {result.name} {name}({', '.join(map(str, arguments))})"
        if result is not VOID:
            return self._value(result, text)
        self.block.instructions.append(text)
        return Scalar(VOID, "")

    def intrinsic(self, name: str, result: Type, *arguments: Scalar) -> Scalar:
        self._module.declare(name, result, arguments)
        return self.call(f"@{name}", result, *arguments)

    # The ends of blocks.

    def branch(self, target: Block) -> None:
        self._end(f"br label %{target.name}")

    def cbranch(self, condition: Scalar, yes: Block, no: Block, likely: bool = False) -> None:
        self._end(f"br {condition}, label %{yes.name}, label %{no.name}{_LIKELY * likely}")

    def switch(self, index: Scalar, targets: Sequence[Block]) -> None:
        cases = [f"{index.type(at)}, label %{target.name}" for at, target in enumerate(targets)]
        self._end(f"switch {index}, label %{targets[0].name} [{' '.join(cases[1:])}]")

    def ret(self, result: Scalar) -> None:
        self._end(f"ret {result}")

    def unreachable(self) -> None:
        self._end("unreachable")

    @contextmanager
    def unless(self, condition: Scalar, likely: bool = False) -> Iterator[None]:
        """For instructions that run only if the condition fails."""
        otherwise, onward = self.function.new_block(), self.function.new_block()
        self.cbranch(condition, onward, otherwise, likely)
        self.block = otherwise
        yield
        if not self.block.end:
            self.branch(onward)
        self.block = onward

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        """For instructions that belong in an earlier block."""
        present, self.block = self.block, block
        try:
            yield
        finally:
            self.block = present

    def _arithmetic(
        self, opcode: str, a: Scalar, b: Scalar, exact: Bounds | None, origin: Linear | None = None
    ) -> Scalar:
        if exact and a.type.holds(*exact):
            return self.binary(f"{opcode} nsw", a, b, exact).made_by(origin)
        return self.binary(opcode, a, b, exact)

    def _icmp(self, sign: str, symbol: str, a: Scalar, b: Scalar, exact: Bounds | None) -> Scalar:
        test = _TESTS[symbol] if symbol in ("==", "!=") else sign + _TESTS[symbol]
        return self._value(I1, f"icmp {test} {a.type.name} {a.name}, {b.name}", exact)

    def _value(self, kind: Type, text: str, exact: Bounds | None = None) -> Scalar:
        if exact and exact[0] == exact[1]:
            return kind(exact[0])
        name = self._name()
        self.block.instructions.append(f"{name} = {text}")
        return Scalar(kind, name, exact if exact and kind.holds(*exact) else None)

    def _name(self) -> str:
        return f"%v{next(self._numbers)}"

    def _end(self, text: str) -> None:
        assert not self.block.end
        self.block.end = text


def _alignment(kind: Type) -> int:
    return min(8, max(kind.width // 8, 1))
