"""The proof of a symmetry from a list of the unreduced game's positions.

Each is given its representative's value, and the result is checked like any other table. The list
is not trusted, since that check fails if a move leaves it.
"""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from zermelo.model.errors import VerificationError
from zermelo.model.types import Position
from zermelo.proof.certificate import UnprovedError, check_certificate
from zermelo.proof.referee import SYMMETRY_ADVICE, claim_text
from zermelo.proof.unreduced import Unreduced
from zermelo.runtime.work import pieces
from zermelo.store.table import Table
from zermelo.store.tier import Tier

_BATCH = 1 << 15


class NotStoredError(Exception):
    """The table lacks the representative of a position that can be reached."""

    def __init__(self, position: Position) -> None:
        self.position = position


def check_lifted(game: Unreduced, tiers: list[Tier]) -> None:
    """Raises VerificationError, or NotStoredError."""
    game.work.begin("reading the values", sum(len(tier.index) for tier in tiers))
    lifted = [replace(tier, columns=_lifted(game, tier)) for tier in tiers]
    game.lookup.close()
    table = replace(game.table, codec=game.stepper.codec, tiers=lifted)
    try:
        check_certificate(table, game.rules.unreduced(), game.stepper, game.work, totals=False)
    except UnprovedError as error:
        game.refute(error.position)


def _lifted(game: Unreduced, tier: Tier) -> dict[str, Any]:
    stored = game.table.tiers
    kinds = {n: np.result_type(*{t.columns[n].dtype for t in stored}) for n in stored[0].columns}
    game.work.require(len(tier.index) * sum(kind.itemsize for kind in kinds.values()))
    columns = {name: np.empty(len(tier.index), kind) for name, kind in kinds.items()}

    def lift(rows: slice) -> None:
        keys = tier.index.read(rows)
        found, is_there = game.read(game.locate(keys))
        if not is_there.all():
            raise NotStoredError(game.position(keys, int(is_there.argmin())))
        for name, column in columns.items():
            column[rows] = found[name]
        game.work.advance(len(keys))

    game.work.map(lift, pieces(len(tier.index), _BATCH))
    return columns


def check_agreement(game: Unreduced, true: Table) -> None:
    """Compare with a table of the unreduced game, wherever this one has the representative."""
    game.work.begin("comparing the values")
    own_code = cache(lambda code: game.table.values.code(true.values.value(code)))
    for tier in true.tiers:
        for rows in pieces(len(tier.index), _BATCH):
            keys = tier.index.read(rows)
            found, is_there = game.read(game.locate(keys))
            codes = np.array([*map(own_code, tier.codes[rows].tolist())], object)
            differs = (found["codes"] != codes) | (found["distances"] != tier.distances[rows])
            if (differs := differs & is_there).any():
                raise _disagreement(game, true, game.position(keys, int(differs.argmax())))
            game.work.advance(len(keys))


def _disagreement(game: Unreduced, true: Table, p: Position) -> VerificationError:
    rules, arc = game.rules, game.rules.arc_to(p)
    claimed, truth = game.table.entry(arc), true.entry(rules.unreduced().arc_to(p))
    assert claimed and truth
    return VerificationError(
        f"With {rules.name}.canonical(), position {rules.describe(p)} has {claim_text(claimed)}, "
        f"but without it {claim_text(truth)}. {SYMMETRY_ADVICE}"
    )
