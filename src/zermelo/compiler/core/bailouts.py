"""Why native code hands a position to the interpreter, and what would spare it that."""

import enum
from typing import NamedTuple, TypeAlias


class DeadEnd(Exception):
    """Control does not go on from here. Whatever split the path catches this."""


class Cause(enum.Enum):
    """The causes that have nothing to do with how the rules are worded, each with its advice."""

    RAISES = "This exception is left to the interpreter: test with `if` beforehand"
    OVERFLOW = "Keep integers under 570 bits, with a mask or a modulus"
    SET_MEMBER = "Keep the members of sets small"
    NUMERAL = "Keep such numbers under 1,000, or make the move a tuple"
    LAYOUT = "Keep each field to one kind of value, and give its range in limits()"


Remedy: TypeAlias = Cause | str  # for what does not compile, the text says how else to write it


ORDER = "it depends on the order of a set or a dict", "Loop over sorted(...) of it, or keep a list"


class Place(NamedTuple):
    filename: str
    line: int
    text: str


class Bailout(NamedTuple):
    reason: str
    remedy: Remedy
    place: Place | None

    @property
    def advice(self) -> str:
        return self.remedy if isinstance(self.remedy, str) else self.remedy.value

    def __str__(self) -> str:
        if self.place is None:
            return f"{self.reason[0].upper()}{self.reason[1:]}. {self.advice}."
        filename, line, text = self.place
        quoted = f"\n    {text}" if text else ""
        return f"{filename}, line {line}: {self.reason}. {self.advice}.{quoted}"


class CompilerError(Exception):
    """None of the rules can run compiled. The message says why, as a Bailout does."""

    def __init__(self, reason: str, advice: str, place: Place | None = None) -> None:
        super().__init__(str(Bailout(reason, advice, place)))

    @classmethod
    def from_fault(cls, error: Exception, place: Place | None = None) -> "CompilerError":
        """For an exception in the compiler itself."""
        reason = f"the compiler failed with {type(error).__name__}, which is a fault in zermelo"
        return cls(reason, "Please report it. Meanwhile, plainer wording may get round it", place)
