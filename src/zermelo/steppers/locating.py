"""Where a table keeps the positions of the unreduced game: under their representatives' keys."""

from typing import Any, NamedTuple

import numpy as np

from zermelo.compiler.core.widths import Widths
from zermelo.compiler.locate import emit_locate
from zermelo.compiler.passes import Emitted
from zermelo.compiler.program import Output
from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import Codec
from zermelo.keys.dense import WORD, DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.steppers.mapping import Mapping


class Located(NamedTuple):
    keys: Keys  # the table's
    has_key: Array  # where this is False, the table cannot hold the representative
    sign: Array
    tier: Array


class InterpretedLocator:
    """From keys of one codec to those of the table's.

    With `among_images`, each position must be an image of its representative, or an end like it.
    """

    def __init__(self, rules: Rules, old: Codec, new: Codec, among_images: bool = False) -> None:
        self._rules, self._old, self._new, self._among_images = rules, old, new, among_images

    def locate(self, keys: Keys) -> Located:
        found = [self.locate_one(key) for key in arrays.to_ints(keys)]
        return Located(
            arrays.from_ints([key or 0 for key, _, _ in found], self._new.words),
            np.array([key is not None for key, _, _ in found], bool),
            np.array([sign for _, sign, _ in found], np.int8),
            np.array([tier for _, _, tier in found], np.int64),
        )

    def locate_one(self, key: int) -> tuple[int | None, int, int]:
        rules, p = self._rules, self._old.position(key)
        with rules.lock:
            arc = rules.arc_to(p)
            if self._among_images and p != arc.representative:
                rules.check_same_payoff(p, arc)
                if rules.expand(p).moves and p not in rules.images(arc.representative):
                    raise VerificationError(
                        f"{rules.at('images', arc.representative)} leaves out {rules.describe(p)}, "
                        "which canonical() takes there. It must give every equivalent position."
                    )
            return self._new.key(arc.representative), arc.sign, arc.tier


class CompiledLocator(Mapping):
    """The same, in machine code. Raises CompilerError."""

    def __init__(
        self,
        rules: Rules,
        old: Layout,
        new: Layout | DenseCodec,
        work: Work,
        among_images: bool = False,
    ) -> None:
        self.interpreted = InterpretedLocator(rules, old, new, among_images)
        self._number = new.numbers.proved_key_of if isinstance(new, DenseCodec) else None
        represent = _Images(rules.game).canonical if among_images else rules.game.canonical
        represent = represent if rules.symmetric else _itself
        super().__init__(represent, old, WORD if isinstance(new, DenseCodec) else new, rules, work)

    def locate(self, keys: Keys) -> Located:
        """The arrays stay valid until this thread's next call."""
        output, at = self._run(keys), slice(len(keys))
        return Located(
            output.keys[at], output.turn[at].view(bool), output.sign[at], output.tier[at]
        )

    def _emit(self, widths: Widths) -> Emitted:
        assert self._function
        return emit_locate(self._rules, self._function, self._number, self._old, self._new, widths)

    def _interpret(self, key: int, output: Output, place: int) -> None:
        found, output.sign[place], output.tier[place] = self.interpreted.locate_one(key)
        output.keys[place] = arrays.from_ints([found or 0], self._new.words)[0]
        output.turn[place] = found is not None


def _itself(p: Position) -> Position:
    return p


class _Images:
    def __init__(self, game: Any) -> None:
        self.game = game

    def canonical(self, p: Position) -> Position:
        """The test of `among_images`. Wherever this raises, the interpreter takes over."""
        game, representative = self.game, self.game.canonical(p)
        if p == representative:
            return representative
        if (paid := game.payoff(p)) is not None:
            swapped = game.turn(p) != game.turn(representative)
            if game.payoff(representative) == (-paid if swapped else paid):
                return representative
        else:
            for image in game.images(representative):
                if image == p:
                    return representative
        raise LookupError
