"""The bad lines of a list of positions. They do not keep the other lines from their answers."""

from zermelo.cli import output
from zermelo.model.errors import ZermeloError

_SHOWN = 10


class BadLines:
    def __init__(self, file: str | None, json: bool) -> None:
        self._file, self._json = file, json
        self._found: list[str] = []

    def add(self, line: int, text: str | None, error: ZermeloError) -> None:
        self._found.append(f"{self._file}:{line}: {error}")
        if self._json:
            output.json_result({"position": text, "error": str(error)})

    def raise_any(self) -> None:
        if self._found:
            left = len(self._found) - _SHOWN
            more = f"\n... and {left:,} more lines." if left > 0 else ""
            raise ZermeloError("\n".join(self._found[:_SHOWN]) + more)
