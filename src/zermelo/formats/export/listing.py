"""A solution's representatives in batches, with what their moves are worth: for every export."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import positions_of
from zermelo.keys.columns import shown
from zermelo.keys.layout import Layout
from zermelo.model.types import CHANCE, FIRST, Move, Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.store.appraisal import Appraisal, Appraiser
from zermelo.store.solved import Solved
from zermelo.store.tier import Columns, Tier

NO_DISTANCE = -1


class Listed(NamedTuple):
    keys: Keys
    turns: Array
    columns: Columns
    choosing: Array  # the rows where a player moves
    best: Array  # for each of those, the place of the first best move
    degrees: Array  # how many moves a player has at each row
    is_best: Array  # for each such move
    worths: Array | None  # for each such move, in floats, to the player who makes it


class Listing:
    def __init__(self, solved: Solved, work: Work, consequence: str = "") -> None:
        self._solved, self._table, self._work = solved, solved.table, work
        self._appraiser = Appraiser(solved.table, solved.rules, work, consequence, in_order=True)

    def backwards(self) -> Iterator[Listed]:
        """The order that takes the least memory. They have no `worths`."""
        for tier in self._appraiser.backwards():
            yield from self._of_tier(tier, None, False)

    def forwards(self, numbers: Array | None = None) -> Iterator[Listed]:
        """All, or those with these numbers, which ascend."""
        for tier in self._table.tiers:
            rows = None if numbers is None else numbers - self._appraiser.offset(tier)
            yield from self._of_tier(tier, rows, True)

    def positions(self, listed: Listed) -> list[Position]:
        return positions_of(self._table.codec, listed.keys)

    def texts(self, keys: Keys) -> list[str]:
        rules, codec = self._solved.rules, self._table.codec
        if isinstance(codec, Layout) and not rules.defines("show"):
            return shown(codec.shape, keys)
        return list(map(rules.show, positions_of(codec, keys)))

    def best_moves(self, listed: Listed, form: Callable[[Move], Any], otherwise: Any) -> Array:
        moves = np.full(len(listed.keys), otherwise, object)
        labels = self._appraiser.labels
        moves[listed.choosing] = labels.at(listed.keys, listed.choosing, listed.best, form)
        return moves

    def moves(self, listed: Listed, form: Callable[[Move], Any]) -> Array:
        rows = np.arange(len(listed.keys)).repeat(listed.degrees)
        places = np.arange(len(rows)) - (np.cumsum(listed.degrees) - listed.degrees)[rows]
        return self._appraiser.labels.at(listed.keys, rows, places, form)

    def bounds(self, listed: Listed) -> list[Array]:
        return [listed.columns[name] for name in self._table.values.bounds]

    def distances(self, listed: Listed) -> Array:
        distances = np.full(len(listed.keys), NO_DISTANCE, np.int32)
        if self._table.has_distances:
            is_decided = listed.columns["codes"] != 0
            distances[is_decided] = listed.columns["distances"][is_decided]
        return distances

    def _of_tier(self, tier: Tier, chosen: Array | None, with_worths: bool) -> Iterator[Listed]:
        batches: list[tuple[slice, Array | None]] = []
        for rows in pieces(self._table.listed_in(tier), self._appraiser.batch_size):
            if chosen is None:
                batches.append((rows, None))
            elif len(own := chosen[slice(*chosen.searchsorted([rows.start, rows.stop]))]):
                batches.append((rows, own - rows.start))
        for wave in pieces(len(batches), self._work.threads):
            yield from self._work.map(partial(self._listed, tier, with_worths), batches[wave])

    def _listed(self, tier: Tier, with_worths: bool, batch: tuple[slice, Array | None]) -> Listed:
        (rows, places), appraiser = batch, self._appraiser
        keys = tier.index.read(rows) if places is None else tier.index.read(rows)[places]
        columns = appraiser.read(tier, rows) if places is None else appraiser.read_keys(tier, keys)
        arcs: Appraisal = appraiser.appraise(keys)
        turns, degrees = arcs.batch.turn.astype(np.int8), np.diff(arcs.batch.first)
        is_chosen = (turns != CHANCE).repeat(degrees)
        degrees[turns == CHANCE] = 0
        self._work.advance()
        worths = arcs.values[is_chosen] if with_worths else None
        return Listed(keys, turns, columns, *arcs.choices, degrees, arcs.best[is_chosen], worths)


def move_values(listed: Listed) -> Array:
    """From the first player's side."""
    assert listed.worths is not None
    values: Array = listed.worths * np.where(listed.turns == FIRST, 1, -1).repeat(listed.degrees)
    return values + 0.0  # never -0.0
