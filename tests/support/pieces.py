"""Games to solve in pieces, and a way to compare two whole tables."""

import numpy as np

from zermelo.solvers.external.disk import on_disk, tasks

# Small enough for Connect Four 4x5 to have several pieces in each of its larger tiers.
SMALL_PIECES = {(on_disk, "MOST_BLOCKS"): 2, (tasks, "SHORTEST_PART"): 1 << 16}


def contents(solution):
    """Each position's key and columns, however the tiers are cut."""
    tiers = solution.core.table.tiers
    keys = np.concatenate([tier.index.read(slice(0, len(tier.index))) for tier in tiers])
    columns = [np.concatenate([t.columns[name][:] for t in tiers]) for name in tiers[0].columns]
    order = np.lexsort(keys.T)
    return [keys[order], *(column[order] for column in columns)]


def assert_same(solution, expected):
    assert (solution.mover_counts, solution.longest) == (expected.mover_counts, expected.longest)
    for ours, theirs in zip(contents(solution), contents(expected), strict=True):
        assert np.array_equal(ours, theirs)


def pieces_in(folder, kind=""):
    return sorted(folder.glob(f"zermelo-work/{kind}*.piece"))
