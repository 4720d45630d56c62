"""How an integer came about, where that helps `words` to handle many of them at once.

Integers whose origins have the same `group` came about together.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from zermelo.compiler.core.ir import Block, Scalar


class Linear(NamedTuple):
    """Exactly `sign * scalar + bias`."""

    scalar: Scalar
    sign: int
    bias: int


class Field(NamedTuple):
    """Some bits of a word."""

    word: Scalar
    offset: int
    bits: int

    @property
    def group(self) -> Hashable:
        return self.word


class Choice(NamedTuple):
    """The first of two options if the condition holds, and otherwise the second."""

    block: Block
    condition: Scalar
    options: Sequence[Scalar]

    @property
    def group(self) -> Hashable:
        return self.block, self.condition


class Merge(NamedTuple):
    """The option of whichever source led to the block."""

    block: Block
    sources: Sequence[Block]
    options: Sequence[Scalar]

    @property
    def group(self) -> Hashable:
        return self.block


class Replacement(NamedTuple):
    """The item at `place` in a row, once `new` has been put `at` a place that is in the row."""

    block: Block
    at: Scalar
    new: Scalar
    length: int
    place: int
    old: Scalar

    @property
    def group(self) -> Hashable:
        return self.block, self.at, self.new.name
