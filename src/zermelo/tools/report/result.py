"""What `zermelo.report` gives."""

from os import PathLike
from typing import Any

from zermelo.formats.games import as_path
from zermelo.tools.report.json_record import record
from zermelo.tools.report.page import report_page, write_page
from zermelo.tools.report.records import Measures


class Report(Measures):
    """The design of a game in figures. Made by `zermelo.report`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<Report on {self.game}: value {self.value}, {self.positions:,} positions>"

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints, as dicts, lists, numbers and text."""
        return record(self)

    def write_html(self, path: str | PathLike[str]) -> None:
        """Write one page with charts, which needs no other file."""
        write_page(as_path(path, "write_html"), report_page(self))
