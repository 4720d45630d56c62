"""Do positions keep to `tier` and `limits`?"""

import numbers
from typing import Any

from zermelo.checks.subject import Subject
from zermelo.model import promises, records
from zermelo.model.types import Position


def tier_falls(subject: Subject, p: Position) -> str | None:
    tier = subject.tier(p)
    for move, successor in subject.expand(p).moves:
        if (after := subject.tier(successor)) < tier:
            return promises.tier_falls(subject.rules, p, tier, move, successor, after)
    return None


def exceeds_limits(subject: Subject, p: Position) -> str | None:
    if not subject.limits or not _outside(p, *subject.limits):
        return None
    least, greatest = map(repr, subject.limits)
    return (
        f"Position {subject.describe(p)} is outside {subject.name}.limits(), which run from "
        f"{least:.300} to {greatest:.300}. The answer is still right, but the solver may have to "
        "widen its keys and compile again."
    )


def _outside(value: Any, least: Any, greatest: Any) -> bool:
    if all(isinstance(x, numbers.Integral) for x in (value, least, greatest)):
        return not least <= value <= greatest
    rows = [records.fields(x) or () for x in (value, least, greatest)]
    return any(map(_outside, *rows))
