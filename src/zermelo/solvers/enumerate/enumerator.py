"""What every enumerator does."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from zermelo.store.tier import Tier
from zermelo.store.workspace import Workspace


class Enumerator(ABC):
    """It is asked for the tiers in rising order, and holds what they lead to until then."""

    merges_tiers = False  # whether it may be asked for several at once

    def __init__(self, space: Workspace, bytes_to_solve: Callable[[int, int], int]) -> None:
        """`bytes_to_solve(positions, arcs)` lets it stop early if a tier with cycles cannot fit."""
        self.space, self.bytes_to_solve = space, bytes_to_solve
        self.stepper, self.work = space.stepper, space.work
        self.boxes: set[int] = set()  # of every payoff met

    @staticmethod
    @abstractmethod
    def bytes_needed(positions: int, arcs: int, largest_tier: int) -> int:
        """For a whole game whose keys are one word. It is a guess from the games measured."""

    @abstractmethod
    def add_roots(self) -> set[int]:
        """Take in the start, and the game's `positions()`. Gives their tiers."""

    @abstractmethod
    def find(self, low: int, high: int) -> Tier | None:
        """The tiers from `low` to `high` as one, or None if they are too large for that.

        Its `leads_to` has the game's own numbers.
        """
