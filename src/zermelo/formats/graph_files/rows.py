"""The cells of a graph's CSV file, column by column.

Cells become numbers as they are read, so only each distinct text is ever tidied or parsed.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from zermelo.formats.graph_files.extras import EXAMPLES, is_wanted
from zermelo.formats.graph_files.legend import ENDS, ROLES, Legend
from zermelo.formats.interner import EMPTY, Interner
from zermelo.formats.sheets import Sheet
from zermelo.model.errors import ZermeloError, quoted
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work

_SPACES = [space for space in map(chr, range(128)) if space.isspace()]


class Column(NamedTuple):
    texts: list[str]
    cells: Array  # for each row: a place in `texts`, or EMPTY

    def among(self, texts: Iterable[str]) -> set[str]:
        """Those that it has. To search the joined texts is quicker than to hash each."""
        whole = "\0" + "\0".join(self.texts) + "\0"
        possible = (text for text in texts if text and all(letter in whole for letter in text))
        return {text for text in possible if f"\0{text}\0" in whole}

    def holds(self, texts: Container[str]) -> Array:
        """Which rows have one of these."""
        return np.array([*(text in texts for text in self.texts), False])[self.cells]


class Pool:
    """Cells end to end, each followed by a zero byte. They are decoded only if need be."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    def add(self, text: Array) -> int:
        """Gives where it starts."""
        self._bytes += text.data
        return len(self._bytes) - len(text)

    def __getitem__(self, start: int) -> str:
        return self._bytes[start : self._bytes.index(0, start)].decode().strip()


class OtherColumn(NamedTuple):
    name: str
    starts: Array  # for each row: a place in the pool, or EMPTY
    examples: Array  # some of those, with different texts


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
    others: list[OtherColumn]
    pool: Pool

    @property
    def details(self) -> tuple[Column, ...]:
        return self.player, self.payoff, self.probability, self.move

    def only(self, kept: Array) -> "Rows":
        columns = [Column(texts, cells[kept]) for texts, cells in self[3:9]]
        others = [other._replace(starts=other.starts[kept]) for other in self.others]
        lines, alone = self.lines[kept], self.alone[kept]
        return Rows._make((self.sheet, lines, alone, *columns, others, self.pool))

    def fault(self, row: int, problem: str, of_target: bool = False) -> ZermeloError:
        column = self.target if of_target and self.target.cells[row] != EMPTY else self.source
        name = quoted(column.texts[column.cells[row]])
        return self.sheet.fault(self.lines[row], f"{name} {problem}")


def read_rows(sheet: Sheet, legend: Legend, work: Work) -> Rows:
    others, pool = _extra_columns(sheet, legend), Pool()
    work.require(len(sheet.body) * bool(others))
    ours = [sheet.columns[role] for role in ROLES if role in sheet.columns]
    names, interners = Interner(work), {place: Interner(work) for place in (*ours, *others)}
    examples: dict[int, list[int]] = {place: [] for place in others}
    parts: dict[str | int, list[Array]] = defaultdict(list)
    for cells in sheet.chunks(work):
        ends = np.stack([cells.column(sheet.columns[end]) for end in ENDS], 1)
        parts["line"].append(cells.lines.copy())
        parts["alone"].append(np.diff(cells.first) == 1)
        parts["ends"].append(names.number(cells.text, ends.ravel()))
        for place in ours:
            parts[place].append(interners[place].number(cells.text, cells.column(place)))
        offset = np.int64(pool.add(cells.text) if others else 0)
        for place in others:
            starts = cells.column(place)
            parts[place].append(np.where(cells.text.take(starts), starts + offset, EMPTY))
            if (known := len(interners[place])) < EXAMPLES:
                numbers = interners[place].number(cells.text, starts)
                new = range(known, min(len(interners[place]), EXAMPLES))
                examples[place] += [parts[place][-1][(numbers == n).argmax()] for n in new]
    if not parts["line"]:
        raise sheet.fault(sheet.header_line, "there is a header but no row, so there is no game.")

    def joined(key: str | int) -> Array:
        work.require(2 * sum(part.nbytes for part in parts[key]))
        return np.concatenate(parts.pop(key))

    def column(place: int | None) -> Column:
        if place is None:
            return Column([], np.broadcast_to(np.int32(EMPTY), len(lines)))
        return _tidied(interners[place].texts(), joined(place), work)

    lines, alone = joined("line"), joined("alone")
    texts, ends = _tidied(names.texts(), joined("ends"), work)
    source, target = Column(texts, ends[::2]), Column(texts, ends[1::2])
    player, payoff, probability, move = (column(sheet.columns.get(role)) for role in ROLES)
    rest = [OtherColumn(name, joined(p), np.array(examples[p], int)) for p, name in others.items()]
    return Rows(sheet, lines, alone, source, target, player, payoff, probability, move, rest, pool)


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
    spaceless = whole.isascii() and not any(space in whole for space in _SPACES)
    if plain and (spaceless or list(map(str.strip, texts)) == texts):
        return Column(texts, cells)
    work.require(200 * len(texts) + 2 * len(whole) + cells.nbytes)
    whole = unicodedata.normalize("NFC", whole.replace("\r\n", "\n").replace("\r", "\n"))
    whole = whole.replace("\xa0", " ")
    places = {"": EMPTY}
    moved = [places.setdefault(text.strip(), len(places) - 1) for text in whole.split("\0")]
    return Column(list(places)[1:], looked_up(moved, cells))


def looked_up(values: list[int], cells: Array) -> Array:
    return np.array([*values, EMPTY], np.int32)[cells]
