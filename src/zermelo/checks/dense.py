"""Do a game's dense tables agree with its basic rules?"""

import random
import zlib
from typing import TypeVar

from zermelo.checks.subject import Subject
from zermelo.model.blame import move_text
from zermelo.model.types import Position

T = TypeVar("T")

_TESTED = 4


def slot_is_wrong(subject: Subject, p: Position) -> str | None:
    subject.budget.spend(6)
    return subject.tables.fault_at(subject.arc_to(p).representative)


def unmove_is_missing(subject: Subject, p: Position) -> str | None:
    """A few moves are tested at each position, or this would cost the square of the branching."""
    for move, successor in _some(subject.expand(p).moves, p):
        here, there = subject.arc_to(p), subject.arc_to(successor)
        if here.tier != there.tier:
            continue
        wanted = here.representative, here.sign * there.sign
        if wanted not in _sources(subject, there.representative):
            return (
                f"The move {move_text(move)} leads from {subject.describe(p)} to "
                f"{subject.describe(successor)}, but {subject.at('unmoves', there.representative)} "
                "does not lead back."
            )
    return None


def unmove_is_false(subject: Subject, p: Position) -> str | None:
    here = subject.arc_to(p)
    for source, sign in _some(_sources(subject, here.representative), p):
        if subject.tier(source) != here.tier:
            continue
        if subject.tables.key(source) is None or not (moves := subject.expand(source).moves):
            continue
        if (here.representative, sign) not in (subject.arc_to(q)[:2] for _, q in moves):
            return (
                f"{subject.at('unmoves', here.representative)} leads back to "
                f"{subject.describe(source)}, which has no move to it."
            )
    return None


def _some(items: list[T], p: Position) -> list[T]:
    """The same ones each time, so that a fault can be found again."""
    return random.Random(zlib.crc32(repr(p).encode())).sample(items, min(len(items), _TESTED))


def _sources(subject: Subject, p: Position) -> list[tuple[Position, int]]:
    return [subject.arc_to(q)[:2] for q in subject.unmoves(p)]
