"""Where a plot may be written."""

from importlib.util import find_spec
from pathlib import Path

from zermelo.formats.outputs import PLOT
from zermelo.model.errors import ZermeloError


def check_plot(path: Path) -> None:
    if path.suffix.lower() not in PLOT.extensions:
        raise ZermeloError(
            f"Cannot plot to {path}. End the name with {', '.join(PLOT.extensions)}."
        )
    if find_spec("matplotlib") is None:
        raise ZermeloError(
            "--plot needs matplotlib, the plot extra. Install it with: pip install matplotlib"
        )
    PLOT.check(path)
