"""Where a plot may be written, and how."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from zermelo.formats.fonts import Fonts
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


@contextmanager
def plotting(
    path: Path, texts: list[str], size: tuple[float, float]
) -> Iterator[tuple[Any, Callable[[str], str]]]:
    """A figure that is then written, and a function that makes the user's texts drawable."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    fonts = Fonts(texts)
    plain = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    look: Any = {**plain, "font.family": fonts.families}
    with rc_context(look):
        yield (figure := Figure(figsize=size, dpi=120, layout="constrained")), fonts.drawable
        with PLOT.writing(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower())
