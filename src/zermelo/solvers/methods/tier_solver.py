"""What every tier solver does. `plan.SOLVERS` lists them."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.store.tier import Tier
from zermelo.store.values.base import Values
from zermelo.store.values.ranks import Ranks


class Accuracy(NamedTuple):
    """What is asked of a game with chance."""

    tolerance: float = 1e-9
    exact: bool = False
    effort: float = 5e6  # the most operations on small fractions
    most_in_fractions: int = 100_000  # positions
    may_give_up: bool = True  # on floats, early, in a game small enough for fractions to take over


class TierSolver(ABC):
    """It does not know whether the later tiers are in memory, or which process it runs in."""

    values_type: ClassVar[type[Values]] = Ranks

    def __init__(self, backward: BackwardPass, accuracy: Accuracy) -> None:
        self.backward, self.accuracy = backward, accuracy
        self.values, self.work = backward.table.values, backward.work

    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        """For a tier with so many arcs inside it, beyond its columns."""
        return 0

    @abstractmethod
    def solve(self, tier: Tier) -> None:
        """Fill in its columns."""
