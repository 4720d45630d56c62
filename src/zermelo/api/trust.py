"""Which of a game's methods an answer may rest on without proof."""

from collections.abc import Iterator
from contextlib import contextmanager

from zermelo.checks.witness import Witness, witnessed
from zermelo.games import BUILT_IN
from zermelo.graphs.game import GraphGame
from zermelo.keys.dense import DenseCodec
from zermelo.model.game import Game
from zermelo.model.hooks import DenseTables, writes
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.store.table import Table


def is_built_in(game: Game) -> bool:
    """The tests prove the symmetries and hooks of these, so long as no method is replaced."""
    cls = type(game)
    return cls in BUILT_IN.values() and not any(callable(getattr(cls, n, 0)) for n in vars(game))


def uses_unmoves(table: Table, rules: Rules) -> bool:
    is_dense = isinstance(table.codec, DenseCodec)
    return is_dense and not rules.has_chance and writes(rules.game, DenseTables, "unmoves")


def methods_behind(table: Table, rules: Rules) -> tuple[str, ...]:
    """All that a solver takes as given, if it is told to trust the game."""
    used = rules.symmetric, isinstance(table.codec, DenseCodec), uses_unmoves(table, rules)
    return tuple(name for name, is_used in zip(("canonical", "slot", "unmoves"), used) if is_used)


@contextmanager
def witness_of(rules: Rules, work: Work) -> Iterator[Witness | None]:
    """None for a graph or a built-in game, which keep no hidden state."""
    if isinstance(rules.game, GraphGame) or is_built_in(rules.game):
        yield None
    else:
        with witnessed(rules, work) as witness:
            yield witness
