"""The native function that a search calls. It mirrors `steppers.scanning.InterpretedScanner`.

A position's hints are written before its first arc, so a call with no room for arcs gives them and
little else.
"""

from zermelo.compiler.batches import Slot
from zermelo.compiler.core.flow import branch, cases
from zermelo.compiler.core.ir import I64
from zermelo.compiler.core.values import Scalar, Value, class_of
from zermelo.compiler.operations import iteration
from zermelo.compiler.passes import Emitted, until_settled
from zermelo.compiler.step import Step
from zermelo.keys.layout import Layout
from zermelo.keys.tickets import GOES_ON, Tickets
from zermelo.model.guided import (
    GREATEST_DISTANCE,
    GREATEST_PRIORITY,
    NO_DISTANCE,
    GuidedRules,
    Hints,
)

ROW = 1 + len(Hints._fields)  # the payoff, then the hints
SIGNATURE_BITS = 12
MIXER = 0x1E3779B97F4A7C15


def emit_scan(rules: GuidedRules, layout: Layout, payoffs: Tickets, int_bits: int) -> Emitted:
    """Raises CompilerError."""
    return until_settled(int_bits, lambda c: _Scan(c, layout, rules, payoffs).emit())


class _Scan(Step):
    _rules: GuidedRules

    def position(self, index: Scalar, position: Value, first_arc: Scalar) -> None:
        self._row = self.c.b.mul(index, I64(ROW))
        self._key = self._packer.pack(position)
        for column, blank in enumerate((GOES_ON, NO_DISTANCE) * 2, 1):
            self._put_hint(column, I64(blank))
        super().position(index, position, first_arc)

    def _put_payoff(self, index: Scalar, ticket: Scalar) -> None:
        self._put_hint(0, ticket)

    def _put_hint(self, column: int, scalar: Scalar) -> None:
        self.put(Slot.PAYOFF, self.c.b.add(self._row, I64(column)), scalar)

    def _before_moves(self, position: Value) -> None:
        if self._rules.estimates:
            ticket = self._ticket("evaluate", position)
            self.c.require(self.c.b.icmp_signed("!=", ticket, I64(GOES_ON)), "there is no estimate")
            self._put_hint(1, ticket)
        elif self._rules.bounded:
            low, high = iteration.unpack(self.c, self._ask("bounds", position), 2)
            cases(self.c, [low], lambda bound: self._put_bound(1, bound))
            cases(self.c, [high], lambda bound: self._put_bound(3, bound))

    def _put_bound(self, column: int, bound: Value) -> None:
        if issubclass(class_of(bound) or object, tuple):
            bound, distance = iteration.unpack(self.c, bound, 2)
            self._put_hint(column + 1, self._word("bounds", distance, 0, GREATEST_DISTANCE))
        self._put_hint(column, self._as_ticket(bound))

    def _add_moves(self, position: Value) -> None:
        c, add_all = self.c, super()._add_moves
        if not self._rules.prunes:
            return add_all(position)

        def add(candidate: Value) -> None:
            _, successor, given = self._fields(candidate, 3)
            priority = self._word("candidates", given, -GREATEST_PRIORITY, GREATEST_PRIORITY)
            self._add_ranked(successor, priority)

        before = c.b.load(I64, self.cursor)
        iteration.iterate(c, self._ask("candidates", position), add)
        gave_none = c.b.icmp_signed("==", before, c.b.load(I64, self.cursor))
        branch(c, gave_none, lambda: add_all(position))

    def _add_move(self, pair: Value) -> None:
        self._add_ranked(self._fields(pair, 2)[1], I64(0))

    def _add_ranked(self, successor: Value, priority: Scalar) -> None:
        b, key, arc = self.c.b, self._packer.pack(successor), self.next_arc()
        self._packer.store(key, self.out[Slot.KEYS], arc)
        change, mixed = b.xor(key, self._key), I64(0)
        for shift in range(0, key.type.width, 64):
            word = self.c.b.resize(b.lshr(change, key.type(shift)), I64)
            mixed = b.mul(b.xor(mixed, word), I64(MIXER))
        signature = b.lshr(mixed, I64(64 - SIGNATURE_BITS))
        self.put(Slot.WEIGHT, arc, b.or_(b.shl(priority, I64(SIGNATURE_BITS)), signature))
