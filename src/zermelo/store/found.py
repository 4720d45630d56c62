"""What a look-up of many keys gives."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array
from zermelo.store.index import Finder
from zermelo.store.tier import Tier


class Arcs(Protocol):
    """Where each arc of a batch leads."""

    @property
    def keys(self) -> Keys: ...

    @property
    def tier(self) -> Array: ...


class Found(NamedTuple):
    """The keys at `places` belong to `tier`. These are their rows there, or ABSENT."""

    tier: Tier
    finder: Finder
    columns: dict[str, Array]  # the tier's, in memory
    places: slice | Array
    rows: Array
    # Only in a tier with folded positions: which keys those are, and what each key has by column.
    is_folded: Array | None = None
    entries: dict[str, Array] | None = None

    def column(self, name: str) -> Array:
        """What the keys have in a column. For one that is absent, it may be anything."""
        return self.entries[name] if self.entries else self.columns[name].take(self.rows)


def groups(labels: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct label, with the places where it stands."""
    low, high = int(labels.min()), int(labels.max())
    if high - low < 8:
        for label in range(low, high + 1):
            if len(places := np.flatnonzero(labels == label)):
                yield label, places
        return
    narrow = (labels - low).astype(np.uint16) if high - low < 1 << 16 else labels
    order = narrow.argsort(kind="stable")  # a radix sort, on narrow labels
    ordered = labels[order]
    for places in np.split(order, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1):
        yield int(labels[places[0]]), places
