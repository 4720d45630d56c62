"""A graph in a CSV or TSV file, one row an arc."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from zermelo.formats.graph_files.extras import Extra
from zermelo.formats.graph_files.finishing import finish
from zermelo.formats.graph_files.legend import ENDS, NO_LEGEND, REWARD, ROLES, Legend
from zermelo.formats.graph_files.missing_cells import without_missing
from zermelo.formats.graph_files.rows import Rows, looked_up, read_rows
from zermelo.formats.graph_files.stray_rows import without_strays
from zermelo.formats.interner import EMPTY
from zermelo.formats.numerals import Numerals
from zermelo.formats.reading import heading
from zermelo.formats.sheets import open_sheet
from zermelo.graphs.draft import Arcs, Claims, Draft
from zermelo.graphs.graph import NONE, Graph
from zermelo.model.errors import quoted
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work

T = TypeVar("T")

_USUAL = {"source": ("source", "from"), "target": ("target", "to")}


def read(path: Path, work: Work, legend: Legend = NO_LEGEND) -> Graph:
    work.begin("reading the graph")
    sheet = open_sheet(path, _headings(legend).get, ENDS, work, _advice(legend))
    rows = without_strays(without_missing(read_rows(sheet, legend, work)), legend)
    extras, texts = _extras(rows), rows.payoff.texts + rows.probability.texts
    for extra in extras:
        if extra.name in (REWARD, *map(legend.names.get, ("payoff", "probability", REWARD))):
            texts += set(extra.tidied().each(str).tolist())
    numerals = Numerals(texts, sheet.separator)
    draft = _draft(rows, legend, numerals, work)
    del rows
    work.require(30 * len(draft.arcs.lines) + 40 * len(draft.names))
    return finish(draft, extras, legend, number=numerals.read)


def _headings(legend: Legend) -> dict[str, str]:
    """The column that each heading stands for."""
    taken = {*legend.ignored, *(name for role, name in legend.names.items() if name != role)}
    headings = {role: role for role in ROLES if role not in taken}
    for end in ENDS:
        headings |= dict.fromkeys([legend.names[end]] if end in legend.names else _USUAL[end], end)
    return headings


def _advice(legend: Legend) -> str:
    return f" If the columns have other names, {legend.advise(source='NAME', target='NAME')}."


def _draft(rows: Rows, legend: Legend, numerals: Numerals, work: Work) -> Draft:
    work.require(60 * len(rows.lines) + 200 * len(rows.payoff.texts + rows.probability.texts))
    lines, (names, sources), targets = rows.lines, rows.source, rows.target.cells
    players = _parsed(rows, "player", legend.player)
    payoffs = _parsed(rows, "payoff", numerals.read)
    chances = _parsed(rows, "probability", partial(numerals.read, small=True))
    moves, owned, paid = (_filled(c.cells) for c in (rows.target, rows.player, rows.payoff))
    probabilities = rows.probability.cells[moves]
    if chances:
        probabilities = np.where(probabilities == EMPTY, NONE, probabilities + len(payoffs))
    ends = np.where(targets[paid] == EMPTY, sources[paid], targets[paid])
    # Nodes are numbered as they are first named, so the greatest so far rises at each new one.
    greatest = np.maximum.accumulate(np.maximum(sources, targets))
    return Draft(
        str(rows.sheet.path),
        names,
        lines[greatest.searchsorted(np.arange(len(names), dtype=np.int32))],
        Arcs(sources[moves], targets[moves], rows.move.cells[moves], probabilities, lines[moves]),
        Claims(sources[owned], looked_up(players, rows.player.cells[owned]), lines[owned]),
        Claims(ends, rows.payoff.cells[paid], lines[paid]),
        payoffs + chances,
        rows.move.texts,
    )


def _extras(rows: Rows) -> list[Extra]:
    if not rows.others:
        return []
    moves = _filled(rows.target.cells)
    arcs = np.full(len(rows.lines), NONE, np.int32)
    arcs[moves] = np.arange(len(arcs[moves]), dtype=np.int32)
    extras = []
    for name, starts, examples in rows.others:
        filled = _filled(starts)
        if len(cells := starts[filled]):
            items = cells, rows.source.cells[filled], arcs[filled], rows.lines[filled]
            places = cells.searchsorted(examples).clip(max=len(cells) - 1)
            extras.append(Extra(name, rows.pool, *items, places, rows.sheet.header_line))
    return extras


def _parsed(rows: Rows, name: str, parse: Callable[[str], T]) -> list[T]:
    column, values = getattr(rows, name), []
    for place, text in enumerate(column.texts):
        try:
            values.append(parse(text))
        except ValueError as error:
            row = int((column.cells == place).argmax())
            problem = f"has the {name} {quoted(text)}, which {error}."
            if heading(text) == name:
                problem += " Take away a header that is repeated."
            raise rows.fault(row, problem, of_target=name == "payoff") from None
    return values


def _filled(cells: Array) -> Array | slice:
    filled = cells != EMPTY
    return slice(None) if filled.all() else filled
