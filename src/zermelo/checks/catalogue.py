"""Every check. To add one, write a test of one position, and list it here."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from zermelo.checks import (
    dense,
    hooks,
    looks,
    mutation,
    ranges,
    steadiness,
    symmetry,
    text,
    wrapping,
)
from zermelo.checks.subject import Subject
from zermelo.model.guided import GuidedRules
from zermelo.model.hooks import DenseTables, has_hooks, writes
from zermelo.model.presentation import Presentation
from zermelo.model.rules import Rules
from zermelo.model.types import Position


class Gravity(IntEnum):
    WARNING = 0
    FAULT = 1  # the values are right in spite of it
    WRONG = 2  # it can make an answer wrong, so `solve` looks for it too
    CHAOS = 3  # and once it is found, nothing else that the rules say can be believed


class Check(NamedTuple):
    """`test` gives a message if something is amiss at a position.

    With `confirm`, that is only a suspicion, and a warning at most. `confirm` then looks further,
    through a given number of positions, and gives the fault's message.
    """

    name: str
    gravity: Gravity
    test: Callable[[Subject, Position], str | None]
    applies: Callable[[Rules], bool] = lambda rules: True
    confirm: Callable[[Subject, Position, int], str | None] | None = None


def _symmetric(rules: Rules) -> bool:
    return rules.symmetric


def _guided(rules: Rules) -> bool:
    return isinstance(rules, GuidedRules) and (rules.prunes or rules.bounded)


def _unmoves(rules: Rules) -> bool:
    return rules.dense and writes(rules.game, DenseTables, "unmoves")


def _shows(rules: Rules) -> bool:
    return rules.defines("show")


def _presents(rules: Rules) -> bool:
    return has_hooks(rules.game, Presentation)


MUTATION = Check("changes-argument", Gravity.CHAOS, mutation.changes_argument)
UNSTEADY = Check("unsteady", Gravity.CHAOS, steadiness.unsteady_answer)
TIER = Check("tier-falls", Gravity.WRONG, ranges.tier_falls, lambda rules: rules.tiered)
CANONICAL_PAYOFF = Check("canonical-payoff", Gravity.WRONG, symmetry.changes_payoff, _symmetric)
CANONICAL_TIER = Check(
    "canonical-tier", Gravity.WRONG, symmetry.changes_tier, lambda r: r.symmetric and r.tiered
)
BY_VALUE = [
    Check("candidates-best", Gravity.WRONG, hooks.prunes_best_move, _guided),
    Check("bounds", Gravity.WRONG, hooks.bounds_are_false, _guided),
]

CHECKS = [
    MUTATION,
    UNSTEADY,
    Check("wrapped-position", Gravity.WRONG, wrapping.judges_a_part),
    Check("canonical-idempotent", Gravity.WRONG, symmetry.not_idempotent, _symmetric),
    CANONICAL_PAYOFF,
    Check(
        "canonical-moves",
        Gravity.WRONG,
        symmetry.moves_seem_to_differ,
        _symmetric,
        confirm=symmetry.moves_differ,
    ),
    CANONICAL_TIER,
    TIER,
    Check("candidates-legal", Gravity.WRONG, hooks.candidate_is_no_move, _guided),
    *BY_VALUE,
    Check("slot", Gravity.WRONG, dense.slot_is_wrong, lambda rules: rules.dense),
    Check("unmoves-missing", Gravity.WRONG, dense.unmove_is_missing, _unmoves),
    Check("unmoves-false", Gravity.WRONG, dense.unmove_is_false, _unmoves),
    Check("unsteady-order", Gravity.FAULT, steadiness.unsteady_order),
    Check("duplicate-labels", Gravity.FAULT, text.duplicate_labels),
    Check("show-one-line", Gravity.FAULT, text.not_one_line, _shows),
    Check("show-distinct", Gravity.FAULT, text.shared_text, _shows),
    Check("parse", Gravity.FAULT, text.parse_disagrees, lambda r: _shows(r) & r.defines("parse")),
    Check("presentation", Gravity.FAULT, looks.cannot_be_shown, _presents),
    Check("unpaired", Gravity.WARNING, text.unpaired, lambda r: _shows(r) != r.defines("parse")),
    Check("limits", Gravity.WARNING, ranges.exceeds_limits, lambda rules: rules.defines("limits")),
]
