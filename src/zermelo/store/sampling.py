"""A table's keys, in an order that lets any beginning serve as a sample."""

import random
from collections.abc import Iterator

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import positions_of
from zermelo.model.types import Position
from zermelo.runtime.work import pieces
from zermelo.store.index import BLOCK
from zermelo.store.table import Table


def spread(table: Table, count: int) -> Iterator[Keys]:
    """Every key once, up to `count` at a time. Each round takes some from every block."""
    blocks = [(tier, at) for tier in table.tiers for at in pieces(len(tier.index), BLOCK)]
    random.Random(0).shuffle(blocks)
    for offset in range(-(-BLOCK // count)):
        for tier, at in blocks:
            if offset < (stride := -(-(at.stop - at.start) // count)):
                yield tier.index.read(at)[offset::stride].copy()


def spread_positions(table: Table) -> Iterator[Position]:
    for keys in spread(table, 64):
        yield from positions_of(table.codec, keys)
