"""Which of a game's methods an answer may rest on without proof."""

from zermelo.keys.dense import DenseCodec
from zermelo.model.hooks import DenseTables, writes
from zermelo.model.rules import Rules
from zermelo.store.table import Table


def uses_unmoves(table: Table, rules: Rules) -> bool:
    is_dense = isinstance(table.codec, DenseCodec)
    return is_dense and not rules.has_chance and writes(rules.game, DenseTables, "unmoves")


def methods_behind(table: Table, rules: Rules) -> tuple[str, ...]:
    """All that a solver takes as given, if it is told to trust the game."""
    used = rules.symmetric, isinstance(table.codec, DenseCodec), uses_unmoves(table, rules)
    return tuple(name for name, is_used in zip(("canonical", "slot", "unmoves"), used) if is_used)
