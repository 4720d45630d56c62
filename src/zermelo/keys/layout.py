"""The layout of a packed key."""

from collections.abc import Iterable
from dataclasses import dataclass

from zermelo.keys import inference
from zermelo.keys.inference import UnpackableError
from zermelo.keys.shapes import NOTHING, Shape
from zermelo.model.fields import fields_of
from zermelo.model.types import Position

MAX_BITS = 256


@dataclass(frozen=True)
class Layout:
    shape: Shape = NOTHING

    @property
    def words(self) -> int:
        return _words(self.shape)

    def key(self, position: Position) -> int | None:
        return self.shape.encode(position)

    def position(self, key: int) -> Position:
        return self.shape.decode(key)

    def holding(self, positions: Iterable[Position]) -> "Layout":
        """A layout for these positions as well as its own. Raises UnpackableError."""
        needed = self.shape
        for position in positions:
            if needed.encode(position) is None:
                needed = inference.join(needed, inference.shape_of(position))
                if needed.bits > MAX_BITS:
                    raise UnpackableError(
                        f"a position takes more than {MAX_BITS} bits{_widest(position)}. "
                        "Leave out what can be worked out from the rest"
                    )
        # Each widening means compiling again, so look ahead where that costs no extra word.
        level = inference.level_cells(needed)
        level = level if _words(level) == _words(needed) else needed
        roomy = inference.with_slack(self.shape, level)
        affordable = _words(roomy) == _words(level) or 64 < level.bits < roomy.bits <= MAX_BITS
        return Layout(roomy if affordable else level)

    def filled(self) -> "Layout":
        """With more room in the same words, for a job to which a key's unused bits cost nothing."""
        level = inference.level_counts(self.shape)
        return Layout(level) if _words(level) == self.words else self


def _words(shape: Shape) -> int:
    return max(1, -(-shape.bits // 64))


def _widest(position: Position) -> str:
    bits = {name: inference.shape_of(part).bits for name, part in fields_of(position).items()}
    return f", the most in {max(bits, key=bits.__getitem__)}" if len(bits) > 1 else ""
