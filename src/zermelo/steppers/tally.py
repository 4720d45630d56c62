"""How many positions compiled rules have stepped, and which bailouts sent some to Python."""

import threading
from collections import Counter
from collections.abc import Iterable

from zermelo.compiler.core.bailouts import Bailout, Cause

_WORTH_A_NOTE = 0.01  # a share of the positions
_MOST_REASONS = 3
_MINOR = 0.1  # a reason for a smaller share of the bailouts than this goes unsaid


class Tally:
    def __init__(self) -> None:
        self.stepped = 0
        self._bailouts = Counter[Bailout]()
        self._lock = threading.Lock()

    def add(self, stepped: int, bailouts: Iterable[Bailout] = ()) -> None:
        with self._lock:
            self.stepped += stepped
            self._bailouts.update(bailouts)

    def bailed_out(self, cause: Cause | None = None) -> int:
        with self._lock:
            return sum(
                n for bailout, n in self._bailouts.items() if cause in (None, bailout.remedy)
            )

    @property
    def share(self) -> float:
        return self.bailed_out() / max(self.stepped, 1)

    @property
    def note(self) -> str | None:
        """Why positions were interpreted, if enough were for it to matter."""
        if self.share < _WORTH_A_NOTE or self.bailed_out() < 1000:
            return None
        share = f"{self.share:.0%} of the positions"
        return f"{share} ran interpreted, which is slower. {self.reasons()}"

    def reasons(self) -> str:
        """The commonest, each with its line and its advice."""
        with self._lock:
            least = _MINOR * max(self._bailouts.values(), default=0)
            common = self._bailouts.most_common(_MOST_REASONS)
        return "\n".join(str(bailout) for bailout, count in common if count >= least)
