"""One thread's part in a search: it runs the kernel, and steps what native code will not."""

from collections.abc import Generator
from itertools import count
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.codec import NoKeyError
from zermelo.model.types import Payoff, Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.searchers.table import stack
from zermelo.searchers.table.alphabeta import walk
from zermelo.searchers.table.ordering import HISTORY_WORDS
from zermelo.searchers.table.scale import INFINITY, Scale, Score, ordinal_of
from zermelo.searchers.table.stepping import Stepped
from zermelo.searchers.table.transposition import Table, hash_of
from zermelo.steppers.batch import Batch
from zermelo.steppers.scanning import CompiledScanner, InterpretedScanner

T = TypeVar("T")
Pausing: TypeAlias = Generator[None, None, T]  # it yields every few milliseconds

_NODES_AT_A_TIME, _FIRST_MOVE_WORDS = 1 << 15, 1 << 14
_PADDING = 16  # words, so that two threads' small arrays share no cache line
_NO_FRAME = np.zeros(0, np.int64)


class Answer(NamedTuple):
    score: Score  # a bound beyond the cut
    is_sure: bool
    move: int  # the place among the rules' moves of the one that made the cut, or -1


class Commons:
    """What the walkers share."""

    def __init__(
        self, scanner: CompiledScanner | InterpretedScanner, known: list[Payoff], work: Work
    ) -> None:
        self.scanner, self.work, self._known = scanner, work, known
        self.table, self.scale = Table(scanner.codec.words, work), Scale(scanner.boxes, known)
        self.ordinals = ordinals = sorted(
            set(map(ordinal_of, known))
        )  # empty if they are not known
        self.range = (ordinals[0], ordinals[-1]) if ordinals else (-INFINITY, INFINITY)
        self.busy = np.zeros(stack.BUSY_MARKS, np.int64)

    def renewed(self, scanner: CompiledScanner | InterpretedScanner) -> "Commons":
        commons = Commons(scanner, self._known, self.work)
        commons.scale.inherit(self.scale)
        return commons


class Walker:
    def __init__(self, commons: Commons) -> None:
        self.commons, self._scanner = commons, commons.scanner
        self.state = np.zeros(stack.STATE_WORDS + _PADDING, np.int64)
        self.is_shared = False  # whether another walker has the same position
        self.interpreted_arcs = 0
        plies = np.zeros((stack.MAX_PLY + 1, stack.PLY_WORDS), np.int64)
        sizes = (
            _FIRST_MOVE_WORDS,
            HISTORY_WORDS,
            stack.PATH_MARKS,
            self._scanner.codec.words + _PADDING,
        )
        moves, *rest = (np.zeros(size, np.int64) for size in sizes)
        self._stack = stack.Stack(self.state, plies, moves, moves.ctypes.data, *rest)

    def ask(self, position: Position, cut: Score, draft: int) -> Pausing[Answer]:
        """Which side of the cut is a position on, which is not an end? Raises NoKeyError."""
        state, codec = self.state, self._scanner.codec
        if (key := codec.key(position)) is None:
            raise NoKeyError([position])
        words = arrays.from_ints([key], codec.words).view(np.int64)[0].tolist()
        hashed = hash_of(self.commons.table.entries, words, 0)
        root = [0, 1, hashed, 0, 0, *words]
        self._stack.moves[: len(root)] = root
        self._stack.plies[0, : stack.FIRST + 1] = *cut, draft, 0, len(root)
        state[stack.PLY], state[stack.PHASE] = 0, stack.ENTER
        while state[stack.PHASE] != stack.DONE:
            self._advance()
            yield
        ordinal, distance, is_sure, move = state[stack.VALUE : stack.CHOSEN + 1].tolist()
        if move >= 0 and self._scanner.shuffles_arcs:
            move = self._among_moves(position, move, len(root))
        return Answer((ordinal, distance), bool(is_sure), move)

    def _among_moves(self, position: Position, arc: int, width: int) -> int:
        """The place, in Python's order, of a move that leads where one of the root's arcs does."""
        rows = (self._stack.moves[start : start + width] for start in count(width, width))
        row = next(row for row in rows if row[stack.NUMBER] == arc)
        (key,) = arrays.to_ints(row[stack.KEY :].view(np.uint64).reshape(1, -1))
        rules, wanted = self._scanner.rules, (self._scanner.codec.position(key), row[stack.SIGN])
        with rules.lock:
            return [rules.arc_to(q)[:2] for _, q in rules.scan(position).moves].index(wanted)

    def _advance(self) -> None:
        state, scanner = self.state, self._scanner
        before = int(state[stack.NODES])
        if isinstance(scanner, CompiledScanner):
            program, frame, batch = scanner.native()
            self._walk(batch, frame, program.native.address)
            scanner.count_native(int(state[stack.NODES]) - before)
        if state[stack.PHASE] == stack.ENTER and not isinstance(scanner, CompiledScanner):
            self._walk(_NO_BATCH)
        elif state[stack.PHASE] == stack.STEP:
            start = self._stack.plies[state[stack.PLY], stack.ROW] + stack.KEY
            key = self._stack.moves[start : start + scanner.codec.words]
            batch = scanner.step(key.view(np.uint64).reshape(1, -1))
            self.interpreted_arcs += len(batch.sign) + 1
            state[stack.PHASE] = stack.OPEN
            self._walk(batch)

    def _walk(self, batch: Batch, frame: Array = _NO_FRAME, address: int = 0) -> None:
        commons, state = self.commons, self.state
        stepped = Stepped(
            turn=batch.turn,
            payoff=batch.payoff,
            hints=batch.hints.reshape(-1),
            first=batch.first,
            keys=batch.keys.view(np.int64).reshape(-1),
            sign=batch.sign,
            priority=batch.priority,
            frame=frame,
            frame_address=frame.ctypes.data if address else 0,
            address=address,
        )
        estimates, listed = self._scanner.rules.estimates, commons.scale.listed()
        terms = stack.Terms(estimates, *commons.range, listed, commons.busy, self.is_shared)
        last_node = int(state[stack.NODES]) + _NODES_AT_A_TIME
        walk(self._stack, commons.table.entries, terms, stepped, last_node)
        while state[stack.PHASE] == stack.OPEN:  # there is no room for the position's moves
            commons.work.require(2 * self._stack.moves.nbytes)
            moves = np.concatenate([self._stack.moves] * 2)
            self._stack = self._stack._replace(moves=moves, moves_address=moves.ctypes.data)
            walk(self._stack, commons.table.entries, terms, stepped, last_node)
        commons.scale.met_floats |= bool(state[stack.FLOATS])


_NO_BATCH = Batch(
    turn=np.zeros(0, np.uint8),
    payoff=np.zeros(0, np.int64),
    first=np.zeros(0, np.int64),
    keys=np.zeros(0, np.uint64),
    sign=np.zeros(0, np.int8),
)
