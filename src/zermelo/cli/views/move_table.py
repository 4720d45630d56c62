"""A position's moves as a table for people."""

from collections.abc import Iterable, Sequence
from itertools import islice

from zermelo.cli.output import columns
from zermelo.model.blame import move_text
from zermelo.model.presenter import Presenter
from zermelo.model.rules import Rules
from zermelo.model.types import Move, Position

_MOST_SHOWN = 1000


def move_table(
    rules: Rules, p: Position, heads: Sequence[str], rows: Iterable[Sequence[Move]], align: str
) -> list[str]:
    """Each row starts with a move from `p`. If any is spelt unlike its label, both are shown."""
    presenter, shown = Presenter(rules), islice(rows := iter(rows), _MOST_SHOWN)
    cells = [(presenter.spell(p, move), move_text(move), *rest) for move, *rest in shown]
    left = sum(1 for _ in rows)
    more = [f"  ... and {left:,} more. --json gives them all."] * bool(left)
    if all(spelling == label for spelling, label, *_ in cells):
        return columns([heads, *(row[1:] for row in cells)], align) + more
    return columns([(heads[0], "label", *heads[1:]), *cells], "<" + align) + more
