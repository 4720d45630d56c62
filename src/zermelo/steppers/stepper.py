"""The one way in which solvers, searches and the verifier ask the rules about positions."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import Boxes
from zermelo.keys.codec import Codec
from zermelo.model.errors import ZermeloError, rules_unsteady
from zermelo.runtime.jit import Array
from zermelo.steppers.batch import Batch, Glance

Take = Callable[[Keys, Array], None]  # representatives' keys, and their tiers


class Stepper(ABC):
    codec: Codec
    boxes: Boxes
    batch_size: int  # how many keys to step at a time
    is_tiered = True  # or else every arc's tier is 0
    shuffles_arcs = False  # whether a position's arcs may come in another order than its moves
    degree = 4.0  # about how many moves a position has

    @abstractmethod
    def step(self, keys: Keys) -> Batch:
        """The batch stays valid until the same thread steps again. Raises NoKeyError."""

    def glance(self, keys: Keys, wins: tuple[int, int], tries_all: bool) -> Glance | None:
        """None if it has no way that is quicker than a step.

        `wins` has the boxes of the greatest payoff and the least. Unless it `tries_all` of a
        position's moves, it stops at the first that does not lose at once.
        """
        return None

    @property
    def key_bits(self) -> int:
        return 64 * self.codec.words

    @property
    def ran_compiled(self) -> bool:
        return False

    @property
    def note(self) -> str | None:
        """For the user: why it was slower than it might have been."""
        return None

    def stream_roots(self, take: Take) -> bool:
        """Hand over those of `positions()`. False if Python must, which may then repeat some."""
        return False

    def fault(self, keys: Keys, batch: Batch, arc: int) -> ZermeloError:
        """Why this arc of the batch leads to none of the positions that were found."""
        return rules_unsteady()
