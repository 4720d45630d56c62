"""The tree in which each player may capture a piece or pass."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from os import PathLike

import zermelo
from zermelo.formats import options
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.rules import Rules
from zermelo.model.types import Payoff
from zermelo.trees import terms
from zermelo.trees.analysis import analysis_of, picture_file
from zermelo.trees.picture import TOO_LARGE
from zermelo.trees.unfolding import unfold

MAX_WALKED_DEPTH = 30  # each defense then has 32,768 leaves

Material = tuple[int, int]  # the ply, and the static value


class CaptureTree(Game):
    """`n` keeps the static value. `c` adds 1 for Max, and takes 1 for Min."""

    def __init__(self, depth: int) -> None:
        self.depth = depth

    def start(self) -> Material:
        return 0, 0

    def turn(self, p: Material, /) -> int:
        return p[0] % 2

    def moves(self, p: Material, /) -> Iterable[tuple[str, Material]]:
        yield "n", (p[0] + 1, p[1])
        yield "c", (p[0] + 1, p[1] + self.win(p))

    def payoff(self, p: Material, /) -> int | None:
        return p[1] if p[0] == self.depth else None

    def evaluate(self, p: Material, /) -> int:
        return p[1]


@dataclass(frozen=True)
class Capture:
    """`value` and `conspiracy` are by formula. The rest is None if the tree is too large."""

    game: CaptureTree
    value: int
    conspiracy: dict[Payoff, int]  # by target
    solved: Payoff | None = None  # the value that `zermelo.solve` finds
    conspiracy_counted: dict[Payoff, int] | None = None  # on the tree itself
    defenses: dict[str, list[str]] | None = None  # the leaves' names, for "max" and "min"
    conspiracy_depths: dict[str, list[int]] | None = None  # of those leaves
    note: str | None = None
    drawing: list[str] | None = field(default=None, repr=False)  # a small tree, as lines of text


def capture(
    depth: int, *, margin: Payoff | str = 0, svg: str | PathLike[str] | None = None
) -> Capture:
    """The capture tree's value, defenses, conspiracy depths and conspiracy numbers.

    A sibling is an option if its static value falls short of the root's value by at most `margin`.
    `svg` names a picture to write.
    """
    depth = terms.depth(depth, "the value is 0 if d is even, and 1 if it is odd")
    slack, file = options.fraction(margin, "--margin"), picture_file(svg, "capture")
    tree, value, conspiracy = CaptureTree(depth), depth % 2, _conspiracy(depth)
    if depth > MAX_WALKED_DEPTH:
        if file is not None:
            raise ZermeloError(TOO_LARGE)
        note = (
            f"The tree is too large to walk: the limit is depth {MAX_WALKED_DEPTH}. The formulas "
            f"hold at any depth. Each defense always captures: Max's has 2^{depth // 2} leaves, "
            f"and Min's 2^{depth - depth // 2}."
        )
        return Capture(tree, value, conspiracy, note=note)
    found = analysis_of(unfold(Rules(tree)), lambda leaf: "".join(leaf.moves), slack, file)
    return Capture(
        game=tree,
        value=value,
        conspiracy=conspiracy,
        solved=zermelo.solve(tree).value(),
        conspiracy_counted=found.conspiracy,
        defenses=found.defenses,
        conspiracy_depths=found.conspiracy_depths,
        drawing=found.drawing,
    )


def _conspiracy(depth: int) -> dict[Payoff, int]:
    """To gain k, always capture, and change the leaves where the opponent passed under k times."""
    value, min_turns = depth % 2, depth // 2
    down, up = _binomial_sums(depth - min_turns), _binomial_sums(min_turns)
    numbers = [*reversed(down), 0, *up]
    return dict(enumerate(numbers, value - len(down)))


def _binomial_sums(n: int) -> list[int]:
    """C(n, 0), C(n, 0) + C(n, 1), ..., 2^n."""
    return [*accumulate(accumulate(range(n), lambda c, k: c * (n - k) // (k + 1), initial=1))]
