"""The two promises that are tested at every interpreted arc, as well as by `check`.

No move lowers the tier, and `canonical` keeps the payoff.
"""

from zermelo.model.blame import move_text, payoff_text
from zermelo.model.calls import Calls
from zermelo.model.errors import VerificationError
from zermelo.model.types import Move, Payoff, Position, negated


class TierError(VerificationError):
    """An arc leads to a lower tier."""


def tier_falls(
    rules: Calls, p: Position, tier: int, move: Move, successor: Position, after: int
) -> str:
    return (
        f"{rules.at('tier', p)} is {tier}, but the move {move_text(move)} leads to "
        f"{rules.describe(successor)}, in tier {after}. No move may lower the tier."
    )


def keeps_payoff(own: Payoff | None, theirs: Payoff | None, sign: int) -> bool:
    """`theirs` is the representative's, and `sign` is -1 if the sides were swapped."""
    return own == (negated(theirs) if theirs and sign < 0 else theirs)


def payoff_changes(
    rules: Calls,
    p: Position,
    own: Payoff | None,
    representative: Position,
    theirs: Payoff | None,
    sign: int,
) -> str | None:
    """The message, unless the payoff is kept."""
    if keeps_payoff(own, theirs, sign):
        return None
    advice = "It may merge only positions that are the same game."
    if own is not None and theirs is not None and sign < 0:
        advice = "The other player has the turn there, so the payoff must be the opposite."
    if isinstance(own, float) and isinstance(theirs, float) and _is_rounding(own, sign * theirs):
        advice = "Floats added in another order can differ: round the payoff, or use Fraction."
    return (
        f"{rules.at('canonical', p)}, where {_result(own)}, gives "
        f"{rules.describe(representative)}, where {_result(theirs)}. {advice}"
    )


def _result(payoff: Payoff | None) -> str:
    return "the game goes on" if payoff is None else f"the game ends and pays {payoff_text(payoff)}"


def _is_rounding(a: float, b: float) -> bool:
    return abs(a - b) <= 1e-12 * max(abs(a), abs(b), 1)
