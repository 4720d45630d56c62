"""How many leaves alpha-beta visits, with the moves in the best, a random and the worst order."""

import math
from dataclasses import dataclass
from hashlib import blake2b
from itertools import product
from statistics import fmean

from zermelo.formats import options
from zermelo.model.types import FIRST, SECOND
from zermelo.trees import terms
from zermelo.trees.unfolding import SIDES
from zermelo.trees.uniform import (
    MAX_COMPARED,
    MAX_SEARCHED,
    MAX_SEARCHED_DEPTH,
    Place,
    UniformTree,
    alphabeta,
)

MAX_VISITED, MAX_LISTED = 100_000, 10_000  # leaves
USUAL_TRIALS = 20


class SortedTree(UniformTree):
    """Every move is better for its player than those to its right, or else `worst_first`."""

    def __init__(self, depth: int, branching: tuple[int, int], worst_first: bool = False) -> None:
        super().__init__(depth, branching)
        self.sign = -1 if worst_first else 1

    def payoff(self, p: Place, /) -> int | None:
        if p[0] < self.depth:
            return None
        # A step to the right costs its player more than all later moves can make up for.
        rest, cost, payoff = p[1], 1, 0
        for ply in range(self.depth - 1, -1, -1):
            width = self.branching[ply % 2]
            rest, move = divmod(rest, width)
            payoff += move * cost if ply % 2 else -move * cost
            cost *= width
        return self.sign * payoff


class ShuffledTree(UniformTree):
    """The leaves are independent random numbers, so every order of the moves is as likely."""

    def __init__(self, depth: int, branching: tuple[int, int], seed: int, trial: int) -> None:
        super().__init__(depth, branching)
        self.seed, self.trial = seed, trial

    def payoff(self, p: Place, /) -> int | None:
        if p[0] < self.depth:
            return None
        name = f"{self.seed} {self.trial} {p[1]}"
        return int.from_bytes(blake2b(name.encode(), digest_size=7).digest())


@dataclass(frozen=True)
class Minimal:
    """Each count is of leaves. One that needs a search is None if the tree is too large."""

    game: SortedTree
    leaves: int  # by the formula
    searched: int | None
    strategy_leaves: dict[str, int]  # for "max" and "min". They share one leaf
    strategies: dict[str, list[str]] | None
    random: float | None  # the mean of `trials` searches
    trials: int
    worst: int  # every leaf
    worst_searched: int | None
    note: str | None


def minimal(
    depth: int,
    max_branching: int = 2,
    min_branching: int | None = None,
    *,
    trials: int | None = None,
    seed: int = 0,
) -> Minimal:
    """The leaves that alpha-beta must visit, by formula and by search. Max is at the root.

    Min has as many moves as Max unless `min_branching` is given. `trials` and `seed` are for the
    searches in random order.
    """
    depth = terms.depth(depth, "alpha-beta visits b_min^floor(d/2) + b_max^ceil(d/2) - 1 leaves")
    min_branching = max_branching if min_branching is None else min_branching
    branching = (
        options.count(max_branching, "Max's branching", 1, terms.MAX_BRANCHING),
        options.count(min_branching, "Min's branching", 1, terms.MAX_BRANCHING),
    )
    tree, seed = SortedTree(depth, branching), terms.seed(seed)
    room = tree.times_within(MAX_COMPARED)
    if trials is None:
        trials = min(USUAL_TRIALS, room)
    else:
        trials = options.count(trials, "--trials", 1, terms.MAX_TRIALS)
        room = tree.times_within(MAX_SEARCHED)
    shuffled = [ShuffledTree(depth, branching, seed, n) for n in range(trials * (trials <= room))]
    leaves, searchable = _visited(depth, branching), _is_searchable(tree)
    listed = leaves <= MAX_LISTED and depth <= MAX_SEARCHED_DEPTH
    return Minimal(
        game=tree,
        leaves=leaves,
        searched=alphabeta(tree).leaves if searchable else None,
        strategy_leaves=dict(zip(SIDES, _strategy_leaves(depth, branching))),
        strategies={SIDES[p]: _strategy(tree, p) for p in (FIRST, SECOND)} if listed else None,
        random=fmean(alphabeta(each).leaves for each in shuffled) if shuffled else None,
        trials=len(shuffled),
        worst=math.prod(tree.widths()),
        worst_searched=alphabeta(SortedTree(depth, branching, True)).leaves if room else None,
        note=_note(searchable, room, trials),
    )


def _strategy_leaves(depth: int, branching: tuple[int, int]) -> tuple[int, int]:
    return branching[SECOND] ** (depth // 2), branching[FIRST] ** ((depth + 1) // 2)


def _visited(depth: int, branching: tuple[int, int]) -> int:
    return sum(_strategy_leaves(depth, branching)) - 1


def _strategy(tree: SortedTree, player: int) -> list[str]:
    """The leaves that can be reached while the player takes the first move."""
    choices = [range(1 if ply % 2 == player else n) for ply, n in enumerate(tree.widths())]
    return [".".join(map(str, moves)) or "root" for moves in product(*choices)]


def _is_searchable(tree: SortedTree) -> bool:
    """The search makes every move of each node that it visits, even where it then cuts."""
    if tree.depth > MAX_SEARCHED_DEPTH or _visited(tree.depth, tree.branching) > MAX_VISITED:
        return False
    made = (_visited(ply, tree.branching) * width for ply, width in enumerate(tree.widths()))
    return sum(made) <= MAX_SEARCHED


def _note(searchable: bool, room: int, trials: int) -> str | None:
    if not searchable:
        return (
            f"The tree is too large to search: the limits are {MAX_VISITED:,} leaves visited, "
            f"{MAX_SEARCHED:,} positions and depth {MAX_SEARCHED_DEPTH}. The formulas still hold."
        )
    if not room:
        return (
            "The tree is too large to search in random or worst order: the limit is "
            f"{MAX_COMPARED:,} positions, or {MAX_SEARCHED:,} with --trials."
        )
    if trials > room:
        return f"These are too many trees to search in random order. Try --trials {room}."
    return None
