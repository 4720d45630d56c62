"""The labels of moves. A stepper leaves them out, since solving has no use for them."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from zermelo.compiler.core.bailouts import CompilerError
from zermelo.compiler.labels import emit_labels
from zermelo.compiler.program import Program
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import Codec, keys_of, positions_of
from zermelo.keys.columns import mapped, objects, packed
from zermelo.keys.inference import UnpackableError
from zermelo.keys.layout import Layout
from zermelo.model.errors import rules_changed
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, Expansion, Move, Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work

_WORTH_COMPILING = 5000  # positions that Python has been asked about, or is about to be
_SAMPLE, _MOST_COMPILATIONS = 300, 12


class Labels:
    """Step the positions with its `rules`, by a stepper that keeps the arcs in order."""

    def __init__(self, rules: Rules, codec: Codec, work: Work, consequence: str = "") -> None:
        self._given, self._codec, self._work, self._consequence = rules, codec, work, consequence
        self.rules, self._heard = rules.restricted(self._hear), dict[Position, list[Move]]()
        self.may_compile = False
        self._layout, self._asked, self._compilations = Layout(), 0, 0
        self._program: Program | None = None
        self._packing = codec if isinstance(codec, Layout) else Layout()  # of what it is given

    def at(self, keys: Keys, rows: Array, places: Array, form: Callable[[Move], Any]) -> Array:
        """The form of move `places[i]` of position `rows[i]`. Rows ascend. Ask once for each."""
        rows, owners = np.unique(rows, return_inverse=True)
        found, left = self._natively(keys := keys[rows], owners, places, form)
        self._asked += len(missing := np.unique(owners[left]))
        if self._asked > _WORTH_COMPILING and len(missing) and self._compile(keys[missing]):
            found, left = self._natively(keys, owners, places, form)
            missing = np.unique(owners[left])
        counts = np.zeros(len(keys), np.int64)
        np.maximum.at(counts, owners[left], places[left] + 1)
        positions = positions_of(self._codec, keys[missing])
        own = dict(zip(missing.tolist(), map(self._in_python, positions, counts[missing].tolist())))
        wanted = zip(owners[left].tolist(), places[left].tolist())
        found[left] = objects([form(own[owner][place]) for owner, place in wanted])
        return found

    def _natively(
        self, keys: Keys, owners: Array, places: Array, form: Callable[[Move], Any]
    ) -> tuple[Array, Array]:
        """Also says which are left for Python."""
        found, left = np.empty(len(owners), object), np.ones(len(owners), bool)
        if self._program and len(keys):
            fits = np.ones(len(keys), bool)
            if (packing := self._packing) is not self._codec:
                keys, fits = packed(packing.shape, positions_of(self._codec, keys), packing.words)
            output, _ = self._program.run(keys[fits])
            first = output.first[np.append(0, np.cumsum(fits))]
            arcs = first[owners] + places
            left = arcs >= first[owners + 1]
            codes = output.keys[arcs[~left], 0]
            found[~left] = mapped(lambda code: form(self._layout.position(code)), codes)
        return found, left

    def _compile(self, keys: Keys) -> bool:
        """With room for the labels of some of these positions. It is tested on them."""
        self._asked, self._compilations = 0, self._compilations + 1
        if not self.may_compile or self._compilations > _MOST_COMPILATIONS:
            return False
        positions = positions_of(self._codec, keys[:: len(keys) // _SAMPLE + 1])
        expected = [[label for label, _ in self._given.expand(p).moves] for p in positions]
        with self._given.lock, suppress(CompilerError, UnpackableError, TypeError):
            layout = self._layout.holding(label for each in expected for label in each)
            packing = (
                self._packing if self._packing is self._codec else self._packing.holding(positions)
            )
            emitted, keys = emit_labels(self._given, packing, layout), keys_of(packing, positions)
            if layout.words == 1 and not emitted.shuffles_arcs:
                output, _ = (program := Program(emitted, 1, self._work)).run(keys)
                first = output.first[: len(keys) + 1]
                found = np.split(output.keys[: first[-1]], first[1:-1])
                pairs = [(positions_of(layout, a), b) for a, b in zip(found, expected) if len(a)]
                if pairs and all(repr(ours) == repr(theirs) for ours, theirs in pairs):
                    self._layout, self._packing, self._program = layout, packing, program
                    return True
        self.may_compile = False
        return False

    def _hear(self, p: Position, expansion: Expansion) -> Expansion:
        """Rules that run in Python may shuffle their moves, so they are not asked twice."""
        if self._given.kept:
            expansion = self._given.kept(p, expansion)
        if expansion.moves and expansion.turn != CHANCE:
            self._heard[p] = [move for move, _ in expansion.moves]
        return expansion

    def _in_python(self, p: Position, count: int) -> list[Move]:
        labels = self._heard.pop(p, None)
        try:  # the later moves need not be made, nor any be checked again
            labels = labels or [item[0] for item in islice(self._given.game.moves(p), count)]
        except Exception:
            self._given.expand(p)  # words the error, if it is one in the rules
        if labels is None or len(labels) < count:
            raise rules_changed(self._consequence)
        return labels
