"""The proof of a symmetry from `images`, which needs no list of the unreduced game's positions.

The check is made at each image of each stored position. That leaves nothing out, because the start
and every successor are shown to be images of their own representatives, or ends that pay alike.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.proof.referee import missing
from zermelo.proof.unreduced import CompiledUnreduced
from zermelo.runtime.jit import Array
from zermelo.runtime.work import pieces
from zermelo.steppers.batch import Batch
from zermelo.steppers.locating import Located
from zermelo.steppers.roots import run_positions
from zermelo.store.found import Found
from zermelo.store.tier import Columns, Tier

_ROOTS_AT_A_TIME = 1 << 12


class _Stepped(NamedTuple):
    """The images of some stored positions, and their moves."""

    images: Keys
    own: Columns
    batch: Batch
    targets: Located

    @property
    def keys(self) -> Keys:
        return self.targets.keys

    @property
    def tier(self) -> Array:
        return self.targets.tier


def check_images(game: CompiledUnreduced) -> None:
    """Raises VerificationError, or NotCompiledError."""
    game.work.begin("proving the symmetry", sum(len(tier.index) for tier in game.table.tiers))
    game.with_room(partial(_check_roots, game))
    game.lookup.close()
    for tier in game.lookup.backwards():
        game.with_room(partial(_check_tier, game, tier))


def _check_roots(game: CompiledUnreduced) -> None:
    def check(keys: Keys) -> None:
        _, is_there = game.read(game.locator(among_images=True).locate(keys))
        _demand(game, keys, is_there)
        game.work.advance()

    def finisher() -> Callable[[Keys], object]:
        game.locator(among_images=True)
        return lambda keys: game.work.map(check, np.array_split(keys, 8))

    is_done = run_positions(game.rules, game.stepper.codec, game.work, finisher)
    roots = iter([game.rules.start]) if is_done else game.rules.roots()
    while some := [root for _, root in zip(range(_ROOTS_AT_A_TIME), roots)]:
        check(game.keys_of(some))


def _check_tier(game: CompiledUnreduced, tier: Tier) -> None:
    size, locator, among_images = len(tier.index), game.locator(), game.locator(among_images=True)

    def step(rows: slice) -> _Stepped:
        stored = tier.index.read(rows)
        images = game.images(game.from_table(stored))
        sources = np.repeat(np.arange(len(stored)), np.diff(images.first))
        located = locator.locate(images.keys)
        # One with another representative is met among that one's images, if play can reach it.
        kept = np.flatnonzero(located.has_key & (located.keys == stored[sources]).all(axis=1))
        columns = {name: c[sources[kept]] for name, c in game.lookup.read(tier, rows).items()}
        batch = game.stepper.step(keys := images.keys[kept])
        own = game.table.values.signed(columns, located.sign[kept])
        return _Stepped(keys, own, batch, among_images.locate(batch.keys))

    def check(rows: slice, stepped: _Stepped, founds: list[Found]) -> None:
        theirs, is_there = game.read(stepped.targets, founds)
        _demand(game, stepped.batch.keys, is_there)
        game.check(stepped.images, stepped.batch, stepped.own, theirs)
        game.work.advance(rows.stop - rows.start)

    middle = tier.index.read(slice(size // 2, min(size // 2 + 16, size)))
    each = len(game.images(game.from_table(middle)).keys) // len(middle)
    game.lookup.visit(tier, pieces(size, max(game.stepper.batch_size // each, 1)), step, check)


def _demand(game: CompiledUnreduced, keys: Keys, is_there: Array) -> None:
    if not is_there.all():
        raise missing(game.rules, game.position(keys, int(is_there.argmin())))
