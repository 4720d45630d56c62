"""Is `canonical` a true symmetry?"""

from zermelo.checks.equivalence import difference
from zermelo.checks.subject import Subject, distribution
from zermelo.model.blame import move_text
from zermelo.model.promises import payoff_changes
from zermelo.model.types import Position


def not_idempotent(subject: Subject, p: Position) -> str | None:
    once = subject.arc_to(p).representative
    if (twice := subject.arc_to(once).representative) == once:
        return None
    return (
        f"{subject.at('canonical', p)} gives {subject.describe(once)}, but turns that into "
        f"{subject.describe(twice)}. It must leave a representative as it is: take the least "
        "of all the equivalent positions, the position itself included."
    )


def changes_payoff(subject: Subject, p: Position) -> str | None:
    representative, sign, _ = subject.arc_to(p)
    own, theirs = subject.expand(p).payoff, subject.expand(representative).payoff
    return payoff_changes(subject.rules, p, own, representative, theirs, sign)


def changes_tier(subject: Subject, p: Position) -> str | None:
    representative, _, theirs = subject.arc_to(p)
    if representative == p or (own := subject.tier(p)) == theirs:
        return None
    return (
        f"{subject.at('canonical', p)}, in tier {own}, gives {subject.describe(representative)}, "
        f"in tier {theirs}. It must keep the tier."
    )


def moves_seem_to_differ(subject: Subject, p: Position) -> str | None:
    """Only a suspicion: two representatives may well be the same game."""
    representative, sign, _ = subject.arc_to(p)
    if representative == p:
        return None
    own, theirs = _destinations(subject, p, 1), _destinations(subject, representative, sign)
    if own == theirs or not (own and theirs):
        return None
    return (
        f"{subject.at('canonical', p)} gives {subject.describe(representative)}, but the moves "
        "of the two lead to different representatives. Looking deeper showed no difference in "
        "play, so canonical() may only leave some equivalent positions apart. Then the values are "
        "right, but a solution may not hold every position that you ask about."
    )


def moves_differ(subject: Subject, p: Position, reach: int) -> str | None:
    representative, sign, _ = subject.arc_to(p)
    if (found := difference(subject, p, representative, sign, reach)) is None:
        return None
    swapped = " with the sides swapped" if sign < 0 else ""
    if found.odds:
        is_paid = any(any(subject.expand(one).rewards) for one in (p, representative))
        cause = (
            "the moves do not pay the same"
            if is_paid
            else "chance does not move with the same odds"
        )
        return (
            f"{subject.at('canonical', p)} gives {subject.describe(representative)}{swapped}, "
            f"which is a different game: {cause} at the two."
        )
    return (
        f"{subject.at('canonical', p)} gives {subject.describe(representative)}{swapped}, which "
        f"is a different game: no move from {subject.describe(found.lacking)} matches the move "
        f"{move_text(found.move)} from {subject.describe(found.having)}. The difference shows "
        f"within {found.plies} {'ply' if found.plies == 1 else 'plies'}."
    )


def _destinations(subject: Subject, p: Position, sign: int) -> frozenset[object]:
    arcs = [subject.arc_to(successor) for _, successor in subject.expand(p).moves]
    subject.budget.spend(len(arcs) / 8)
    return distribution(
        ((arc.representative, arc.sign * sign) for arc in arcs), subject.expand(p), sign
    )
