"""Putting keys in order, with the columns that go with them."""

from collections.abc import Iterator

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.runs import cuts
from zermelo.store.index import SortedKeys

_RUN = 1 << 18


def in_order(keys: Keys, columns: list[Array], work: Work) -> tuple[SortedKeys, list[Array]]:
    """The keys are distinct. The arguments are used as scratch space.

    Each run of rows is sorted where it lies. Then each range of keys is gathered from all the runs.
    """
    runs = pieces(len(keys), _RUN)

    def sort_run(run: slice) -> None:
        order = arrays.order(keys[run])
        for array in (keys, *columns):
            array[run] = array[run].take(order, axis=0)
        work.advance()

    work.map(sort_run, runs)
    edges = cuts([keys[run] for run in runs]) + [[run.start] for run in runs]
    starts = np.concatenate([[0], np.cumsum(np.diff(edges).sum(axis=0))])
    work.require(sum(column.nbytes for column in columns))
    results = [np.empty_like(column) for column in columns]

    def gather(piece: int) -> Keys:
        lengths = edges[:, piece + 1] - edges[:, piece]
        rows = np.repeat(edges[:, piece + 1] - np.cumsum(lengths), lengths)
        rows += np.arange(len(rows))
        found = keys.take(rows, axis=0)
        rows = rows.take(order := arrays.order(found))
        for column, result in zip(columns, results):
            result[starts[piece] : starts[piece + 1]] = column.take(rows)
        work.advance()
        return found.take(order, axis=0)

    def waves() -> Iterator[list[Keys]]:
        for wave in pieces(len(starts) - 1, 8 * work.threads):
            yield work.map(gather, range(wave.start, wave.stop))

    return SortedKeys.of_parts(waves(), work), results
