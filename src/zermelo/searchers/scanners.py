"""How a search runs the rules: interpreted while it is small, and then compiled if they can be."""

import math
import time
from collections.abc import Callable

from zermelo.graphs.game import GraphGame
from zermelo.keys.layout import Layout
from zermelo.keys.widening import Rekey, with_room
from zermelo.model.guided import GuidedRules
from zermelo.model.types import Position
from zermelo.runtime.work import Work
from zermelo.solvers.size import SMALL_GAME
from zermelo.steppers.compiled import NotCompiledError
from zermelo.steppers.scanning import CompiledScanner, InterpretedScanner, OpenNumbering

_SHORT_SECONDS = 2  # a search with less time than this is not compiled
_SLOW_SECONDS = 1  # slow rules are compiled sooner
_EXAMPLES = 300


class Scanners:
    """After `compile`, the keys that `current` gave before mean nothing."""

    def __init__(self, rules: GuidedRules, seconds: float, stepper: str, work: Work) -> None:
        """`stepper` is that of a plan that is given, or else empty."""
        self._rules, self._work = rules.without_tiers(), work  # a search has no use for tiers
        self._few_arcs = {"compiled": 0, "interpreted": math.inf}.get(stepper, SMALL_GAME)
        self._numbering = OpenNumbering()
        self._may_compile = seconds >= _SHORT_SECONDS and not isinstance(rules.game, GraphGame)
        self.compile_seconds = self._began = 0.0
        self.least: Layout | None = None  # that of some stored keys
        self.current: CompiledScanner | InterpretedScanner
        self.current = InterpretedScanner(self._rules, self._numbering)

    @property
    def note(self) -> str | None:
        return self.current.note if isinstance(self.current, CompiledScanner) else self._work.note

    def should_compile(self, arcs_so_far: int) -> bool:
        is_slow = self._began and time.monotonic() > self._began + _SLOW_SECONDS
        self._began = self._began or (time.monotonic() if arcs_so_far else 0)
        return self._may_compile and (
            arcs_so_far > self._few_arcs or bool(is_slow and arcs_so_far > self._few_arcs / 6)
        )

    def compile(self, roots: list[Position]) -> None:
        self._may_compile = False
        examples = [p for met in (self._numbering.positions, roots) for p in _some(met)]
        began = time.monotonic()
        try:
            self._work.compile_kernels()
            self.current = CompiledScanner.for_examples(
                self._rules, examples, self._work, self.least
            )
        except NotCompiledError as error:
            self._interpret(error)
        self.compile_seconds += time.monotonic() - began

    def run(self, job: Callable[[], object], restart: Callable[[Rekey | None], None]) -> None:
        """Whenever the keys change their meaning, it calls `restart` and runs the job again.

        If they have only grown wider, `restart` is given the way to translate them.
        """
        while True:
            try:
                with_room(self, job, restart)
                return
            except NotCompiledError as error:
                self._interpret(error)
            restart(None)

    def widen(self, positions: list[Position]) -> Rekey:
        assert isinstance(self.current, CompiledScanner)  # the interpreter has a key for everything
        return self.current.widen(positions)

    def _interpret(self, error: NotCompiledError) -> None:
        self._rules.note_packing(False)
        self._work.note, self.current = str(error), InterpretedScanner(self._rules, OpenNumbering())


def _some(positions: list[Position]) -> list[Position]:
    return positions[:: len(positions) // _EXAMPLES + 1]
