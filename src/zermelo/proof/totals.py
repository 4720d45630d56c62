"""The checks of what a table holds besides its rows."""

from fractions import Fraction
from itertools import pairwise

from zermelo.model.errors import VerificationError
from zermelo.runtime.jit import Array
from zermelo.store.tier import Tier
from zermelo.store.values.base import Values


def check_codes_mirror_values(values: Values) -> None:
    """The checks compare and negate codes, which must be as good as doing so to the values."""
    exact = [Fraction(value) for value in values.ascending]
    if not (
        len(exact) == 2 * values.greatest_code + 1
        and all(low < high for low, high in pairwise(exact))
        and exact == [-value for value in reversed(exact)]
    ):
        raise VerificationError("The table's list of values is out of order.")


def check_totals(tier: Tier, parts: Array) -> None:
    """Each row has some positions' counts of won, drawn and lost, and their greatest distance."""
    if tuple(parts[:, :3].sum(axis=0)) != tier.counts or parts[:, 3].max() != tier.longest:
        raise VerificationError(f"The totals of tier {tier.low} are not those of its positions.")
