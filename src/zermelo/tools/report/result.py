"""What `zermelo.report` gives."""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, NamedTuple

from zermelo.formats.games import as_path
from zermelo.model.errors import ZermeloError
from zermelo.tools.report.json_record import comparison_record, record
from zermelo.tools.report.page import comparison_body, in_notebook, report_body, write_page
from zermelo.tools.report.records import Measures, Variant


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
        write_page(as_path(path, "write_html"), self.game, report_body(self))

    def _repr_html_(self) -> str:
        return in_notebook(self.game, report_body(self))


class Comparison(NamedTuple):
    """Reports on several forms of a game, side by side."""

    game: str
    variants: list[Variant]

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(variant.label for variant in self.variants)}>"

    def to_json(self) -> dict[str, Any]:
        return comparison_record(self.game, self.variants)

    def write_html(self, path: str | PathLike[str]) -> None:
        write_page(as_path(path, "write_html"), self.game, comparison_body(self.variants))

    def _repr_html_(self) -> str:
        return in_notebook(self.game, comparison_body(self.variants))


def compared(game: str, rows: Mapping[str, tuple[list[str], Callable[[], Report]]]) -> Comparison:
    """By its label, each row has its parameters and makes its report. If all fail, so does this."""
    variants: list[Variant] = []
    if not rows:
        raise ZermeloError("There is nothing to compare. Give at least one game.")
    for label, (parameters, make) in rows.items():
        try:
            variants.append(Variant(parameters, label, make(), None))
        except ZermeloError as error:
            variants.append(Variant(parameters, label, None, str(error)))
            if len(variants) == len(rows) and all(variant.error for variant in variants):
                raise type(error)(f"Every variant failed. The last was {label}: {error}") from error
    return Comparison(game, variants)
