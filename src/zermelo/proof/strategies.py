"""What can be shown of a symmetry in little time, where the unreduced game is too large to list.

Follow one player's stored strategy from the start, against every reply, and check each position on
the way. That proves that the player is sure of the stored value. Then do the other's.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.model.types import FIRST, SECOND, Position
from zermelo.proof.unreduced import Unreduced
from zermelo.runtime.jit import Array
from zermelo.runtime.work import pieces
from zermelo.steppers.batch import Batch
from zermelo.store.runs import Pile, Run, Seen, batches, stretches, union
from zermelo.store.sampling import spread
from zermelo.store.tier import Columns
from zermelo.store.workspace import Workspace

_FROM_A_BLOCK = 64
_MOST_SUSPECTS = 20


class _Checked(NamedTuple):
    batch: Batch
    theirs: Columns


class PartialProof:
    """Each method raises VerificationError, and goes on until the work cuts it short."""

    def __init__(self, game: Unreduced) -> None:
        self._game, self._work = game, game.work
        self.suspects: list[Position] = []  # a move of each leads out of the table

    def follow_strategies(self) -> bool:
        """Says whether the start's value is proved."""
        before = len(self.suspects)
        for player in (FIRST, SECOND):
            self._game.with_room(lambda player=player: self._follow(player))  # type: ignore[misc]
        return len(self.suspects) == before == 0

    def _follow(self, player: int) -> None:
        def advance(keys: Keys) -> Keys:
            batch, theirs = self._check(keys)
            worth = game.table.values.across(batch, theirs, game.stepper.boxes)
            return arrays.sorted_distinct(batch.keys[_followed(batch, worth, player)])

        game, work, seen = self._game, self._work, Seen()
        space, size = Workspace(game.stepper, work), game.stepper.batch_size
        frontier: Run = game.keys_of([game.rules.start])
        while len(frontier):
            seen.add(frontier, space)
            pile, jobs = Pile(), list(batches(stretches(frontier, size), size))
            for wave in pieces(len(jobs), 32 * work.threads):
                for run in work.map(advance, jobs[wave]):
                    pile.add(run, space)
            frontier = union(pile.runs, space, without=seen.runs)

    def test_sample(self) -> None:
        """Play at random from the start, and from positions all through the table."""
        self._game.with_room(self._play)

    def _play(self) -> None:
        game, random = self._game, np.random.default_rng(0)
        most, stored = game.stepper.batch_size, spread(game.table, _FROM_A_BLOCK)
        keys = game.keys_of([game.rules.start])[:0]
        for more in chain(stored, [None] * most):
            if more is not None:
                starts = game.keys_of([game.rules.start]).repeat(len(more) // 8 + 1, axis=0)
                keys = np.concatenate([keys, game.from_table(more), starts])
            if len(keys) > most:
                keys = keys[random.choice(len(keys), most, replace=False)]
            batch = self._check(keys).batch
            degrees = np.diff(batch.first)
            keys = batch.keys[batch.first[:-1][degrees > 0] + random.integers(degrees[degrees > 0])]
            if more is None and not len(keys):
                return

    def _check(self, keys: Keys) -> _Checked:
        game = self._game
        own, has_own = game.read(game.locate(keys))
        batch = game.stepper.step(keys)
        theirs, is_there = game.read(game.locate(batch.keys))
        unknown = ~has_own
        unknown[batch.first.searchsorted(np.flatnonzero(~is_there), "right") - 1] = True
        for i in np.flatnonzero(unknown & has_own)[: _MOST_SUSPECTS - len(self.suspects)]:
            self.suspects.append(game.position(keys, i))
        game.check(keys, batch, own, theirs, skip=unknown)
        self._work.advance(len(keys))
        return _Checked(batch, theirs)


def _followed(batch: Batch, theirs: Columns, player: int) -> Array:
    """The arcs of the player's best moves, one at each position, and all of the others' arcs."""
    if "codes" in theirs:
        gain = theirs["codes"] if player == FIRST else -theirs["codes"]
        if len(gain) and np.abs(gain).max() >> 30:  # only their order and their signs count
            gain = np.unique(np.abs(np.append(gain, 0))).searchsorted(np.abs(gain)) * np.sign(gain)
        liking = (gain << 32) - np.sign(gain) * theirs["distances"]
    else:
        liking = theirs["lower"] if player == FIRST else -theirs["upper"]
    degrees = np.diff(batch.first)
    sources = np.repeat(np.arange(len(degrees)), degrees)
    followed: Array = batch.turn[sources] != player
    if len(liking):
        best = np.maximum.reduceat(liking, batch.first[:-1][degrees > 0])
        bests = np.flatnonzero(liking == np.repeat(best, degrees[degrees > 0]))
        followed[bests[np.diff(sources[bests], prepend=-1) > 0]] = True
    return followed
