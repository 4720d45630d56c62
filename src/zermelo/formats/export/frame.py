"""A solution as a pandas table, one row a representative."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from zermelo.formats.export.listing import NO_DISTANCE, Listed, Listing
from zermelo.keys.columns import objects
from zermelo.model.columns import common_fields
from zermelo.model.errors import ZermeloError
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.store.solved import Solved

_BYTES_A_ROW = 400


def to_frame(solved: Solved, work: Work) -> Any:
    if find_spec("pandas") is None:
        raise ZermeloError(
            "to_frame() needs pandas, the frame extra. Install it with: pip install pandas"
        )
    import pandas

    work.require(_BYTES_A_ROW * len(solved.table), "the table")
    work.begin("making the table", len(solved.table))
    listing, positions, parts = Listing(solved, work), [], []
    for listed in listing.forwards():
        positions += listing.positions(listed)
        parts.append(
            {
                "player": listed.turns,
                "value": solved.values_of(*listing.bounds(listed)),
                "distance": listing.distances(listed),
                "best_move": listing.best_moves(listed, lambda move: move, None),
                "next_best_cost": _next_best_costs(listed),
            }
        )
        work.advance(len(listed.keys))
    facts = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    columns = {}
    for field in common_fields(positions):
        cells = field.column(positions)
        cells = list(map(solved.rules.public, cells)) if solved.rules.freezer else cells
        name = f"position.{field.name}" if field.name in facts else field.name
        columns[name] = pandas.Series(objects(cells)).infer_objects()
    columns |= {name: pandas.Series(column, dtype=column.dtype) for name, column in facts.items()}
    columns["distance"] = columns["distance"].astype("Int32").replace(NO_DISTANCE, pandas.NA)
    return pandas.DataFrame(columns)


def _next_best_costs(listed: Listed) -> Array:
    """What the mover gives up by the best of the other moves. NaN where there is no other."""
    assert listed.worths is not None
    costs, worths = np.full(len(listed.keys), np.nan), listed.worths.copy()
    if len(listed.choosing):
        starts = (np.cumsum(listed.degrees) - listed.degrees)[listed.choosing]
        best, worths[starts + listed.best] = worths[starts + listed.best], -np.inf
        costs[listed.choosing] = np.maximum(best - np.maximum.reduceat(worths, starts), 0)
    return np.where(np.isinf(costs), np.nan, costs)
