"""The game that is left when one player keeps to a proof's strategy."""

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON
from zermelo.keys.codec import NoKeyError, positions_of
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules
from zermelo.model.types import Expansion, Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Batch, with_arcs
from zermelo.steppers.stepper import Stepper
from zermelo.store.key_rows import KeyRows
from zermelo.store.proof import Proof, Strategy, arcs_at


def following(proof: Proof, strategy: Strategy) -> Rules:
    rules = proof.rules

    def kept(p: Position, expansion: Expansion) -> Expansion:
        if not expansion.moves or rules.turn(p) != strategy.player:
            return expansion
        if (choice := strategy.choice(proof.codec, p, expansion)) is None:
            raise no_move(rules, p)
        return expansion.only([choice])

    return rules.restricted(kept)


class FollowingStepper(Stepper):
    """The same for a stepper of the whole game, whose keys are the proof's."""

    is_tiered = False

    def __init__(self, whole: Stepper, rules: Rules, strategy: Strategy, work: Work) -> None:
        self.whole, self.rules, self._player = whole, rules, strategy.player
        self.codec, self.boxes, self.batch_size = whole.codec, whole.boxes, whole.batch_size
        self.degree = whole.degree
        self._rows = KeyRows(whole.codec.words, work)
        if len(strategy.keys):
            self._rows.add(strategy.keys.read(slice(0, len(strategy.keys))))
        self._places = np.append(strategy.places[0 : len(strategy.keys)], 0)

    @property
    def key_bits(self) -> int:
        return self.whole.key_bits

    def step(self, keys: Keys) -> Batch:
        return self.follow(keys, self.step_whole(keys))

    def step_whole(self, keys: Keys) -> Batch:
        try:
            return self.whole.step(keys)
        except NoKeyError as error:
            place = self.rules.describe(error.positions[0])
            raise VerificationError(f"The proof does not cover position {place}.") from None

    def follow(self, keys: Keys, batch: Batch) -> Batch:
        own: Array = np.flatnonzero((batch.turn == self._player) & (batch.payoff == GOES_ON))
        rows = self._rows.find(keys[own])
        gains = (1 - 2 * self._player) * self.boxes.floats(batch.reward)
        arcs = arcs_at(batch, own, self._places[rows], gains)
        if (lacking := (rows < 0) | (arcs < 0)).any():
            raise no_move(
                self.rules, positions_of(self.codec, arrays.select(keys[own], lacking)[:1])[0]
            )
        is_kept = np.repeat(batch.turn != self._player, np.diff(batch.first))
        is_kept[arcs] = True
        return with_arcs(batch, is_kept)


def no_move(rules: Rules, p: Position) -> VerificationError:
    return VerificationError(f"The proof has no move for position {rules.describe(p)}.")
