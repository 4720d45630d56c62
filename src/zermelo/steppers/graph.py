"""The stepper for a game whose whole graph is in arrays."""

import numpy as np

from zermelo.graphs.game import GraphGame
from zermelo.keys.arrays import Keys, signed
from zermelo.keys.boxing import GOES_ON, Boxes
from zermelo.keys.codec import Codec
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Batch
from zermelo.steppers.stepper import Stepper

_SMALL_GRAPH = 60_000  # arcs, or positions


class GraphStepper(Stepper):
    """Steps by copying from one batch that holds every position, numbered from 0."""

    batch_size = 1 << 15

    def __init__(self, codec: Codec, boxes: Boxes, graph: Batch, work: Work) -> None:
        self.codec = codec
        self.boxes = boxes
        self.graph = graph
        self._is_large = max(len(graph.keys), len(graph.turn)) > _SMALL_GRAPH
        if self._is_large:
            work.compile_kernels()

    @property
    def ran_compiled(self) -> bool:
        """A file has no rules to run, so for one this tells of the kernels."""
        return self._is_large and isinstance(self.codec, GraphGame)

    @classmethod
    def of(cls, game: GraphGame, work: Work) -> "GraphStepper":
        graph, boxes = game.graph, Boxes()
        work.require((1 + 3 * graph.alternating) * (9 * len(graph.targets) + 24 * len(graph.names)))
        by_place = np.array([*map(boxes.box, graph.numbers), GOES_ON], np.int64)
        turn, payoff, first = graph.owners, by_place[graph.payoffs], graph.first
        keys, rewards = graph.targets.astype(np.uint64), by_place[graph.rewards]
        if graph.alternating:  # each node twice, and each move leads to the other half
            stuck = (payoff == GOES_ON) & (first[1:] == first[:-1])
            payoff = np.concatenate([np.where(stuck, boxes.box(n), payoff) for n in (-1, 1)])
            turn = np.concatenate([turn, turn + 1])
            first = np.concatenate([first, first[1:] + first[-1]])
            keys, rewards = np.concatenate([keys + len(graph.names), keys]), np.tile(rewards, 2)
        signs, weights = np.ones(len(keys), np.int8), np.zeros(0, np.int64)
        if graph.has_chance:  # an outcome that cannot happen is no arc
            possible = np.array([*map(bool, graph.numbers), True])[graph.probabilities]
            first = np.concatenate([[0], np.cumsum(possible)])[first]
            keys, signs = keys[possible], signs[possible]
            weights = by_place[graph.probabilities[possible]]
            rewards = rewards[possible] if len(rewards) else rewards
        keys = keys.reshape(-1, 1)
        batch = Batch(
            turn=turn,
            payoff=payoff,
            first=first,
            keys=keys,
            sign=signs,
            weight=weights,
            reward=rewards,
        )
        return cls(game, boxes, batch, work)

    def step(self, keys: Keys) -> Batch:
        graph, nodes = self.graph, signed(keys)
        degrees = graph.first[nodes + 1] - graph.first[nodes]
        first = np.concatenate([[0], np.cumsum(degrees)])
        arcs = np.arange(first[-1]) + np.repeat(graph.first[nodes] - first[:-1], degrees)
        return Batch(
            turn=graph.turn[nodes],
            payoff=graph.payoff[nodes],
            first=first,
            keys=graph.keys[arcs],
            sign=graph.sign[arcs],
            tier=np.zeros(len(arcs), np.int64),
            weight=graph.weight[arcs] if len(graph.weight) else graph.weight,
            reward=graph.reward[arcs] if len(graph.reward) else graph.reward,
        )
