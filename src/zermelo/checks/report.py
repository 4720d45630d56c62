"""What the checks found."""

from typing import Any, Literal, NamedTuple


class Finding(NamedTuple):
    """A fault or a warning. `line` holds the moves that lead to it from `start`, if it has one."""

    check: str
    message: str
    start: str | None = None
    line: tuple[str, ...] | None = None
    shortest: bool = False  # whether every shorter line was tried

    def __str__(self) -> str:
        if self.line is None:
            return self.message
        if not self.line:
            return f"{self.message}\nPlay starts there."
        kind = "The shortest line" if self.shortest else "A line"
        return f"{self.message}\n{kind} from {self.start}: {', '.join(self.line)}"


class Size(NamedTuple):
    """How many positions `solve` would store. A `floor` is an estimate that is likely too low."""

    positions: int
    kind: Literal["exact", "estimate", "floor"]


class Speed(NamedTuple):
    """Positions a second, on one thread. None where it could not be measured."""

    compiled: int | None
    interpreted: int | None


class Report(NamedTuple):
    """Made by `zermelo.check`."""

    faults: list[Finding]
    warnings: list[Finding]
    checked: int  # positions
    complete: bool  # whether those are all that can be reached
    compiles: bool
    note: str | None
    key_bits: int | None
    speed: Speed
    size: Size | None
    plan: Any = None  # the `solvers.plan.Plan` by which `solve` would go, wherever there is a size

    @property
    def ok(self) -> bool:
        return not self.faults
