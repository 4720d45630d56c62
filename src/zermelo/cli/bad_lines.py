"""The bad lines of a list of positions. They do not keep the other lines from their answers."""

from zermelo.cli import output
from zermelo.model.errors import ZermeloError

_SHOWN = 10


class BadLines:
    def __init__(self, file: str | None, json: bool) -> None:
        self._file, self._json = file, json
        self._shown: list[str] = []
        self._count = 0

    def add(self, line: int, text: str | None, error: ZermeloError) -> None:
        self._count += 1
        if self._count <= _SHOWN:
            self._shown.append(f"{self._file}:{line}: {error}")
        if self._json:
            output.json_result({"position": text, "error": str(error)})

    def raise_any(self) -> None:
        if self._count:
            left = self._count - _SHOWN
            more = f"\n... and {left:,} more lines." if left > 0 else ""
            raise ZermeloError("\n".join(self._shown) + more)
