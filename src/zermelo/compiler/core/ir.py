"""LLVM assembly as text: types, scalars, blocks and functions.

The rules are translated at every start, and llvmlite's own classes for this are several times
slower than strings.
"""

import struct
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any


class Type:
    """Call it to make a constant. Integers are signed, but for those of one bit."""

    def __init__(self, name: str, width: int = 64) -> None:
        self.name, self.width = name, width
        self.least = 0 if width == 1 else -(1 << width - 1)
        self.greatest = self.least + (1 << width) - 1

    def __call__(self, number: float) -> "Scalar":
        if self is F64:
            return Scalar(self, "0x" + struct.pack(">d", number).hex())
        if self is POINTER:
            return Scalar(self, "null")
        wrapped = (int(number) - self.least) % (1 << self.width) + self.least
        return Scalar(self, str(wrapped), (wrapped, wrapped))

    def holds(self, low: int, high: int) -> bool:
        return self.least <= low and high <= self.greatest


@cache
def integer_type(width: int) -> Type:
    return Type(f"i{width}", width)


I1, I8, I16, I64 = map(integer_type, (1, 8, 16, 64))
F64, POINTER, VOID = Type("double"), Type("ptr"), Type("void")

Bounds = tuple[int, int]  # the least and the greatest that an integer can be


class Scalar:
    """A register, a constant or an address. An integer whose bounds meet is `known`."""

    __slots__ = ("high", "known", "low", "name", "origin", "type")

    def __init__(self, kind: Type, name: str, bounds: Bounds | None = None) -> None:
        self.type, self.name = kind, name
        self.low, self.high = bounds or (kind.least, kind.greatest)
        self.known = self.low if self.low == self.high else None
        self.origin: Any = None  # see origins.py

    def __str__(self) -> str:
        return f"{self.type.name} {self.name}"

    def narrowed(self, low: int, high: int) -> "Scalar":
        """The same integer, for code that only runs if it is within these bounds."""
        low, high = max(low, self.low), min(high, self.high)
        if low > high or (low, high) == (self.low, self.high):
            return self
        if low == high:
            return self.type(low)
        return Scalar(self.type, self.name, (low, high)).made_by(self.origin)

    def made_by(self, origin: object) -> "Scalar":
        if self.known is None:
            self.origin = origin
        return self


class Phi(Scalar):
    """A scalar that depends on the block that came before. It is its own instruction."""

    __slots__ = ("_incoming",)

    def __init__(self, kind: Type, name: str, bounds: Bounds | None) -> None:
        super().__init__(kind, name, bounds)
        self._incoming: list[str] = []

    def add_incoming(self, scalar: Scalar, source: "Block") -> None:
        self._incoming.append(f"[{scalar.name}, %{source.name}]")

    def instruction(self) -> str:
        return f"{self.name} = phi {self.type.name} {', '.join(self._incoming)}"


class Block:
    """Its start and its end are kept apart, so that it can be added to at any time."""

    __slots__ = ("end", "instructions", "name", "phis")

    def __init__(self, name: str) -> None:
        self.name, self.end = name, ""
        self.phis: list[Phi] = []
        self.instructions: list[str] = []

    def __len__(self) -> int:
        return len(self.phis) + len(self.instructions) + 1


class Function:
    def __init__(self, name: str, result: Type, parameters: Sequence[Type]) -> None:
        self.name, self.result = name, result
        self.arguments = [Scalar(kind, f"%a{place}") for place, kind in enumerate(parameters)]
        self.blocks: list[Block] = []
        self.linkage, self.attributes = "internal", "nounwind"

    def new_block(self) -> Block:
        self.blocks.append(block := Block(f"b{len(self.blocks)}"))
        return block

    def lines(self) -> Iterator[str]:
        signature = f"{self.result.name} {self.name}({', '.join(map(str, self.arguments))})"
        yield f"define {self.linkage} {signature} {self.attributes} {{"
        for block in self.blocks:
            yield f"{block.name}:"
            yield from map(Phi.instruction, block.phis)
            yield from block.instructions
            yield block.end
        yield "}"


class Module:
    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self._intrinsics: dict[str, str] = {}
        self._tables: dict[bytes, Scalar] = {}

    def define(self, name: str, result: Type, parameters: Sequence[Type]) -> Function:
        assert name not in self.functions
        function = self.functions[name] = Function(f"@{name}", result, parameters)
        return function

    def declare(self, name: str, result: Type, arguments: Sequence[Scalar]) -> None:
        if name not in self._intrinsics:
            parameters = ", ".join(argument.type.name for argument in arguments)
            self._intrinsics[name] = f"declare {result.name} @{name}({parameters})"

    def table(self, data: bytes) -> Scalar:
        return self._tables.setdefault(data, Scalar(POINTER, f"@table{len(self._tables)}"))

    def text(self) -> str:
        lines = list(self._intrinsics.values())
        for data, table in self._tables.items():
            escaped = "\\" + data.hex("\\") if data else ""
            lines.append(
                f'{table.name} = private constant [{len(data)} x i8] c"{escaped}", align 16'
            )
        for function in self.functions.values():
            lines += function.lines()
        return "\n".join(lines)
