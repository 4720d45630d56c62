"""Drawing a proof out of a search that has ended.

The table forgets, so each move of a strategy is asked for again. A move into a position that the
strategy has already is preferred, which keeps the proof small.

Each position has a cut that its score must pass. If distances count, the cut tightens with every
ply, and a position that is reached again with a tighter one is visited again. So a win never
goes round a cycle. With rewards the cut's value changes too.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON
from zermelo.keys.codec import Numbering, keys_of, positions_of
from zermelo.model.rules import Rules
from zermelo.model.types import Payoff
from zermelo.proof.claims import check_proof, judge
from zermelo.proof.following import follow_in_batches
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.searchers.table.scale import Score, delayed, float_at, ordinal_of
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.steppers.batch import Batch, with_arcs, with_rewards
from zermelo.steppers.payoffs import possible_payoffs
from zermelo.steppers.stepper import Stepper
from zermelo.store.index import SortedKeys
from zermelo.store.key_rows import KeyRows
from zermelo.store.proof import Proof, Strategy, arcs_at, places_of

# For some positions and a cut for each, a successor that is on the mover's side of it.
Oracle = Callable[[Keys, Array], Keys]

_UNSEEN = -(1 << 31)
_A_WAVE = 1 << 13  # positions, among which a shared successor may be missed


class Extraction:
    """Its stepper gives every move of the rules, which have no symmetry."""

    def __init__(
        self,
        rules: Rules,
        stepper: Stepper,
        oracle: Oracle,
        work: Work,
        has_rewards: bool = False,
        shares: bool = True,
    ) -> None:
        """Unless it `shares`, it takes the oracle's move everywhere, and needs no cuts."""
        self._has_rewards, self._shares = has_rewards, shares
        self._rules, self._stepper, self._oracle, self._work = rules, stepper, oracle, work
        self._named = list[Keys]()  # the keys that a place depends on

    def of_value(self, value: Payoff, distance: int | None) -> Proof:
        possible, strategies = possible_payoffs(self._rules.given), []
        score = delayed((ordinal_of(value), 0), distance or 0)
        for side in (1, -1):
            loses = bool(value) and (value < 0) == (side > 0)
            is_worst = possible and loses and value == (min if side > 0 else max)(possible)
            horizon = max((distance or 0) - 1, 0) if is_worst else None
            strategies.append(self._strategy(side, (score[0], score[1] - side), value, horizon))
        return self._checked(strategies, distance)

    def of_win(self, side: int, score: Score, may_circle: bool) -> Proof:
        """`score` is the bound that the search has proved."""
        for cut in [(0, side)] * (not (may_circle or self._has_rewards)) + [
            (score[0], score[1] - side)
        ]:
            strategy = self._strategy(side, cut, 0, None)
            proof = Proof(self._rules, self._stepper.codec, (strategy,), None, 0)
            self._work.begin("checking the proof")
            play = follow_in_batches(self._stepper, proof, strategy, self._work)
            if not play.has_cycle:
                break
        strategy = strategy._replace(bound=(min if side > 0 else max)(play.ends))
        nodes = judge(proof, strategy, play)
        return self._renumbered(proof._replace(strategies=(strategy,), nodes=nodes))

    def _checked(self, strategies: list[Strategy], distance: int | None) -> Proof:
        proof = Proof(self._rules, self._stepper.codec, tuple(strategies), distance, 0)
        nodes = check_proof(proof, partial(follow_in_batches, self._stepper), self._work)
        return self._renumbered(proof._replace(nodes=nodes))

    def _strategy(self, side: int, cut: Score, bound: Payoff, horizon: int | None) -> Strategy:
        """A position's *demand* is its cut's distance from the player's side: more is harder.

        With rewards it is a complex number, which NumPy orders as a pair: the value, and then that.
        """
        stepper, work, player = self._stepper, self._work, int(side < 0)
        work.begin("making the proof")
        rows, ply = KeyRows(stepper.codec.words, work), 0
        layer = rows.add(keys_of(stepper.codec, [self._rules.start]))
        demands, places = np.full(1, side * cut[1], np.int32), np.full(1, -1, np.int32)
        unseen: float = _UNSEEN
        tightening = 2 * side * int(np.sign(cut[0])) * self._shares
        if self._has_rewards:
            demands, unseen = _at_least(np.array([side * float_at(cut[0])])), -np.inf
        while len(layer) and ply != horizon:
            following = []
            for piece in pieces(len(layer), min(stepper.batch_size, _A_WAVE)):
                batch = _copied(stepper.step(keys := rows.keys[layer[piece]]))
                own = np.flatnonzero((batch.turn == player) & (batch.payoff == GOES_ON))
                is_own, asks = (
                    np.repeat(batch.turn == player, np.diff(batch.first)),
                    demands[layer[piece]],
                )
                later = asks.repeat(np.diff(batch.first))
                later = self._after(later, batch, side) if self._has_rewards else later + tightening
                options = with_arcs(batch, is_own)
                found = rows.find(options.keys)
                is_met = (found >= 0) & (demands[found] >= later[is_own]) & self._shares
                successors = options.keys[chosen := _first_of_each(options, own, is_met)]
                if len(asked := np.flatnonzero(chosen < 0)):
                    cuts = _cuts(asks[own[asked]], cut[0], side)
                    successors[asked] = self._oracle(keys[own[asked]], cuts)
                places[layer[piece][own]] = taken = places_of(options, own, successors)
                if isinstance(stepper.codec, Numbering):
                    self._named += [keys[own], options.keys]
                is_own[arcs_at(batch, own, taken, side * stepper.boxes.floats(batch.reward))] = (
                    False
                )
                targets, later = rows.add(batch.keys[~is_own]), later[~is_own]
                demands, places = _grown(demands, len(rows), unseen), _grown(places, len(rows), -1)
                is_harder = demands[targets] < later
                np.maximum.at(demands, targets[is_harder], later[is_harder])
                following.append(targets[is_harder])
                work.advance(len(keys))
            layer, ply = np.unique(np.concatenate(following)), ply + 1
        is_stored = places[: len(rows)] >= 0
        keys, places = rows.keys[is_stored], places[: len(rows)][is_stored]
        return Strategy(player, bound, *_in_order(keys, places, work), horizon)

    def _after(self, demands: Array, batch: Batch, side: int) -> Array:
        """What each arc's target must meet, with rewards."""
        paid = side * self._stepper.boxes.floats(with_rewards(batch).reward)
        return np.where(
            paid != 0, _at_least(demands.real - paid), demands + 2j * (demands.real > 0)
        )

    def _renumbered(self, proof: Proof) -> Proof:
        """Without the positions that only the search met. The order, and so each place, is kept."""
        if not isinstance(proof.codec, Numbering):
            return proof
        kept = np.unique(np.concatenate([keys_of(proof.codec, [self._rules.start]), *self._named]))
        strategies = []
        for one in proof.strategies:
            keys = one.keys.read(slice(0, len(one.keys))) if len(one.keys) else kept[:0, None]
            index = SortedKeys.of(np.searchsorted(kept, keys).astype(np.uint64), self._work)
            strategies.append(one._replace(keys=index))
        codec = Numbering(positions_of(proof.codec, kept[:, None]))
        return proof._replace(codec=codec, strategies=tuple(strategies))


