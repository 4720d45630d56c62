"""Putting keys in order, with the columns that go with them."""

from collections.abc import Iterator

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.store.index import SortedKeys
from zermelo.store.search_tree import SearchTree

_RUN, _PIECE = 1 << 19, 1 << 15
_SAMPLES_A_PIECE = 32
_WAVE = 16  # pieces for each thread at a time
_MOST_PIECES = 20_000  # each run has an edge for each


def in_order(keys: Keys, columns: list[Array], work: Work) -> tuple[SortedKeys, list[Array]]:
    """The keys are distinct. The arguments are used as scratch space.

    A sample cuts the keys into pieces that fit the cache. Each run of rows is grouped by piece
    where it lies. Then each piece is gathered from all the runs, and sorted.
    """
    step = max(_PIECE, len(keys) // _MOST_PIECES) // _SAMPLES_A_PIECE
    sample = keys[::step].take(arrays.order(keys[::step]), axis=0)
    cuts = sample[_SAMPLES_A_PIECE - 1 : -1 : _SAMPLES_A_PIECE]  # each is the last of its piece
    tree = SearchTree(len(cuts), keys.shape[1], cuts.__getitem__, [slice(0, len(cuts))], work)

    def group(run: slice) -> Array:
        order, edges = np.empty(run.stop - run.start, np.int64), np.zeros(len(cuts) + 3, np.int64)
        _counting_sort(tree.ranks(keys[run]), edges, order)
        for array in (keys, *columns):
            array[run] = array[run].take(order, axis=0)
        work.advance()
        edges += run.start
        return edges[:-1]

    edges = np.array(
        work.map(group, pieces(len(keys), max(work.share(_RUN, 16 + keys[0].nbytes), len(cuts))))
    )
    starts = np.concatenate([[0], np.cumsum(np.diff(edges).sum(axis=0))])
    in_hand = min(len(keys), 3 * _WAVE * work.threads * _PIECE) * keys[0].nbytes
    work.require(sum(column.nbytes for column in columns) + in_hand)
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
        for wave in pieces(len(starts) - 1, _WAVE * work.threads):
            yield work.map(gather, range(wave.start, wave.stop))

    return SortedKeys.of_parts(waves(), work), results


@kernel
def _counting_sort(labels: Array, edges: Array, order: Array) -> None:
    """The rows with label n will be `order[edges[n] : edges[n + 1]]`."""
    labels, edges, order = unwrapped((labels, edges, order))
    for row in range(len(labels)):
        edges[labels[row] + 2] += 1
    for label in range(1, len(edges)):
        edges[label] += edges[label - 1]
    for row in range(len(labels)):
        order[edges[labels[row] + 1]] = row
        edges[labels[row] + 1] += 1
