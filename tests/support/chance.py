"""Graphs with chance, their games, and plain ways to solve them that share nothing with ours."""

import random
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from tests.support import graphs


@dataclass
class Graph(graphs.Graph):
    """`weights` maps each position where chance moves to a weight for each successor."""

    weights: dict = field(default_factory=dict)

    def add_chance(self, successors, weights, tier=0):
        self.weights[len(self)] = list(weights)
        self.add(0, successors, tier=tier)

    def chances(self, p):
        total = sum(map(Fraction, self.weights[p]))
        return [(q, Fraction(w) / total) for q, w in zip(self.successors[p], self.weights[p]) if w]

    def choosers(self, player):
        playing = (p for p in range(len(self)) if self.successors[p] and p not in self.weights)
        return [p for p in playing if self.turns[p] == player]


def small_graph(seed, tiered=False, mirrored=False):
    """A small graph with payoffs of both signs, in which some positions are given to chance."""
    rng = random.Random(seed)
    plain = graphs.small_graph(seed, [-2, -1, -1, 0, Fraction(1, 3), 1, 1, 3], tiered, mirrored)
    graph, copies = Graph(**vars(plain)), 1 + mirrored
    for p in range(0, len(graph), copies):
        if graph.successors[p] and rng.random() < 0.45:
            weights = [rng.choice([0, 1, 1, 1, 2, 3, 7]) for _ in graph.successors[p]]
            weights[rng.randrange(len(weights))] += 1
            graph.weights |= dict.fromkeys(range(p, p + copies), weights)
    return graph


def side_by_side(parts):
    whole, base = Graph(**vars(graphs.side_by_side(parts))), 0
    for part in parts:
        whole.weights |= {base + p: weights for p, weights in part.weights.items()}
        base += len(part)
    return whole


def slow_chain(n):
    """Position 0 is the middle. Each arm steps outwards or falls back; one pays 1, the other 0."""
    graph = Graph()
    graph.add_chance([1, n + 1], [1, 1])
    for payoff in (1, 0):
        for _ in range(n - 1):
            graph.add_chance([len(graph) + 1, 0], [1, 1])
        graph.add(0, payoff=payoff)
    return graph


class ChanceGame(graphs.GraphGame):
    def __init__(self, graph, roots=()):
        super().__init__(graph, roots)
        self.weights = [graph.weights.get(p, []) for p in range(len(graph))]

    def outcomes(self, p):
        for move, weight in enumerate(self.weights[p]):
            yield move, self.successors[p][move], weight


class TieredChanceGame(ChanceGame):
    def tier(self, p):
        return self.tiers[p]


def game_of(graph):
    return (TieredChanceGame if any(graph.tiers) else ChanceGame)(graph, range(len(graph)))


def steps(game, p):
    """The (move, next position, weight) of a position; the weight is None for a player's move."""
    if game.payoff(p) is not None:
        return []
    return list(game.outcomes(p)) or [(move, q, None) for move, q in game.moves(p)]


def graph_of(game):
    """A game's positions, and its graph without symmetry, by calling the rules directly."""
    positions, graph = list(dict.fromkeys([game.start(), *game.positions()])), Graph()
    numbers = {p: number for number, p in enumerate(positions)}
    for p in positions:
        arcs = steps(game, p)
        for _, q, _ in arcs:
            if numbers.setdefault(q, len(positions)) == len(positions):
                positions.append(q)
        if arcs and arcs[0][2] is not None:
            graph.weights[len(graph)] = [weight for _, _, weight in arcs]
        payoff = game.payoff(p)
        if payoff is None and not arcs:
            payoff = game.stuck(p)
        graph.add(game.turn(p), [numbers[q] for _, q, _ in arcs], payoff)
    return positions, graph


def by_iteration(graph):
    """Plain value iteration. It is right only where all play ends, and soon."""
    values = [float(payoff or 0) for payoff in graph.payoffs]
    chances = {p: [(q, float(share)) for q, share in graph.chances(p)] for p in graph.weights}
    while True:
        before = list(values)
        for p in reversed(range(len(graph))):
            if p in chances:
                values[p] = sum(share * values[q] for q, share in chances[p])
            elif graph.successors[p]:
                values[p] = (min if graph.turns[p] else max)(values[q] for q in graph.successors[p])
        if max(abs(old - new) for old, new in zip(before, values)) < 1e-14:
            return values


def expectations(graph, choices):
    """Each position's expected payoff, when `choices` maps the players' positions to the next."""
    rows = [{} for _ in range(len(graph))]  # each a sum of positions' values; None stands for 1
    for p, row in enumerate(rows):
        if not graph.successors[p]:
            row[None] = Fraction(graph.payoffs[p])
        else:
            for q, share in graph.chances(p) if p in graph.weights else [(choices[p], 1)]:
                row[q] = row.get(q, 0) + Fraction(share)
    for p, row in enumerate(rows):
        staying = row.pop(p, 0)
        if staying == 1:
            row[None] = 0  # endless play
        elif staying:
            for q in row:
                row[q] /= 1 - staying
        for other in rows:
            if p in other:
                share = other.pop(p)
                for q, part in row.items():
                    other[q] = other.get(q, 0) + share * part
    return [row[None] for row in rows]


def strategies(graph, player):
    own = graph.choosers(player)
    return [dict(zip(own, picks)) for picks in product(*(set(graph.successors[p]) for p in own))]


def guarantees(graph, player, strategy):
    """What a strategy gets at each position, against the best of all positional replies."""
    results = [expectations(graph, strategy | reply) for reply in strategies(graph, 1 - player)]
    return [(max if player else min)(column) for column in zip(*results)]


def by_brute_force(graph):
    """The values, in fractions, over all pairs of positional strategies."""
    results = [guarantees(graph, 0, strategy) for strategy in strategies(graph, 0)]
    return [max(column) for column in zip(*results)]


def assert_proves(solution, value, *position, tolerance=1e-9):
    """The bounds hold the value and are close. In fractions, they are the value."""
    lower, upper = solution.bounds(*position)
    assert lower <= value <= upper, position
    assert lower <= solution.value(*position) <= upper, position
    assert upper - lower <= (0 if isinstance(lower, Fraction) else tolerance), position


def csv_of(graph):
    rows = ["source,target,player,payoff,probability"]
    for p, successors in enumerate(graph.successors):
        if p in graph.weights:
            rows += [f"{p},{q},chance,,{share}" for q, share in graph.chances(p)]
        elif successors:
            rows += [f"{p},{q},{['first', 'second'][graph.turns[p]]},," for q in successors]
        else:
            rows.append(f"{p},,,{graph.payoffs[p]},")
    return "\n".join(rows) + "\n"