def _at_least(values: Array) -> Array:
    """Whatever is owed must be paid within some number of plies, or play might circle."""
    demands: Array = values - 1j * np.where(values > 0, 2 * MAX_PLY + 1, 1)
    return demands


def _cuts(demands: Array, ordinal: int, side: int) -> Array:
    if demands.dtype.kind != "c":
        return np.column_stack([np.full(len(demands), ordinal), side * demands])
    ordinals = np.abs(demands.real).view(np.int64) * np.sign(demands.real).astype(np.int64)
    return side * np.column_stack([ordinals, demands.imag.astype(np.int64)])


def _copied(batch: Batch) -> Batch:
    """The oracle may step on this thread too."""
    return Batch._make(column.copy() for column in batch)


def _first_of_each(batch: Batch, positions: Array, is_good: Array) -> Array:
    """For each position its first arc that is good, or -1."""
    good = np.append(np.flatnonzero(is_good), len(is_good))
    arcs = good[np.searchsorted(good, batch.first[positions])]
    return np.where(arcs < batch.first[positions + 1], arcs, -1)


def _grown(column: Array, size: int, blank: float) -> Array:
    return column if size <= len(column) else np.append(column, np.full(size, blank, column.dtype))


def _in_order(keys: Keys, places: Array, work: Work) -> tuple[SortedKeys, Array]:
    order = arrays.order(keys)
    return SortedKeys.of(keys[order], work), places[order].astype(
        np.min_scalar_type(places.max(initial=0))
    )
