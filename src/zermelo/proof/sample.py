"""Replaying a sample of stored positions through the rules, in Python.

It is no proof. But it takes a few milliseconds, and it does not depend on any hash.
"""

import math
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, zip_longest

from zermelo.keys.codec import positions_of
from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.errors import DamageError, ResourceError, StaleError, ZermeloError
from zermelo.model.playouts import playouts
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.proof.referee import Referee, missing
from zermelo.store.sampling import spread
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table

# Before a proof the sample is worth far more: other rules are then refused at once.
_SECONDS, _SECONDS_IN_DOUBT = 0.008, 0.25
_FEWEST, _MOST = 8, 2000  # positions, whatever the time allowed
_KEYS_A_BLOCK, _TRIES = 4, 50


def replay(
    table: Table, rules: Rules, in_doubt: bool, low: float = -math.inf, high: float = math.inf
) -> None:
    """Raises StaleError. The table of work that is half done has only the tiers low to high."""
    deadline, seen = time.monotonic() + (_SECONDS_IN_DOUBT if in_doubt else _SECONDS), set()
    played = islice(playouts(rules, [rules.start], 100 * _MOST), 1, None, 2)  # representatives
    pairs = zip_longest(played, _drawn(table), fillvalue=rules.arc_to(rules.start).representative)
    with blaming_the_table():
        for count, p in enumerate(islice(chain.from_iterable(pairs), min(_MOST, 4 * len(table)))):
            if count >= _FEWEST and time.monotonic() > deadline:
                return
            if p not in seen and low <= rules.arc_to(p).tier <= high:
                seen.add(p)
                if table.tiers[0].columns:
                    check_position(table, rules, p)
                else:
                    _check_found(table, rules, p, high)


def check_position(table: Table, rules: Rules, p: Position) -> None:
    Referee(rules, lambda position: table.entry(rules.arc_to(position))).check(p)


@contextmanager
def blaming_the_table() -> Iterator[None]:
    """Rules may even crash on the positions of other rules."""
    try:
        yield
    except (DamageError, ResourceError):
        raise
    except ZermeloError as error:
        raise StaleError(str(error)) from error


def _check_found(table: Table, rules: Rules, p: Position, high: float) -> None:
    """All that can be asked of a table that has keys, and no values yet."""
    for position in (p, *(successor for _, successor in rules.expand(p).moves)):
        if (arc := rules.arc_to(position)).tier <= high and table.locate(arc)[1] == ABSENT:
            raise missing(rules, position)


def _drawn(table: Table) -> Iterator[Position]:
    """From all through the table. Positions that are stored as text can be found only by play."""
    if isinstance(codec := table.codec, Layout):
        for keys in spread(table, _KEYS_A_BLOCK):
            yield from positions_of(codec, keys)
    elif isinstance(codec, DenseCodec):  # to read its keys would unpack a whole tier
        rng = random.Random(0)
        for tier in rng.choices(table.tiers, k=_MOST):
            first, size = codec.first_key(tier.low), codec.sizes.get(tier.low) or 1
            tried = (first + rng.randrange(size) for _ in range(_TRIES))
            present = (key for key in tried if tier.index.row(key) != ABSENT)
            yield from map(codec.position, islice(present, 1))
