"""The proof in plain Python, for a referee to read. It calls nothing but the user's rules.

A solution makes a *claim* about a position: a lower bound, an upper bound and a distance. The
claims are all true if there is a set of positions in which

- the start lies, and so does every position that a move from the set leads to;
- `check` passes at every position.

docs/internals/theory.md proves that. Nothing here believes `canonical` or `images`. The one
only says where a claim is stored, and the other which positions to try.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache

from zermelo.model.blame import payoff_text
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, FIRST, SECOND, Expansion, Payoff, Position, negated

Claim = tuple[Payoff, Payoff, int]  # lower, upper, distance; with chance, the last is a rank

SYMMETRY_ADVICE = (
    "It may merge only positions that are the same game. Fix it, or solve with --no-symmetry."
)


class Referee:
    def __init__(self, rules: Rules, stored: Callable[[Position], Claim | None]) -> None:
        self._rules, self._stored = rules, stored
        self._seen: set[Position] = set()
        self._is_in_its_class = lru_cache(1 << 16)(self._finds_in_its_class)

    def check_reachable(self, positions: Iterable[Position], watch: Callable[[], None]) -> None:
        """Check these, and all that they lead to, but for what `check_class` will see to."""
        waiting = list(positions)
        while waiting:
            p = waiting.pop()
            self.claim(p)
            if p not in self._seen and not self._is_in_its_class(p):
                self._seen.add(p)
                waiting += self.check(p)
                watch()

    def check_class(self, representative: Position, watch: Callable[[], None]) -> None:
        """The proof is whole once this has been called for every stored position."""
        for p in self._class_of(representative):
            self.check_reachable(self.check(p), watch)

    def _class_of(self, representative: Position) -> list[Position]:
        return self._rules.images(representative) if self._rules.has_images else [representative]

    def _finds_in_its_class(self, p: Position) -> bool:
        representative = self._rules.arc_to(p).representative
        if p == representative:
            return True
        if self._rules.has_images and self._rules.call("payoff", p) is not None:
            return not self.check(p)  # an end leads nowhere, and its class may be vast
        return p in self._class_of(representative)

    def claim(self, p: Position) -> Claim:
        if (claim := self._stored(p)) is None:
            raise missing(self._rules, p)
        return claim

    def check(self, p: Position) -> list[Position]:
        """Test the claim at `p` against those where its moves lead. Returns those positions."""
        expansion = self._rules.expand(p)
        successors = [successor for _, successor in expansion.moves]
        claim, after = self.claim(p), [*map(_paid, map(self.claim, successors), expansion.paid)]
        if expansion.payoff is not None:
            holds = claim[0] <= expansion.payoff <= claim[1]
            holds = holds and (self._rules.has_chance or not claim[2])
            truth = f"it is an end that pays {payoff_text(expansion.payoff)}"
        elif self._rules.has_chance:
            holds = all(_is_guaranteed(side, expansion, claim, after) for side in (FIRST, SECOND))
            truth = "its moves do not prove that"
        else:
            best = _best(expansion.turn, after)
            holds, truth = claim == best, f"its moves give {claim_text(best)}"
        if not holds:
            raise _false(self._rules, p, claim_text(claim), truth)
        return successors


def _paid(claim: Claim, reward: Payoff) -> Claim:
    """What a move is worth. The distance counts on only if the value keeps its sign."""
    if not reward:
        return claim
    lower, upper = (Fraction(bound) + Fraction(reward) for bound in claim[:2])
    return lower, upper, claim[2] if lower * Fraction(claim[0]) > 0 else 0


def _best(turn: int, after: list[Claim]) -> Claim:
    """Without chance: the best value, as soon as can be if it wins, and as late if it loses."""
    value = (max if turn == FIRST else min)(lower for lower, _, _ in after)
    distances = [distance for lower, _, distance in after if lower == value]
    hurries = (value > 0) == (turn == FIRST)
    return value, value, 1 + (min if hurries else max)(distances) if value else 0


def _is_guaranteed(player: int, expansion: Expansion, claim: Claim, after: list[Claim]) -> bool:
    """With chance: the player's bound is kept, and where it is a gain, play makes progress."""

    def own(claim: Claim) -> tuple[Fraction, int]:
        return Fraction(claim[0] if player == FIRST else negated(claim[1])), -claim[2]

    here, there = own(claim), [own(one) for one in after]
    if expansion.turn == CHANCE:
        weights = [Fraction(weight) for weight in expansion.weights]
        worth = sum(w * bound for w, (bound, _) in zip(weights, there)) / Fraction(sum(weights))
        ahead = max(there)
    else:
        ahead = max(there) if expansion.turn == player else min(there)
        worth = ahead[0]
    return here[0] <= worth and (here[0] <= 0 or here < ahead)


def claim_text(claim: Claim) -> str:
    lower, upper, distance = claim
    if lower != upper:
        return f"bounds from {lower} to {upper}"
    return f"value {payoff_text(lower)}" + f" at distance {distance}" * bool(lower or distance)


def _false(rules: Rules, p: Position, claimed: str, truth: str) -> VerificationError:
    if (representative := rules.arc_to(p).representative) == p:
        return VerificationError(
            f"Position {rules.describe(p)} is stored with {claimed}, but {truth}."
        )
    return VerificationError(
        f"{rules.at('canonical', p)} gives {rules.describe(representative)}. That would give it "
        f"{claimed}, but {truth}. {SYMMETRY_ADVICE}"
    )


def missing(rules: Rules, p: Position) -> VerificationError:
    if (representative := rules.arc_to(p).representative) == p and not rules.symmetric:
        return VerificationError(
            f"Position {rules.describe(p)} can be reached, but is not in the table."
        )
    return VerificationError(
        f"{rules.at('canonical', p)} gives {rules.describe(representative)}, which can be reached, "
        "but is not in the table. It must give all equivalent positions one representative, and "
        "merge no others. Fix it, or solve with --no-symmetry."
    )
