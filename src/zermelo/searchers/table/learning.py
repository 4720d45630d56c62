"""An evaluation that is learnt from random games. It is linear in the bits of a key.

That is enough to see material, seeds in a store or a stone in the centre, whatever the game.
"""

import time

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON
from zermelo.keys.codec import keys_of
from zermelo.model.types import Position
from zermelo.runtime.jit import Array
from zermelo.steppers.scanning import CompiledScanner

_GAMES, _PLIES, _MOST_ROWS, _RIDGE = 4096, 200, 60_000, 10.0
_ARCS_A_PLY, _SECONDS = 1 << 17, 0.5  # with many moves or slow rules, there are fewer games
_SPREAD = 1 << 10  # of the worths of one position's moves, about


def learn_worths(scanner: CompiledScanner, root: Position) -> Array:
    """Worths to the first player: by mover, by a byte of the successor's key, and by its value.

    Raises NoKeyError.
    """
    random, words = np.random.default_rng(0), scanner.codec.words
    first = scanner.step(keys_of(scanner.codec, [root]))
    games = np.arange(min(_GAMES, _ARCS_A_PLY // len(first.sign) + 1))
    keys, deadline = keys_of(scanner.codec, [root] * len(games)), time.monotonic() + _SECONDS
    sides, results, met = np.ones(len(games)), np.zeros(len(games)), []
    for _ in range(_PLIES):
        batch = scanner.step(keys)
        is_over = batch.payoff != GOES_ON
        paid = map(scanner.boxes.payoff, batch.payoff[is_over].tolist())
        results[games[is_over]] = sides[games[is_over]] * [(x > 0) - (x < 0) for x in paid]
        if not len(games := games[~is_over]):
            break
        starts, stops = batch.first[:-1][~is_over], batch.first[1:][~is_over]
        arcs, others = (random.integers(starts, stops) for _ in range(2))
        keys, sides[games] = batch.keys[arcs], sides[games] * batch.sign[arcs]
        met.append((batch.turn[~is_over], games, sides[games], keys, batch.keys[others]))
        if time.monotonic() > deadline or len(batch.sign) > 8 * _ARCS_A_PLY:
            games, keys = games[: len(games) // 2 + 1], keys[: len(games) // 2 + 1]

    worths = np.zeros((2, 8 * words, 256))
    movers, games, sides, keys, siblings = map(np.concatenate, zip(*met))
    for mover in (0, 1):
        rows = random.permutation(np.flatnonzero(movers == mover))[:_MOST_ROWS]
        if len(rows):
            bits, outcomes = _bits(keys[rows]), sides[rows] * results[games[rows]]
            centred = bits - bits.mean(axis=0)
            ridge = centred.T @ centred + _RIDGE * np.eye(bits.shape[1])
            weights = np.linalg.solve(ridge, centred.T @ outcomes)
            spread = np.std((bits - _bits(siblings[rows])) @ weights) + 1e-9
            of_bytes = _bits(np.arange(256, dtype=np.uint8)[:, None])
            worths[mover] = (_SPREAD * weights / spread).reshape(-1, 8) @ of_bytes.T
    return worths.clip(-(1 << 17), 1 << 17).astype(np.int32).reshape(-1)


def _bits(keys: Keys) -> Array:
    as_bytes = np.ascontiguousarray(keys, keys.dtype.newbyteorder("<")).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, bitorder="little").astype(np.float32)
