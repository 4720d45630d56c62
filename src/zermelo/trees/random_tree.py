"""The tree whose leaves are won or lost at random."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from os import PathLike
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zermelo.formats import options
from zermelo.formats.games import as_path
from zermelo.formats.plots import check_plot
from zermelo.model.errors import ZermeloError, quoted
from zermelo.trees import recurrence, terms
from zermelo.trees.plot import write_plot
from zermelo.trees.uniform import MAX_COMPARED, Place, UniformTree, alphabeta

MAX_LEAVES = 2**24  # of one tree
MAX_DRAWN = 10**9  # leaves, in all trials
USUAL_TRIALS, USUAL_DRAWN = 10_000, 10**8
SEARCHED_TRIALS = 200
_BATCH = 2**20  # leaves


class RandomTree(UniformTree):
    """Each leaf is 1 with the chance `p`, and else 0. Max moves last."""

    def __init__(self, depth: int, branching: int, p: float, seed: int, trial: int = 0) -> None:
        super().__init__(depth, (branching, branching), (depth + 1) % 2)
        self.p, self.seed, self.trial = p, seed, trial
        self.leaves: int = branching**depth

    def payoff(self, p: Place, /) -> int | None:
        return int(self._own_leaves[p[1]]) if p[0] == self.depth else None

    def draw(self, trial: int, trees: int) -> NDArray[np.bool_]:
        """The leaves of so many trees, from that of this trial on. A seed is one long stream."""
        if self.leaves > MAX_LEAVES:
            raise ZermeloError(f"The tree has more leaves than the limit of {MAX_LEAVES:,}.")
        stream = np.random.PCG64(self.seed).advance(trial * self.leaves)
        return np.random.Generator(stream).random(trees * self.leaves) < self.p

    @cached_property
    def _own_leaves(self) -> NDArray[np.bool_]:
        return self.draw(self.trial, 1)


class Level(NamedTuple):
    height: int  # above the leaves
    player: str | None  # "max" or "min", and None at the leaves
    probability: float
    exact: Fraction | None  # while it is of a readable length
    simulated: float | None  # the share of this level's nodes, in all trials


@dataclass(frozen=True)
class Random:
    game: RandomTree  # the first tree of the simulation
    probability: float  # that the root is worth 1
    exact: Fraction | None
    threshold: float
    limit: int | None  # None at the threshold, where the levels alternate
    levels: list[Level]
    trials: int
    simulated: float | None
    standard_error: float | None  # of `simulated`
    searched_trials: int  # how many of those trees alpha-beta searched as well
    searched: float | None  # the share of them that it found to be worth 1
    note: str | None


def random(
    depth: int,
    branching: int = 2,
    p: float | Fraction | str = 0.5,
    *,
    trials: int | None = None,
    seed: int = 0,
    plot: str | PathLike[str] | None = None,
) -> Random:
    """The chance that the root is worth 1, if each leaf is with the chance `p`.

    `p` may be "threshold", which no fraction equals. `trials` trees are simulated from `seed`.
    `plot` names a .png, .svg or .pdf file for the fixed points.
    """
    depth = terms.depth(depth, "a Max level maps x to 1 - (1 - x)^b, and a Min level to x^b")
    branching = options.count(branching, "--branching", 2, terms.MAX_BRANCHING)
    if trials is not None:
        trials = options.count(trials, "--trials", 0, terms.MAX_TRIALS)
    if plot is not None:
        check_plot(plot := as_path(plot, "random"))
    threshold = recurrence.threshold(branching)
    chances, exact, limit = _theory(p, branching, depth, threshold)
    tree = RandomTree(depth, branching, chances[0], terms.seed(seed))
    trials, note = _trials(tree, trials)
    shares = _simulate(tree, trials) if trials else []
    searched = [
        alphabeta(RandomTree(depth, branching, tree.p, tree.seed, trial)).value
        for trial in range(min(trials, SEARCHED_TRIALS, tree.times_within(MAX_COMPARED)))
    ]
    levels = [
        Level(height, ("min", "max")[height % 2] if height else None, *row)
        for height, row in enumerate(zip_longest(chances, exact, shares))
    ]
    if plot is not None:
        write_plot(branching, threshold, chances, shares, plot)
    root = levels[-1]
    variance = root.probability * (1 - root.probability)
    return Random(
        game=tree,
        probability=root.probability,
        exact=root.exact,
        threshold=threshold,
        limit=limit,
        levels=levels,
        trials=trials,
        simulated=root.simulated,
        standard_error=math.sqrt(variance / trials) if trials else None,
        searched_trials=len(searched),
        searched=fmean(map(float, searched)) if searched else None,
        note=note,
    )


def _theory(
    p: object, branching: int, depth: int, threshold: float
) -> tuple[list[float], list[Fraction], int | None]:
    """Each level's chance, the first few as fractions, and the limit."""
    if isinstance(p, str) and p == "threshold":
        return [1 - threshold if height % 2 else threshold for height in range(depth + 1)], [], None
    if not 0 <= (chance := options.fraction(p, "--p")) <= 1:
        raise ZermeloError(f"--p is a probability, from 0 to 1, and cannot be {quoted(p)}.")
    return (
        recurrence.chances(chance, branching, depth),
        [*recurrence.exact_chances(chance, branching, depth)],
        int(recurrence.is_above_threshold(chance, branching)),
    )


def _trials(tree: RandomTree, asked: int | None) -> tuple[int, str | None]:
    """How many trees to simulate, and why none."""
    if tree.leaves > MAX_LEAVES and asked != 0:
        limit = f"the limit is {MAX_LEAVES:,} leaves"
        return 0, f"The tree is too large to simulate: {limit}. The recurrence holds at any size."
    if asked is None:
        return min(USUAL_TRIALS, USUAL_DRAWN // tree.leaves), None
    if asked > (most := MAX_DRAWN // tree.leaves):
        limit = f"the limit is {MAX_DRAWN:,} leaves in all"
        return 0, f"These are too many trees to simulate: {limit}. Try --trials {most}."
    return asked, None


def _simulate(tree: RandomTree, trials: int) -> list[float]:
    """The share of each level's nodes that are worth 1: minimax on many trees at once."""
    branching, step = tree.branching[0], max(1, _BATCH // tree.leaves)
    wins = [0] * (tree.depth + 1)
    for trial in range(0, trials, step):
        level = tree.draw(trial, min(step, trials - trial))
        for height in range(tree.depth + 1):
            if height:
                best = np.logical_or if height % 2 else np.logical_and
                level = best.reduce([level[move::branching] for move in range(branching)])
            wins[height] += int(np.count_nonzero(level))
    return [won / (trials * tree.leaves // branching**height) for height, won in enumerate(wins)]
