"""The codec of a game that numbers its own positions."""

import random
from contextlib import suppress
from itertools import islice

from zermelo.keys.layout import Layout
from zermelo.keys.shapes import Number
from zermelo.model.blame import brief
from zermelo.model.dense import NOWHERE, Backwards, Numbers
from zermelo.model.errors import VerificationError, ZermeloError
from zermelo.model.hooks import DenseTables, has_hooks, writes
from zermelo.model.playouts import sample_positions
from zermelo.model.rules import Rules
from zermelo.model.types import Position

WORD = Layout(Number(int, 0, NOWHERE))
_TRIES_A_SAMPLE, _SLOTS_TO_COUNT = 30, 3000


class DenseCodec:
    words = 1

    def __init__(self, rules: Rules) -> None:
        for method in ("tables", "slot", "position_at"):
            if not writes(rules.game, DenseTables, method):
                raise ZermeloError(f"{rules.name} names DenseTables, but has no method {method}().")
        self.rules, self.sizes = rules, rules.table_sizes
        self.numbers = Numbers(rules.game, self.sizes)
        self.slot_bits = self.numbers.slot_bits

    def backwards(self) -> Rules | None:
        if not writes(self.rules.game, DenseTables, "unmoves"):
            return None
        name = f"{self.rules.name}, played backwards by unmoves()"
        return self.rules.derived(Backwards(self.rules.game), name, self.rules.start)

    def first_key(self, tier: int) -> int:
        return tier << self.slot_bits

    def key(self, position: Position) -> int | None:
        if self.rules.tier(position) not in self.sizes:
            return None
        key: int = self.rules.call_hooks(self.numbers.proved_key_of, position)
        return None if key == NOWHERE else key

    def position(self, key: int) -> Position:
        if (position := self.find(key)) is None:
            tier, slot = divmod(key, self.first_key(1))
            raise VerificationError(
                f"{self.rules.name}.position_at({tier}, {slot}) gives no representative whose slot "
                "that is, but a position has it."
            )
        return position

    def find(self, key: int) -> Position | None:
        return self.rules.call_hooks(self.numbers.representative_at, key)

    def sample(self, count: int) -> list[Position]:
        """Representatives that are to be solved, from all through the tables."""
        start = self.rules.arc_to(self.rules.start).representative
        if not self.rules.has_roots:
            met = sample_positions(self.rules, 4 * count)[::2]
            return list(dict.fromkeys([start, *(self.rules.arc_to(p).representative for p in met)]))
        rng, tiers = random.Random(0), [tier for tier, size in self.sizes.items() if size]
        chosen = (rng.choice(tiers) for _ in range(_TRIES_A_SAMPLE * count))
        found = (self.find(self.first_key(t) + rng.randrange(self.sizes[t])) for t in chosen)
        return [start, *islice((p for p in found if p is not None), count)]

    def estimated_size(self) -> int:
        """How many positions the tables hold, from a sample of their slots."""
        rng, total = random.Random(0), sum(self.sizes.values())
        tiers = rng.choices(list(self.sizes), list(self.sizes.values()), k=_SLOTS_TO_COUNT)
        keys = (self.first_key(tier) + rng.randrange(self.sizes[tier]) for tier in tiers)
        return total * sum(self.find(key) is not None for key in keys) // _SLOTS_TO_COUNT

    def fault_at(self, p: Position) -> str | None:
        """What is wrong with a representative's number."""
        rules, tier = self.rules, self.rules.tier(p)
        if self.key(p) is not None:
            return None
        if tier not in self.sizes:
            return f"Position {rules.describe(p)} is in tier {tier}, which is not in tables()."
        slot = rules.call_hooks(rules.game.slot, p)  # type: ignore[attr-defined]
        said = f"{rules.name}.slot() at position {rules.describe(p)} is {brief(slot)}"
        if not 0 <= slot < self.sizes[tier]:
            return f"{said}, but tables() gives tier {tier} only {self.sizes[tier]:,} slots."
        other = rules.call_hooks(lambda _: rules.game.position_at(tier, slot), p)  # type: ignore[attr-defined]
        found = "None" if other is None else rules.describe(other)
        return f"{said}, but position_at({tier}, {slot}) gives {found}."


def outside_tables(holder: str | None) -> str:
    """The end of a sentence about a position."""
    return f"is outside these tables.{f' It is in the table for {holder}.' if holder else ''}"


def holder_of(rules: Rules, position: Position) -> str | None:
    """For a position outside the game's dense tables, the parameters that would hold it, or ""."""
    with suppress(ZermeloError):
        game = rules.game
        if has_hooks(game, DenseTables) and rules.tier(position) not in DenseCodec(rules).sizes:
            return rules.call_hooks(game.table_for, position) or ""  # type: ignore[attr-defined]
    return None
