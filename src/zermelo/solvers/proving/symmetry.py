"""Proving that a table which was solved with `canonical` is right for the unreduced game."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

from zermelo.checks.budget import Budget
from zermelo.checks.subject import Subject
from zermelo.checks.symmetry import moves_differ
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import positions_of
from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.errors import ResourceError, VerificationError
from zermelo.model.rules import Rules
from zermelo.proof.certificate import check_certificate
from zermelo.proof.images import check_images
from zermelo.proof.lifting import NotStoredError, check_agreement, check_lifted
from zermelo.proof.referee import missing
from zermelo.proof.replay import Comparison, replay_all
from zermelo.proof.strategies import PartialProof
from zermelo.proof.unreduced import CompiledUnreduced, Unreduced
from zermelo.runtime.jit import Array
from zermelo.runtime.work import CutShortError, Work, pieces
from zermelo.solvers.driver import solve_tiers
from zermelo.solvers.in_memory import InMemory, list_positions
from zermelo.solvers.size import SMALL_GAME
from zermelo.steppers.compiled import NotCompiledError
from zermelo.steppers.interpreted import InterpretedStepper
from zermelo.steppers.recorder import Recorder
from zermelo.steppers.scanning import OpenNumbering
from zermelo.store.index import BLOCK
from zermelo.store.table import Table

# Positions of the unreduced game, up to which a plain solve or search leaves nothing unproved.
MOST_COMPILED, MOST_INTERPRETED = 5_000_000, 200_000
_WITH_REPRESENTATIVES = 10  # times as many, once those that play cannot reach are added
_LEAST_SECONDS, _SAMPLE_SHARE = 0.2, 0.25
_STEPS, _SECONDS, _REACH = 400_000, 1.0, 2048  # to look into a suspect position


class SymmetryProof:
    """Each method raises VerificationError if it finds the symmetry false.

    The unreduced game is interpreted if it is small, or does not compile.
    """

    def __init__(self, table: Table, rules: Rules, work: Work) -> None:
        self._table, self._rules, self._work = table, rules, work
        self._may_be_small = (
            not isinstance(table.codec, Layout | DenseCodec) and len(table) <= SMALL_GAME
        )
        self.ran_compiled = False  # whether a whole proof of the unreduced game was in machine code

    def if_small(self) -> bool:
        """Says whether the game was small enough. Raises NotStoredError."""
        with suppress(CutShortError, ResourceError):
            self._by_listing(MOST_COMPILED, MOST_INTERPRETED)
            return True
        return False

    def in_full(self) -> None:
        advice, work = self._work.advice, self._work
        work.advice = (
            " The proof of canonical() lists the unreduced game. With the mixin zermelo.Symmetries "
            "it needs no list, and `zermelo verify --trust` leaves it out."
        )
        try:
            if not self._rules.has_images:
                self._by_listing(math.inf, math.inf)
            elif not self._may_be_small or not self.if_small():
                work.advice = advice
                self._by_images()
        except NotStoredError as error:
            if self._table.has_chance:  # or else the stored values have been proved all the same
                raise missing(self._rules, error.position) from None
        finally:
            work.advice = advice

    def in_part(self, seconds: float) -> bool:
        """Test a sample, and follow the strategies for so long. Says if the start is proved."""
        work, is_proved = self._work, False
        with suppress(ResourceError, NotCompiledError):
            stepper = InterpretedStepper(self._rules.unreduced(), OpenNumbering())
            proof = PartialProof(
                self._compiled or Unreduced(self._table, self._rules, stepper, work)
            )
            work.begin("proving the start without symmetry")
            with suppress(CutShortError, ResourceError), work.until(_after(seconds)):
                is_proved = proof.follow_strategies()
            work.begin("testing the symmetry")
            with suppress(CutShortError), work.until(_after(_SAMPLE_SHARE * seconds)):
                proof.test_sample()
            subject = Subject(self._rules, budget := Budget(_STEPS, _SECONDS))
            with budget.share(1):
                for position in proof.suspects:
                    if message := moves_differ(subject, position, _REACH):
                        raise VerificationError(message)
        return is_proved

    @property
    def comparisons(self) -> list[Comparison]:
        """For the machine code that the proof has used, if it takes the table's own keys."""
        game = self._compiled if self.ran_compiled else None
        return [game.disagreements] if game and game.table is self._table else []

    @cached_property
    def _compiled(self) -> CompiledUnreduced | None:
        self._work.begin("compiling the unreduced game")
        with suppress(NotCompiledError):
            return CompiledUnreduced(self._table, self._rules, self._work)
        return None

    def _by_images(self) -> None:
        with suppress(NotCompiledError):
            if self._compiled:
                check_images(self._compiled)
                self.ran_compiled = True
                return
        replay_all(self._table, self._rules, False, self._work.threads, self._work)

    def _by_listing(self, most_compiled: float, most_interpreted: float) -> None:
        """The stored positions are listed too, whether or not play reaches them."""
        table, work = self._table, self._work
        if len(table) > most_compiled:
            raise CutShortError
        recorder, few = Recorder(self._rules.unreduced(), work), min(SMALL_GAME, most_interpreted)
        is_small = self._may_be_small and recorder.record(SMALL_GAME, few) is not None
        with suppress(NotCompiledError):
            if not is_small and (game := self._compiled):
                self._check(game, self._listed(game, most_compiled))
                self.ran_compiled = True
                return
        if len(table) > most_interpreted or not recorder.record(positions=most_interpreted):
            raise CutShortError
        recorder.add_roots(p for keys in _stored(table) for p in positions_of(table.codec, keys))
        if not (graph := recorder.record(positions=_WITH_REPRESENTATIVES * most_interpreted)):
            raise CutShortError
        self._check(Unreduced(table, self._rules, graph, work), list_positions(graph, work))

    def _listed(self, game: CompiledUnreduced, most: float) -> InMemory:
        def representatives() -> Iterator[tuple[Keys, Array]]:
            for stored in _stored(game.table):
                keys = game.from_table(stored)
                yield keys, game.locate(keys).tier.copy()

        work = self._work
        if most < math.inf:
            with work.until(lambda: work.positions > most):
                list_positions(game.stepper, work)
        with work.until(lambda: work.positions > _WITH_REPRESENTATIVES * most):
            return game.with_room(lambda: list_positions(game.stepper, work, representatives()))

    def _check(self, game: Unreduced, listed: InMemory) -> None:
        try:
            check_lifted(game, listed.tiers)
        except NotStoredError:
            # `canonical` may only leave some equivalent positions apart, which does no harm.
            if not game.table.has_chance:
                unreduced = solve_tiers(listed, self._work)
                check_certificate(unreduced, self._rules.unreduced(), game.stepper, self._work)
                check_agreement(game, unreduced)
            raise


def _stored(table: Table) -> Iterator[Keys]:
    for tier in table.tiers:
        yield from map(tier.index.read, pieces(len(tier.index), BLOCK))


def _after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + max(seconds, _LEAST_SECONDS)
    return lambda: time.monotonic() > deadline
