"""A solution as a table's rows: both strategies and the certificate, one row a representative."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from zermelo.formats.export.listing import NO_DISTANCE, Listed, Listing
from zermelo.formats.table import Row, as_field, write_rows
from zermelo.keys.columns import mapped
from zermelo.model.blame import move_text
from zermelo.model.text import value_text
from zermelo.model.types import PLAYER_NAMES
from zermelo.runtime.work import Work
from zermelo.store.solved import Solved
from zermelo.store.table import Table


def write_table(path: Path, solved: Solved, work: Work) -> None:
    listing = Listing(solved, work, "The table was not written")

    def rows() -> Iterator[Row]:
        for listed in listing.backwards():
            value, distance, *certificate = _numbers(solved.table, listing, listed)
            moves = listing.best_moves(listed, lambda move: as_field(move_text(move)), "")
            players = mapped(PLAYER_NAMES.__getitem__, listed.turns)
            texts = map(as_field, listing.texts(listed.keys))
            yield from zip(texts, players, value, distance, moves, *certificate)

    write_rows(path, solved.table, rows(), work)


def _numbers(table: Table, listing: Listing, listed: Listed) -> tuple[Any, ...]:
    """Columns of the value, the distance, and with chance the bounds."""
    first, second = (listed.columns[name] for name in table.values.columns)
    if not table.is_exact:
        middle, lower, upper = (mapped(repr, c) for c in ((first + second) / 2, first, second))
        return middle, repeat(""), lower, upper, repeat("0"), repeat("0")
    value = mapped(lambda code: value_text(table.values.value(code)), first)
    if not table.has_chance:
        return value, mapped(lambda n: str(n) * (n != NO_DISTANCE), listing.distances(listed))
    ranks = (mapped(str, second * is_so) for is_so in (first > 0, first < 0))
    return value, repeat(""), value, value, *ranks
