"""The native function that packs the label of each move. A position's "arcs" are its labels."""

from zermelo.compiler.batches import Frame
from zermelo.compiler.core.values import Scalar, Value
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.packing import Packer
from zermelo.compiler.passes import Emitted, until_settled
from zermelo.compiler.step import Step
from zermelo.keys.boxing import Boxes
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules


def emit_labels(rules: Rules, positions: Layout, labels: Layout) -> Emitted:
    """For positions where a player moves. Raises CompilerError."""

    class Labels(Step):
        def position(self, index: Scalar, position: Value, first_arc: Scalar) -> None:
            self.c.facts.reads_labels = True
            self._add_moves(position)

        def _add_move(self, item: Value) -> None:
            (label, _), _ = self._fields_and_reward(item, 2)
            key = (packer := Packer(self.c, labels, {})).pack(label)
            packer.store(key, self.out[Frame.KEYS], self.next_arc())

    return until_settled(Widths(), lambda c: Labels(c, positions, rules, Boxes()).emit())
