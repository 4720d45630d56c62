"""Whether a game's dense tables hold a position, and whether they can fit at all."""

from zermelo.keys.dense import DenseCodec, outside
from zermelo.model.dense import KEY_BITS, NOWHERE
from zermelo.model.errors import ResourceError, ZermeloError
from zermelo.model.hooks import DenseTables, has_hooks
from zermelo.model.rules import Rules
from zermelo.runtime import memory
from zermelo.runtime.work import Work
from zermelo.solvers.advice import other_ways
from zermelo.store.bitmap import MOST_NUMBERS

# For each slot. Some are empty, so these are the least that a game is likely to need.
_DENSE_BYTES, _KEYED_BYTES, _UNREDUCED_BYTES = 1.5, 2.5, 10


def check_tables(rules: Rules, work: Work, on_disk: bool = False) -> None:
    """Raises an error at once if the game has dense tables, and its solving cannot succeed."""
    if not has_hooks(rules.game, DenseTables):
        return
    codec, start = DenseCodec(rules), rules.arc_to(rules.start)
    if start.tier not in codec.sizes:
        raise ZermeloError(f"Position {rules.describe(rules.start)} {outside(rules, rules.start)}")
    is_reduced = rules.symmetric or not rules.defines("canonical")
    sizes = [size for tier, size in codec.sizes.items() if rules.has_roots or tier >= start.tier]
    rate = _DENSE_BYTES if rules.dense else _KEYED_BYTES if is_reduced else _UNREDUCED_BYTES
    needed = int(rate * (max(sizes) + (max(sizes) if on_disk else sum(sizes))))
    if needed > work.limit:
        may_spill = not on_disk and 2 * rate * max(sizes) <= work.limit
        raise ResourceError(
            f"{rules.name} has up to {sum(sizes):,} positions here, which would take about "
            f"{memory.format_size(needed)}, and the limit is {memory.format_size(work.limit)}. "
            f"Raise --memory, or solve a smaller game.{other_ways(rules, may_spill)}"
        )
    if rules.dense and max(sizes) > MOST_NUMBERS:
        raise ZermeloError(
            f"{rules.name} has a tier of {max(sizes):,} slots, and the limit is {MOST_NUMBERS:,}."
        )
    if rules.dense and codec.first_key(max(codec.sizes) + 1) > NOWHERE:
        raise ZermeloError(
            f"{rules.name}.tables() has too large numbers: the greatest tier times the greatest "
            f"size must be under 2**{KEY_BITS - 1}."
        )
