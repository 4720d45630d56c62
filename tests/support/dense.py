"""A graph's game with dense tables, whose every third number has no position."""

import zermelo
from tests.support.graphs import GraphGame


class Numbered(zermelo.DenseTables, GraphGame):
    def __init__(self, graph, roots=()):
        super().__init__(graph, roots)
        self.sources = [[] for _ in self.turns]
        for p, successors in enumerate(self.successors):
            for q in successors:
                self.sources[q].append(p)
        self.an_end = self.successors.index([])
        self.lows = [self.tiers.index(t) if t in self.tiers else 0 for t in range(99)]

    def tier(self, p):
        return self.tiers[p]

    def tables(self):
        return {tier: self.tiers.count(tier) * 3 // 2 + 1 for tier in set(self.tiers)}

    def slot(self, p):
        return (p - self.lows[self.tiers[p]]) * 3 // 2

    def position_at(self, tier, slot):
        p = self.lows[tier] + (2 * slot + 1) // 3
        return p if p < len(self.tiers) else None


class Unmoved(Numbered, zermelo.DenseTables):
    def unmoves(self, p):
        yield from self.sources[p]
        yield self.an_end  # it is allowed, and must change nothing
