"""The positions of a graph, or of rules that have been run in Python: they are numbered already."""

from zermelo.solvers.enumerate.enumerator import Enumerator
from zermelo.steppers.batch import boxes_met
from zermelo.steppers.graph import GraphStepper
from zermelo.store.index import Consecutive
from zermelo.store.tier import Tier


class Recorded(Enumerator):
    stepper: GraphStepper

    @staticmethod
    def bytes_needed(positions: int, arcs: int, largest_tier: int) -> int:
        return 300 * positions + 10 * arcs

    def add_roots(self) -> set[int]:
        return {0}

    def find(self, low: int, high: int) -> Tier:
        self.boxes.update(boxes_met(self.stepper.graph))
        return Tier(0, Consecutive(len(self.stepper.graph.turn)), leads_to={0})
