"""The cells of a graph's CSV file that say that they are empty, as R's NA does."""

from collections.abc import Container

import numpy as np

from zermelo.formats.graph_files.rows import Column, Rows, looked_up
from zermelo.formats.interner import EMPTY
from zermelo.formats.reading import MISSING, read_text

# These are often names too.
_NULLS = frozenset(("NULL", "null", "None", "none", "n/a", "\\N", "-", "\u2013", "\u2014"))


def without_missing(rows: Rows) -> Rows:
    spelt = {text for column in rows.details for text in column.among(MISSING)}
    if marks := rows.source.among(MISSING | _NULLS):
        rows = _without_missing_targets(rows, marks, spelt)
    if not spelt:
        return rows
    _refuse_nan_payoff(rows)
    player, payoff, probability, move = (_emptied(column, spelt) for column in rows.details)
    return rows._replace(player=player, payoff=payoff, probability=probability, move=move)


def _without_missing_targets(rows: Rows, missing: set[str], spelt: set[str]) -> Rows:
    """NA is a node after all if it has rows of its own, or is in quotes as R writes text."""
    (names, sources), targets = rows.source, rows.target.cells
    whole = read_text(rows.sheet.path)
    missing -= {text for text in missing - spelt if f'"{text}"' in whole}
    missing -= {text for text in missing if names.index(text) in sources[sources != targets]}
    _refuse_nulls(rows, missing & _NULLS)
    missing -= _NULLS
    ends = _emptied(Column(names, np.stack([sources, targets], 1).ravel()), missing)
    emptied = rows._replace(
        source=Column(ends.texts, ends.cells[::2]), target=Column(ends.texts, ends.cells[1::2])
    )
    said = np.any([column.holds(set(column.texts) - spelt) for column in rows.details[:2]], axis=0)
    moves = emptied.target.cells != EMPTY
    idle = rows.target.holds(missing) & ~said & np.isin(sources, sources[moves])
    if idle.any():
        row = int(idle.argmax())
        problem = (
            f"has moves, and also the target {names[targets[row]]}, which stands for an empty "
            "cell. If that is a node, rename it. If not, take the row away."
        )
        raise rows.fault(row, problem)
    return emptied


def _refuse_nulls(rows: Rows, nulls: set[str]) -> None:
    """In the only row of each source that has it, such a word more likely says "no move"."""
    sources = rows.source.cells
    null = rows.target.holds(nulls) & (sources != rows.target.cells)
    if null.any() and not rows.player.texts and not np.isin(sources[null], sources[~null]).any():
        row = int(null.argmax())
        problem = (
            f"has the target {rows.target.texts[rows.target.cells[row]]}, which may stand for an "
            "empty cell. If it does, empty the cell. If it is a node, put it in quotes."
        )
        raise rows.fault(row, problem)


def _refuse_nan_payoff(rows: Rows) -> None:
    """An end whose only payoff is NaN more likely has one that was worked out wrongly."""
    sources, targets = rows.source.cells, rows.target.cells
    ends, nan = np.where(targets == EMPTY, sources, targets), rows.payoff.holds(("nan", "NaN"))
    paid = ends[(rows.payoff.cells != EMPTY) & ~rows.payoff.holds(MISSING)]
    nan &= ~np.isin(ends, np.concatenate([sources[targets != EMPTY], paid, [EMPTY]]))
    if nan.any():
        problem = "has the payoff NaN, which is not a number."
        raise rows.fault(int(nan.argmax()), problem, of_target=True)


def _emptied(column: Column, missing: Container[str]) -> Column:
    kept = np.array([text not in missing for text in column.texts], bool)
    moved = np.where(kept, np.cumsum(kept) - 1, EMPTY).tolist()
    texts = [text for text in column.texts if text not in missing]
    return Column(texts, looked_up(moved, column.cells))
