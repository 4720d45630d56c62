"""Put a Draft together one statement at a time."""

from array import array
from collections.abc import Hashable

import numpy as np

from zermelo.graphs.draft import Arcs, Claims, Draft
from zermelo.graphs.graph import NONE, Graph
from zermelo.model.types import Payoff


class GraphBuilder:
    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._nodes: dict[Hashable, int] = {}
        self._texts: dict[tuple[type, Hashable], int] = {}
        self._numbers: dict[tuple[type, Payoff], int] = {}
        self._name_lines, self._arcs = array("q"), array("q")
        self._owners, self._payoffs = array("q"), array("q")
        self._rewards: dict[int, int] = {}  # by arc
        self.start = 0  # by default, the first node named

    def __contains__(self, name: Hashable) -> bool:
        return name in self._nodes

    def find(self, name: Hashable) -> int | None:
        return self._nodes.get(name)

    def node(self, name: Hashable, line: int = 0) -> int:
        """The node with this name, which is new if it has not been named before."""
        node = self._nodes.setdefault(name, len(self._nodes))
        if node == len(self._name_lines):
            self._name_lines.append(line)
        return node

    def owner(self, node: int, owner: int, line: int = 0) -> None:
        self._owners.extend((node, owner, line))

    def payoff(self, node: int, payoff: Payoff, line: int = 0) -> None:
        self._payoffs.extend((node, self._number(payoff), line))

    def arc(
        self,
        source: int,
        target: int,
        line: int = 0,
        label: Hashable | None = None,
        probability: Payoff | None = None,
        reward: Payoff | None = None,
    ) -> None:
        if reward:
            self._rewards[len(self._arcs) // 5] = self._number(reward)
        texts = self._texts
        text = NONE if label is None else texts.setdefault((type(label), label), len(texts))
        chance = NONE if probability is None else self._number(probability)
        self._arcs.extend((source, target, text, chance, line))

    def finish(self) -> Graph:
        return self.draft().finish()

    def draft(self) -> Draft:
        rewards = None
        if self._rewards:
            rewards = np.full(len(self._arcs) // 5, NONE, np.int32)
            rewards[list(self._rewards)] = list(self._rewards.values())
        return Draft(
            self._origin,
            list(self._nodes),
            np.asarray(self._name_lines),
            Arcs(*np.asarray(self._arcs).reshape(-1, 5).T),
            Claims(*np.asarray(self._owners).reshape(-1, 3).T),
            Claims(*np.asarray(self._payoffs).reshape(-1, 3).T),
            [number for _, number in self._numbers],
            [text for _, text in self._texts],
            self.start,
            rewards,
        )

    def _number(self, number: Payoff) -> int:
        return self._numbers.setdefault((type(number), number), len(self._numbers))
