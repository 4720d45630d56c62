"""The cells of a graph's CSV file, column by column.

Cells become numbers as they are read, so only each distinct text is ever tidied or parsed.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from zermelo.formats.graph_files.extras import is_wanted
from zermelo.formats.graph_files.legend import ENDS, ROLES, Legend
from zermelo.formats.lexicon import EMPTY, Lexicon
from zermelo.formats.sheets import Sheet
from zermelo.model.errors import ZermeloError, quoted
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work


class Column(NamedTuple):
    texts: list[str]
    cells: Array  # for each row: a place in `texts`, or EMPTY

    def holds(self, texts: Container[str]) -> Array:
        """Which rows have one of these."""
        return np.array([*(text in texts for text in self.texts), False])[self.cells]


class Rows(NamedTuple):
    sheet: Sheet
    lines: Array
    alone: Array  # whether the row has no separator
    source: Column
    target: Column  # shares its texts with `source`
    player: Column
    payoff: Column
    probability: Column
    move: Column
    extras: list[tuple[str, Column]]

    @property
    def details(self) -> tuple[Column, ...]:
        return self.player, self.payoff, self.probability, self.move

    def only(self, kept: Array) -> "Rows":
        def cut(column: Column) -> Column:
            return Column(column.texts, column.cells[kept])

        source, target, player, payoff, probability, move = map(cut, self[3:9])
        extras = [(name, cut(column)) for name, column in self.extras]
        lines, alone = self.lines[kept], self.alone[kept]
        return Rows(
            self.sheet, lines, alone, source, target, player, payoff, probability, move, extras
        )

    def fault(self, row: int, problem: str, of_target: bool = False) -> ZermeloError:
        column = self.target if of_target and self.target.cells[row] != EMPTY else self.source
        name = quoted(column.texts[column.cells[row]])
        return self.sheet.fault(self.lines[row], f"{name} {problem}")


def read_rows(sheet: Sheet, legend: Legend, work: Work) -> Rows:
    others = _extra_columns(sheet, legend)
    places = [*(sheet.columns[role] for role in ROLES if role in sheet.columns), *others]
    names, lexicons = Lexicon(work), {place: Lexicon(work) for place in places}
    parts: dict[str | int, list[Array]] = defaultdict(list)
    for cells in sheet.chunks(work):
        ends = np.stack([cells.column(sheet.columns[end]) for end in ENDS], 1)
        parts["line"].append(cells.lines.copy())
        parts["alone"].append(np.diff(cells.first) == 1)
        parts["ends"].append(names.number(cells.text, ends.ravel()))
        for place, lexicon in lexicons.items():
            parts[place].append(lexicon.number(cells.text, cells.column(place)))
    if not parts["line"]:
        raise sheet.fault(sheet.header_line, "there is a header but no row, so there is no game.")

    def joined(key: str | int) -> Array:
        work.require(2 * sum(part.nbytes for part in parts[key]))
        return np.concatenate(parts.pop(key))

    def column(place: int | None) -> Column:
        if place is None:
            return Column([], np.broadcast_to(np.int32(EMPTY), len(lines)))
        return _tidied(lexicons[place].texts(), joined(place), work)

    lines, alone = joined("line"), joined("alone")
    texts, ends = _tidied(names.texts(), joined("ends"), work)
    source, target = Column(texts, ends[::2]), Column(texts, ends[1::2])
    player, payoff, probability, move = (column(sheet.columns.get(role)) for role in ROLES)
    extras = [(name, column(place)) for place, name in others.items()]
    return Rows(sheet, lines, alone, source, target, player, payoff, probability, move, extras)


def _extra_columns(sheet: Sheet, legend: Legend) -> dict[int, str]:
    """The names of those that are wanted. pandas and R give their row numbers no heading."""
    names = {
        place: word or (f"column{place + 1}" if place else "index")
        for place, word in enumerate(sheet.header)
        if place not in sheet.columns.values()
    }
    return {place: name for place, name in names.items() if is_wanted(name, legend)}


def _tidied(texts: list[str], cells: Array, work: Work) -> Column:
    """Texts that look the same become one: spaces round them and Unicode's forms do not count."""
    whole = "\0".join(texts)
    plain = "\r" not in whole and "\xa0" not in whole and unicodedata.is_normalized("NFC", whole)
    if plain and list(map(str.strip, texts)) == texts:
        return Column(texts, cells)
    work.require(200 * len(texts) + 2 * len(whole) + cells.nbytes)
    whole = unicodedata.normalize("NFC", whole.replace("\r\n", "\n").replace("\r", "\n"))
    whole = whole.replace("\xa0", " ")
    places = {"": EMPTY}
    moved = [places.setdefault(text.strip(), len(places) - 1) for text in whole.split("\0")]
    return Column(list(places)[1:], looked_up(moved, cells))


def looked_up(values: list[int], cells: Array) -> Array:
    return np.array([*values, EMPTY], np.int32)[cells]
