"""Where a plot may be written."""

from importlib.util import find_spec
from pathlib import Path

from zermelo.formats.files import check_writable
from zermelo.model.errors import ZermeloError

_FORMATS = (".png", ".svg", ".pdf")


def check_plot(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise ZermeloError(f"Cannot plot to {path}. End the name with {', '.join(_FORMATS)}.")
    if find_spec("matplotlib") is None:
        raise ZermeloError(
            "--plot needs matplotlib, the plot extra. Install it with: pip install matplotlib"
        )
    check_writable(path)
