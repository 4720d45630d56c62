"""The rows of a graph's CSV file that are not arcs. One might otherwise become the start."""

import re

import numpy as np

from zermelo.formats.graph_files.legend import ENDS, Legend
from zermelo.formats.graph_files.rows import Column, Rows
from zermelo.formats.interner import EMPTY

_MARK = re.compile(r"#|//|/\*|<!--|(?:%|--|;)+ |:?(?:-{3,}|={3,}):?$")
_MARK_STARTS = frozenset("#/<%-;:=")
# Three words, a unit, a type, or a short rule.
_PROSE = re.compile(r"\w \w+ \w|^(?:\(\D*\)|<\w+>|str(?:ing)?|int(?:eger)?|:?[-=]+:?)$")


def without_strays(rows: Rows, legend: Legend) -> Rows:
    """Rows that say nothing are dropped, and the others are refused."""
    if len(nameless := np.flatnonzero(rows.source.cells == EMPTY)):
        said = np.any([c.cells[nameless] != EMPTY for c in (rows.target, *rows.details)], axis=0)
        if said.any():
            line = rows.lines[nameless[said.argmax()]]
            raise rows.sheet.fault(line, "this row has no source. Name the node in every row.")
        rows = rows.only(rows.source.cells != EMPTY)
    if not len(rows.lines):
        return rows
    _refuse_second_header(rows)
    moves = rows.target.cells != EMPTY
    for column in ("probability", "move"):
        if (stray := ~moves & (getattr(rows, column).cells != EMPTY)).any():
            raise rows.fault(int(stray.argmax()), f"has a {column} but no target.")
    unplayed = not rows.player.texts and "player" not in legend.names
    if "player" in rows.sheet.columns and unplayed and moves.any():
        problem = (
            "has moves but no player: the player column is empty. Fill it in, or take it away "
            "if the players alternate."
        )
        raise rows.fault(int(moves.argmax()), problem)
    _refuse_lone_cells(rows)
    _refuse_comments(rows, legend)
    return rows


def _refuse_lone_cells(rows: Rows) -> None:
    """A note, or an arc with another separator."""
    if not rows.alone.any():
        return
    named = np.zeros(len(rows.source.texts) + 1, bool)
    named[rows.source.cells[~rows.alone]] = named[rows.target.cells] = True
    if (stray := ~named[rows.source.cells]).any():
        problem = (
            f"is alone in its row, and in no other. Take it away if it is a note. If it is an arc "
            f"or a node, put the separator {rows.sheet.separator!r} after its source."
        )
        raise rows.fault(int(stray.argmax()), problem)


def _refuse_comments(rows: Rows, legend: Legend) -> None:
    """Only a source that no arc leads to is in doubt."""
    (names, sources), targets = rows.source, rows.target.cells
    entered = np.zeros(len(names) + 1, bool)
    entered[np.where(targets == sources, EMPTY, targets)] = True
    orphans = [n for n in np.flatnonzero(~entered[:-1]).tolist() if names[n][0] in _MARK_STARTS]
    if marked := [n for n in orphans if _MARK.match(names[n]) and names[n] != str(legend.start)]:
        # A mark that other names have too is part of the notation, as in the board #..
        others = np.unique(targets[~np.isin(sources, marked) & (targets != EMPTY)])
        notation = set("".join(names[node] for node in others.tolist()))
        for node in marked:
            if names[node][0] not in notation or re.match(r"\W+ \w", names[node]):
                raise _comment(rows, int((sources == node).argmax()), legend)
    ends = [names[node] for node in (sources[0], targets[0]) if node != EMPTY]
    if legend.start is None and any(map(_PROSE.search, ends)) and _stands_apart(rows):
        raise _comment(rows, 0, legend)


def _stands_apart(rows: Rows) -> bool:
    """Whether the first row's names are in no other row, though there are other arcs."""
    ends = np.stack([rows.source.cells, rows.target.cells], 1)
    own = ends[0][ends[0] != EMPTY]
    return bool((ends[1:, 1] != EMPTY).any() and not np.isin(ends[1:], own).any())


def _comment(rows: Rows, row: int, legend: Legend) -> Exception:
    name = rows.source.texts[rows.source.cells[row]]
    problem = (
        "looks like a comment or a ruled line, and not a node. Take the line away, or put it above "
        f"the header. If it is the start, {legend.advise(start=name)}. Any other node like it "
        "needs another name."
    )
    return rows.fault(row, problem)


def _refuse_second_header(rows: Rows) -> None:
    """Files that were joined end to end would gain an arc from "source" to "target"."""
    sheet = rows.sheet
    if sheet.columns.keys() - {"source", "target", "move"}:  # their headings would not parse
        return
    words = [sheet.header[sheet.columns[end]] for end in ENDS]
    if words[1] not in "\0".join(rows.source.texts).lower():
        return
    names = [name.lower().lstrip("\ufeff") for name in rows.source.texts]
    source, target = (
        Column(names, getattr(rows, end).cells).holds([word]) for end, word in zip(ENDS, words)
    )
    if (again := source & target).any():
        raise sheet.fault(
            rows.lines[again.argmax()],
            "this row repeats the header. Take it away or, if it is an arc, change the header: "
            '"from,to" and "source,target" mean the same.',
        )
