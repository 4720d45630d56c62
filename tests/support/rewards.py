"""Random games with rewards, and the same games with the score kept in the position."""

import random
from fractions import Fraction

import networkx

import zermelo
from tests.support import chance

KINDS = {
    "ints": [-2, -1, 1, 1, 3],
    "fractions": [Fraction(1, 3), Fraction(-1, 2), 1, -2],
    "floats": [0.1, -0.25, 0.3, -1, 1e-9, 1e6],
}


class Scoring(zermelo.Game):
    """Position 2n + 1 is position 2n with the sides swapped. Endless play is common."""

    def __init__(self, seeds, kind="ints", luck=0.0, cycles=True):
        self.nodes, self.roots = [], []
        for seed in seeds:
            self.roots.append(len(self.nodes))
            self.nodes += _nodes(random.Random(seed), len(self.nodes), KINDS[kind], luck, cycles)

    def start(self):
        return 0

    def positions(self):
        return range(len(self.nodes))

    def turn(self, p):
        return self.nodes[p][0]

    def payoff(self, p):
        return self.nodes[p][1]

    def moves(self, p):
        for move, (q, _, reward) in enumerate(self.nodes[p][3]):
            if reward:
                yield move, q, reward
            else:
                yield move, q


class WithChance(Scoring):
    def outcomes(self, p):
        for move, (q, weight, reward) in enumerate(self.nodes[p][3]):
            if weight:
                yield move, q, weight, reward


class Hooks:
    def canonical(self, p):
        return p & ~1

    def tier(self, p):
        return self.nodes[p][2]


class Hooked(Hooks, Scoring):
    pass


class HookedWithChance(Hooks, WithChance):
    pass


def _nodes(rng, base, rewards, luck, cycles):
    size = rng.randint(3, 12)
    tiers = sorted(rng.randrange(3) for _ in range(size))
    later = [
        [q for q in range(size) if (tiers[q] >= tiers[p] and cycles) or q > p] for p in range(size)
    ]
    targets = [rng.choices(qs, k=rng.choice([0, 1, 2, 2, 3, 3])) if qs else [] for qs in later]
    arcs = networkx.DiGraph([(p, q) for p in range(size) for q in targets[p]])
    for p in range(size):
        turn, is_chance = rng.randrange(2), rng.random() < luck
        payoff = None if targets[p] else rng.choice([0, *rewards])
        steps = [
            (
                base + 2 * q + rng.randrange(2),
                rng.randint(1, 3) * is_chance,
                0 if networkx.has_path(arcs, q, p) else rng.choice([0, *rewards]),
            )
            for q in targets[p]
        ]
        yield turn, payoff, tiers[p], tuple(steps)
        yield 1 - turn, payoff and -payoff, tiers[p], tuple((q ^ 1, w, -r) for q, w, r in steps)


def values(game):
    """One component at a time, each as a game without rewards whose ends are its exits."""
    found, nodes = {}, game.nodes
    arcs = networkx.DiGraph([(p, step[0]) for p, node in enumerate(nodes) for step in node[3]])
    arcs.add_nodes_from(range(len(nodes)))
    whole = networkx.condensation(arcs)
    for component in reversed(list(networkx.topological_sort(whole))):
        members, graph, exits = sorted(whole.nodes[component]["members"]), chance.Graph(), []
        for p in members:
            turn, payoff, _, steps = nodes[p]
            successors = []
            for q, _, reward in steps:
                successors.append(members.index(q) if q in members else len(members) + len(exits))
                exits += [] if q in members else [found[q] + Fraction(reward)]
            if steps and steps[0][1]:
                graph.add_chance(successors, [weight for _, weight, _ in steps])
            else:
                graph.add(turn, successors, None if steps else Fraction(payoff))
        for payoff in exits:
            graph.add(0, payoff=payoff)
        if len(members) == 1 and not any(0 in s for s in graph.successors) and not graph.weights:
            found[p] = (min if turn else max)(exits) if exits else Fraction(nodes[p][1])
            continue
        solution = zermelo.solve(chance.game_of(graph), exact=True)
        found |= {p: solution.value(place) for place, p in enumerate(members)}
    return found


class ScoreInPosition(zermelo.Game):
    """Of a game with no cycle."""

    def __init__(self, game):
        self.nodes, self.roots = game.nodes, game.roots

    def start(self):
        return 0, Fraction(0)

    def positions(self):
        return [(p, Fraction(0)) for p in range(len(self.nodes))]

    def turn(self, p):
        return self.nodes[p[0]][0]

    def payoff(self, p):
        paid = self.nodes[p[0]][1]
        return None if paid is None else p[1] + Fraction(paid)

    def moves(self, p):
        for move, (q, _, reward) in enumerate(self.nodes[p[0]][3]):
            yield move, (q, p[1] + Fraction(reward))


class ScoreInPositionWithChance(ScoreInPosition):
    def outcomes(self, p):
        steps = zip(self.moves(p), self.nodes[p[0]][3])
        return [(move, q, weight) for (move, q), (_, weight, _) in steps if weight]
