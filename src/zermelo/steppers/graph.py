"""The stepper for a game whose whole graph is in arrays."""

import numpy as np

from zermelo.graphs.game import GraphGame
from zermelo.keys.arrays import Keys, signed
from zermelo.keys.boxing import GOES_ON, Boxes
from zermelo.keys.codec import Codec
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Batch

_SMALL_GRAPH = 60_000  # arcs, or positions


class GraphStepper:
    """Steps by copying from one batch that holds every position, numbered from 0."""

    batch_size = 1 << 15

    def __init__(self, codec: Codec, boxes: Boxes, graph: Batch) -> None:
        self.codec = codec
        self.boxes = boxes
        self.graph = graph
        self.is_large = max(len(graph.keys), len(graph.turn)) > _SMALL_GRAPH

    @classmethod
    def of(cls, game: GraphGame, work: Work) -> "GraphStepper":
        graph, boxes = game.graph, Boxes()
        work.require((1 + 3 * graph.alternating) * (9 * len(graph.targets) + 24 * len(graph.names)))
        by_place = np.array([*map(boxes.box, graph.numbers), GOES_ON], np.int64)
        turn, payoff, first = graph.owners, by_place[graph.payoffs], graph.first
        keys = graph.targets.astype(np.uint64)
        if graph.alternating:  # each node twice, and each move leads to the other half
            stuck = (payoff == GOES_ON) & (first[1:] == first[:-1])
            payoff = np.concatenate([np.where(stuck, boxes.box(n), payoff) for n in (-1, 1)])
            turn = np.concatenate([turn, turn + 1])
            first = np.concatenate([first, first[1:] + first[-1]])
            keys = np.concatenate([keys + len(graph.names), keys])
        signs, tiers = np.ones(len(keys), np.int8), np.zeros(0, np.int64)
        weights = tiers
        if graph.has_chance:  # an outcome that cannot happen is no arc
            possible = np.array([*map(bool, graph.numbers), True])[graph.probabilities]
            first = np.concatenate([[0], np.cumsum(possible)])[first]
            keys, signs = keys[possible], signs[possible]
            weights = by_place[graph.probabilities[possible]]
        batch = Batch(turn, payoff, first, keys.reshape(-1, 1), signs, tiers, weights)
        return cls(game, boxes, batch)

    def step(self, keys: Keys) -> Batch:
        graph, nodes = self.graph, signed(keys)
        degrees = graph.first[nodes + 1] - graph.first[nodes]
        first = np.concatenate([[0], np.cumsum(degrees)])
        arcs = np.arange(first[-1]) + np.repeat(graph.first[nodes] - first[:-1], degrees)
        tiers = np.zeros(len(arcs), np.int64)
        weights = graph.weight[arcs] if len(graph.weight) else graph.weight
        ends = graph.keys[arcs], graph.sign[arcs], tiers, weights
        return Batch(graph.turn[nodes], graph.payoff[nodes], first, *ends)
