import random

import pytest

from zermelo.keys.arrays import from_ints
from zermelo.solvers.enumerate.recent import RecentKeys


@pytest.mark.parametrize("bits", [12, 36, 63, 64, 100, 200])
@pytest.mark.parametrize("entries", [8, 128, 4096])
def test_it_passes_each_key_the_first_time_and_drops_what_it_has_room_for(kernels, bits, entries):
    rng, recent, passed, count = random.Random(bits), RecentKeys(entries, bits), set(), 0
    lows = [0, 1, rng.getrandbits(min(bits, 32))]  # so that keys share their entries' bits
    pool = [0, 2**bits - 1, *(rng.getrandbits(bits) for _ in range(100))]
    pool += [rng.getrandbits(bits) >> 32 << 32 | rng.choice(lows) for _ in range(100)]
    for size in (0, 1, 500, 1500):
        keys = rng.choices(pool, k=size)
        places = recent.take(from_ints(keys, -(-bits // 64))).tolist()
        passed, count = passed | {keys[place] for place in places}, count + len(places)
        assert passed >= set(keys)
    if entries == 4096:
        assert count < 700
