"""What comparing a table gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Fault(NamedTuple):
    """A wrong cell. If its column is "position", that position cannot be reached."""

    line: int
    position: str
    column: str
    given: str
    right: str


@dataclass(frozen=True)
class Comparison:
    path: Path
    relative: bool
    rows: int
    faults: list[Fault]
    covered: int  # representatives that have a row
    positions: int
    checked: list[str]  # columns
    unchecked: list[str]  # columns with our headings that follow some other convention
    ignored: list[str]  # columns with other headings
    other_side_fits: bool  # most values would be right if `relative` were the opposite

    @property
    def is_right(self) -> bool:
        return not self.faults

    @property
    def wrong_rows(self) -> int:
        return len({fault.line for fault in self.faults})
