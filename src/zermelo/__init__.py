"""Solve two-player games from their rules, exactly and with a proof.

The names in `__all__`, `zermelo.games`, `zermelo.trees` and `zermelo.variants` are public.
Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zermelo.model.errors import ResourceError, VerificationError, ZermeloError
from zermelo.model.game import Game
from zermelo.model.hooks import DenseTables, SearchHooks
from zermelo.model.impartial import Impartial
from zermelo.model.presentation import Commentary, Picture, Presentation
from zermelo.model.symmetries import Symmetries

if TYPE_CHECKING:
    from zermelo.api.checking import check
    from zermelo.api.graphs import read_graph
    from zermelo.api.loading import load
    from zermelo.api.searching import search
    from zermelo.api.solution import Solution
    from zermelo.api.solving import solve
    from zermelo.api.verifying import verify
    from zermelo.formats.adapters import adapt
    from zermelo.searchers.result import SearchResult
    from zermelo.tools.explorer.opening import explore
    from zermelo.tools.grade.batched import batched
    from zermelo.tools.grade.grading import grade
    from zermelo.tools.grundy.values import grundy
    from zermelo.tools.matches.odds import match
    from zermelo.tools.report.making import report

__all__ = [
    "Commentary",
    "DenseTables",
    "Game",
    "Impartial",
    "Picture",
    "Presentation",
    "ResourceError",
    "SearchHooks",
    "SearchResult",
    "Solution",
    "Symmetries",
    "VerificationError",
    "ZermeloError",
    "adapt",
    "batched",
    "check",
    "explore",
    "grade",
    "grundy",
    "load",
    "match",
    "read_graph",
    "report",
    "search",
    "solve",
    "verify",
]

# These bring in NumPy, which a rules file or a quick command should not have to wait for.
_LATE = {
    "SearchResult": "searchers.result",
    "Solution": "api.solution",
    "adapt": "formats.adapters",
    "check": "api.checking",
    "batched": "tools.grade.batched",
    "explore": "tools.explorer.opening",
    "grundy": "tools.grundy.values",
    "grade": "tools.grade.grading",
    "load": "api.loading",
    "match": "tools.matches.odds",
    "read_graph": "api.graphs",
    "report": "tools.report.making",
    "search": "api.searching",
    "solve": "api.solving",
    "verify": "api.verifying",
}
_PACKAGES = ("games", "trees", "variants")


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"zermelo.{name}")
    if name not in _LATE:
        raise AttributeError(f"module 'zermelo' has no attribute {name!r}")
    return getattr(import_module(f"zermelo.{_LATE[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_PACKAGES]
