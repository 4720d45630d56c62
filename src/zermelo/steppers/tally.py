"""How many positions compiled rules have stepped, and which refusals sent some to Python."""

import threading
from collections import Counter
from collections.abc import Iterable

from zermelo.compiler.core.refusals import Cause, Refusal

_WORTH_A_NOTE = 0.01  # a share of the positions
_MOST_REASONS = 3
_MINOR = 0.1  # a reason for a smaller share of the refusals than this goes unsaid


class Tally:
    def __init__(self) -> None:
        self.stepped = 0
        self._refusals = Counter[Refusal]()
        self._lock = threading.Lock()

    def add(self, stepped: int, refusals: Iterable[Refusal] = ()) -> None:
        with self._lock:
            self.stepped += stepped
            self._refusals.update(refusals)

    def refused(self, cause: Cause | None = None) -> int:
        with self._lock:
            return sum(
                n for refusal, n in self._refusals.items() if cause in (None, refusal.remedy)
            )

    @property
    def share(self) -> float:
        return self.refused() / max(self.stepped, 1)

    @property
    def note(self) -> str | None:
        """Why positions were interpreted, if enough were for it to matter."""
        if self.share < _WORTH_A_NOTE or self.refused() < 1000:
            return None
        share = f"{self.share:.0%} of the positions"
        return f"{share} ran interpreted, which is slower. {self.reasons()}"

    def reasons(self) -> str:
        """The commonest, each with its line and its advice."""
        with self._lock:
            least = _MINOR * max(self._refusals.values(), default=0)
            common = self._refusals.most_common(_MOST_REASONS)
        return "\n".join(str(refusal) for refusal, count in common if count >= least)
