"""A search's proof: for one player or for each, the move to make wherever play can go."""

from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys, is_less
from zermelo.keys.codec import Codec
from zermelo.model.rules import Rules
from zermelo.model.types import Expansion, Payoff, Position
from zermelo.runtime.jit import Array, kernel
from zermelo.steppers.batch import Batch
from zermelo.store.index import Column, SortedKeys
from zermelo.store.search_tree import ABSENT


class Strategy(NamedTuple):
    """Only the player's own positions are stored: the opponent's follow from the rules.

    A move is known by its *place*: how many of the moves lead to a lesser key. That does not
    depend on the order in which the rules give them. Of moves to one key, it is the richest.
    """

    player: int
    bound: Payoff  # the value is at least this for the first player's, at most for the second's
    keys: SortedKeys
    places: Column
    horizon: int | None = None  # it only puts off the worst payoff, for so many plies

    @property
    def side(self) -> int:
        return 1 - 2 * self.player

    def choice(self, codec: Codec, p: Position, expansion: Expansion) -> int | None:
        """The index of its move, if it has one."""
        if (key := codec.key(p)) is None or (row := self.keys.row(key)) == ABSENT:
            return None
        keys, paid = [codec.key(q) for _, q in expansion.moves], expansion.paid
        if (place := int(self.places[row])) >= len(
            known := sorted(k for k in keys if k is not None)
        ):
            return None
        alike = (i for i, key in enumerate(keys) if key == known[place])
        return (min if self.player else max)(alike, key=paid.__getitem__)


class Proof(NamedTuple):
    rules: Rules  # without symmetry, tiers or tables, and from the position that was searched
    codec: Codec
    strategies: tuple[Strategy, ...]
    distance: int | None  # if it claims that too
    nodes: int  # the positions that can arise, counted for each strategy

    @property
    def bounds(self) -> tuple[Payoff, Payoff]:
        found = {strategy.player: strategy.bound for strategy in self.strategies}
        return found.get(0, -np.inf), found.get(1, np.inf)


def places_of(batch: Batch, positions: Array, chosen: Keys) -> Array:
    """For some of a batch's positions, the place of the move that leads to the chosen key."""
    places = np.zeros(len(positions), np.int64)
    _count_lesser(batch.first, batch.keys, positions, np.ascontiguousarray(chosen), places)
    return places


def arcs_at(batch: Batch, positions: Array, places: Array, gains: Array) -> Array:
    """The other way: the arc that has each place, or -1. `gains` are any rewards, to the mover."""
    arcs = np.full(len(positions), -1)
    _find_places(batch.first, batch.keys, positions, places.astype(np.int64), arcs)
    if len(gains):
        _take_richest(batch.first, batch.keys, positions, gains, arcs)
    return arcs


@kernel
def _take_richest(first: Array, keys: Keys, positions: Array, gains: Array, arcs: Array) -> None:
    for i in range(len(positions)):
        for arc in range(first[positions[i]], first[positions[i] + 1] if arcs[i] >= 0 else 0):
            differs = is_less(keys, arc, keys, arcs[i]) or is_less(keys, arcs[i], keys, arc)
            if not differs and gains[arc] > gains[arcs[i]]:
                arcs[i] = arc


@kernel
def _count_lesser(first: Array, keys: Keys, positions: Array, chosen: Keys, places: Array) -> None:
    for i in range(len(positions)):
        for arc in range(first[positions[i]], first[positions[i] + 1]):
            places[i] += is_less(keys, arc, chosen, i)


@kernel
def _find_places(first: Array, keys: Keys, positions: Array, places: Array, arcs: Array) -> None:
    """Each arc that is tried becomes a bound on the keys that are still worth trying."""
    for i in range(len(positions)):
        start, stop, below, above = first[positions[i]], first[positions[i] + 1], -1, -1
        for arc in range(start, stop):
            if below >= 0 and not is_less(keys, below, keys, arc):
                continue
            if above >= 0 and not is_less(keys, arc, keys, above):
                continue
            lesser = greater = 0
            for other in range(start, stop):
                lesser += is_less(keys, other, keys, arc)
                greater += is_less(keys, arc, keys, other)
            if places[i] < lesser:
                above = arc
            elif places[i] >= stop - start - greater:
                below = arc
            else:
                arcs[i] = arc
                break
