"""A position's moves as a table for people."""

from collections.abc import Sequence

from zermelo.cli.output import columns
from zermelo.model.blame import move_text
from zermelo.model.presenter import Presenter
from zermelo.model.rules import Rules
from zermelo.model.types import Move, Position


def move_table(
    rules: Rules, p: Position, heads: Sequence[str], rows: Sequence[Sequence[Move]], align: str
) -> list[str]:
    """Each row starts with a move from `p`. If any is spelt unlike its label, both are shown."""
    presenter = Presenter(rules)
    cells = [(presenter.spell(p, move), move_text(move), *rest) for move, *rest in rows]
    if all(spelling == label for spelling, label, *_ in cells):
        return columns([heads, *(row[1:] for row in cells)], align)
    return columns([(heads[0], "label", *heads[1:]), *cells], "<" + align)
