"""How much room compiled code gives to numbers. It starts narrow, and is widened if need be."""

from typing import NamedTuple

from zermelo.compiler.core.bailouts import Cause

_STEPS: dict[Cause, tuple[str, tuple[object, ...]]] = {
    Cause.OVERFLOW: ("int_bits", (64, 128, 256, 576)),
    Cause.SET_MEMBER: ("least_member", (0, -1, None)),
    Cause.NUMERAL: ("numerals", (range(10), range(-99, 1000))),
}
OVERFLOWS = tuple(_STEPS)


class Widths(NamedTuple):
    int_bits: int = 64
    least_member: int | None = 0  # of a set that is a bit mask. With None, no set is one
    numerals: range = range(10)  # the ints that can be written as text

    def after(self, cause: Cause) -> "Widths | None":
        """The next to try, if code often bails out for this cause."""
        name, steps = _STEPS[cause]
        later = steps[steps.index(own) + 1 :] if (own := getattr(self, name)) in steps else ()
        return self._replace(**{name: later[0]}) if later else None  # type: ignore[arg-type]
