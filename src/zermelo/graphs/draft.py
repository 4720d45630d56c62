"""What a file says of a graph, statement by statement, and the checks that make it a Graph."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from zermelo.graphs.graph import NONE, Graph, no_rewards
from zermelo.model.errors import ZermeloError, fault, quoted
from zermelo.model.types import CHANCE, FIRST, PLAYER_NAMES, Payoff
from zermelo.runtime.jit import Array

_ROUNDING = Fraction(1, 10**12)  # what floats such as 1/3 may be out by, in a sum


class Claims(NamedTuple):
    """Statements that a node has a value, in the order of the file. They may repeat."""

    nodes: Array
    values: Array
    lines: Array

    def plus(self, nodes: Array, values: Array, lines: Array) -> "Claims":
        return Claims(*map(np.concatenate, zip(self, (nodes, values, lines))))


class Arcs(NamedTuple):
    sources: Array
    targets: Array
    labels: Array  # places in `texts`, or NONE
    probabilities: Array  # places in `numbers`, or NONE
    lines: Array


@dataclass(frozen=True)
class Draft:
    """Nodes are places in `names`. A line is 0 where the source has no lines."""

    origin: str  # the file's name, for messages
    names: Sequence[Hashable]
    name_lines: Array  # where each node is first named
    arcs: Arcs
    owners: Claims  # FIRST, SECOND or CHANCE. With no claim at all, the players alternate.
    payoffs: Claims  # places in `numbers`
    numbers: Sequence[Payoff]
    texts: Sequence[Hashable]
    start: int = 0
    rewards: Array | None = None  # for each arc: a place in `numbers`, or NONE

    @property
    def alternating(self) -> bool:
        return not len(self.owners.nodes)

    @cached_property
    def degrees(self) -> Array:
        return np.bincount(self.arcs.sources, minlength=len(self.names))

    @cached_property
    def ends(self) -> Array:
        ends: Array = self.degrees == 0
        return ends

    @cached_property
    def dead_ends(self) -> Array:
        """Which nodes have no move and no payoff."""
        dead = self.ends.copy()
        dead[self.payoffs.nodes] = False
        return dead

    @cached_property
    def owners_stated(self) -> Array:
        """One claim for each node, or NONE."""
        stated = np.full(len(self.names), NONE, np.int32)
        stated[self.owners.nodes] = self.owners.values
        return stated

    def backs_up(self, numbers: Array) -> Array:
        """Given a number for each node: which nodes have that of one of their successors."""
        sources, targets = self.arcs[:2]
        same = sources[numbers[sources] == numbers[targets]]
        return np.bincount(same, minlength=len(self.names)) > 0

    def finish(self) -> Graph:
        """Raises ZermeloError, naming the file, the line and the node, if this is not a game."""
        if not len(self.names):
            raise ZermeloError(f"{self.origin}: there is no node in it, so there is no game.")
        equal: dict[Payoff, int] = {}
        same = np.array([equal.setdefault(n, i) for i, n in enumerate(self.numbers)], np.int32)
        owners = self._settle(self.owners, "players", PLAYER_NAMES.__getitem__)
        claims = self.payoffs._replace(values=same[self.payoffs.values])
        payoffs = self._settle(claims, "payoffs", lambda place: str(self.numbers[place]))
        degrees = self.degrees
        self._check_ends(owners, payoffs)
        self._check_probabilities(owners)
        order = _grouped(self.arcs.sources)
        targets, labels, probabilities = (c[order].astype(np.int32) for c in self.arcs[1:4])
        return Graph(
            self.names,
            self.start,
            self.alternating,
            np.where((owners == NONE) | (degrees == 0) & (owners == CHANCE), FIRST, owners).astype(
                np.uint8
            ),
            payoffs,
            np.concatenate([[0], np.cumsum(degrees)]),
            targets,
            labels,
            probabilities,
            self.numbers,
            self.texts,
            no_rewards() if self.rewards is None else self.rewards[order],
        )

    def fault(self, line: int, node: int, problem: str) -> ZermeloError:
        return fault(self.origin, line, f"{quoted(self.names[node])} {problem}")

    def _settle(self, claims: Claims, what: str, text: Callable[[int], str]) -> Array:
        """Each node's one value, or NONE."""
        settled = np.full(len(self.names), NONE, np.int32)
        settled[claims.nodes] = claims.values
        if len(clashes := np.flatnonzero(settled[claims.nodes] != claims.values)):
            node = int(claims.nodes[clashes[0]])
            own = np.flatnonzero(claims.nodes == node)
            first, other = own[0], own[claims.values[own] != claims.values[own[0]]][0]
            where = f" on line {claims.lines[first]}" if claims.lines[first] else ""
            both = f"{text(claims.values[first])}{where}, and {text(claims.values[other])}"
            raise self.fault(claims.lines[other], node, f"has two {what}: {both}. Keep one.")
        return settled

    def _check_ends(self, owners: Array, payoffs: Array) -> None:
        sources, lines = self.arcs.sources, self.arcs.lines
        if (arc := first_true((payoffs != NONE)[sources])) is not None:
            raise self.fault(
                lines[arc],
                sources[arc],
                f"has the payoff {self.numbers[payoffs[sources[arc]]]}, so it is an end, but it "
                "also has a move. Take away the payoff or the move.",
            )
        if self.alternating:
            return
        if (arc := first_true((owners == NONE)[sources])) is not None:
            problem = "has moves but no player. Give it first, second or chance as its player."
            raise self.fault(lines[arc], sources[arc], problem)
        if (node := first_true(self.dead_ends)) is not None:
            problem = "has no move and no payoff. Give it one, or check how its name is spelt."
            raise self.fault(self.name_lines[node], node, problem)

    def _check_probabilities(self, owners: Array) -> None:
        sources, _, _, probabilities, lines = self.arcs
        by_chance, given = (owners == CHANCE)[sources], probabilities != NONE
        if (arc := first_true(by_chance != given)) is not None:
            problem = (
                "is a chance node, but this arc has no probability."
                if by_chance[arc]
                else "is not a chance node, but this arc has a probability. Make chance its player."
            )
            raise self.fault(lines[arc], sources[arc], problem)
        arcs = np.flatnonzero(given)
        rows: dict[int, list[int]] = {}
        for node, place in zip(sources[arcs].tolist(), probabilities[arcs].tolist()):
            rows.setdefault(node, []).append(place)
        problems: dict[tuple[int, ...], str | None] = {}
        for node, row in rows.items():
            if (key := tuple(row)) not in problems:
                problems[key] = _distribution_problem([self.numbers[place] for place in row])
            if problem_found := problems[key]:
                raise self.fault(int(lines[sources == node][0]), node, problem_found)


def _distribution_problem(probabilities: list[Payoff]) -> str | None:
    total = sum((Fraction(p) for p in probabilities), Fraction())
    shown = f"{total} ({float(total):.12g})" if total % 1 and abs(total) < 2**99 else str(total)
    far = "far more than 1" if total > 0 else "far less than 1"
    shown = shown if len(shown) < 60 else shown.partition(" ")[2].strip("()") or far
    if min(probabilities) < 0:
        return f"has the negative probability {min(probabilities)}; its sum is {shown}."
    # Only a number that a program printed to the last digit may have been rounded.
    rounded = any(isinstance(p, float) or len(str(p)) > 14 for p in probabilities)
    if abs(total - 1) > _ROUNDING * rounded:
        return f"has probabilities that add up to {shown}, not 1. Write a third as 1/3."
    return None


def first_true(mask: Array) -> int | None:
    return int(mask.argmax()) if mask.any() else None


def _grouped(sources: Array) -> Array | slice:
    """The arcs by their source, each node's in the order given."""
    if (sources[1:] >= sources[:-1]).all():
        return slice(None)
    order: Array = sources.astype(np.int64) << 32 | np.arange(len(sources))
    order.sort()
    order &= 0xFFFFFFFF
    return order
