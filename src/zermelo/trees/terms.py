"""The numbers that describe a tree, checked."""

from zermelo.formats.options import count

MAX_DEPTH = 10_000
MAX_BRANCHING = 1000
MAX_TRIALS = 10**9
MAX_SEED = 2**64 - 1


def depth(value: object, formula: str) -> int:
    """Past the limit, the formula's very numbers are too long, so it is given in letters."""
    return count(value, "--depth", 0, MAX_DEPTH, f"At any depth d, {formula}.")


def seed(value: object) -> int:
    return count(value, "--seed", 0, MAX_SEED)
