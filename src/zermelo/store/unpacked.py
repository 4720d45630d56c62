"""A table that is quick to look single positions up in."""

from dataclasses import replace
from typing import Any

from zermelo.runtime.work import Work
from zermelo.store.index import PlainKeys, SortedKeys
from zermelo.store.table import Table
from zermelo.store.tier import Tier


def unpacked(table: Table, work: Work) -> Table:
    """With its keys and columns in plain arrays, if they fit in half of the spare memory."""
    size = sum(len(tier.index) * (8 * tier.index.words + 16) for tier in table.tiers)
    return table if 2 * size > work.spare() else replace(table, tiers=[*map(_tier, table.tiers)])


def _tier(tier: Tier) -> Tier:
    index: Any = tier.index
    if isinstance(index, SortedKeys):
        index = PlainKeys(index.read(slice(0, len(index))))
    return replace(tier, index=index, columns={name: c[:] for name, c in tier.columns.items()})
