"""What is done when a position does not fit its key.

A layout is inferred from a sample of positions, so a later one may need more bits. The stepper then
raises NoKeyError. Every job that lets the keys grow does so through `with_room`.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.model.types import Position

R = TypeVar("R")
Rekey = Callable[[Keys], Keys]  # from the old layout to the new one


class Packer(Protocol):
    def widen(self, positions: list[Position]) -> Rekey:
        """Take a layout that holds these positions too."""


def with_room(
    packer: Packer, job: Callable[[], R], after: Callable[[Rekey], object] = lambda _: None
) -> R:
    """Run a job until every position fits. `after` a widening, translate any keys that are kept."""
    while True:
        try:
            return job()
        except NoKeyError as error:
            misfits = error.positions
        after(packer.widen(misfits))
