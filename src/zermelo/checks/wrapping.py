"""Are `win` and `loss` asked about the whole position?

A subclass that wraps the position may hand the inner one to its parent's `payoff`. That calls the
subclass's `turn`, which then reads the wrong field, and may well find a 0 or a 1 there.
"""

from contextlib import suppress
from typing import Any

from zermelo.checks.subject import Subject
from zermelo.model import records
from zermelo.model.blame import brief
from zermelo.model.calls import WHOLE_POSITION
from zermelo.model.types import Position


def judges_a_part(subject: Subject, p: Position) -> str | None:
    rules, game = subject.rules, subject.rules.given
    if subject.expand(p).payoff is None or not {"win", "loss"}.isdisjoint(vars(game)):
        return None
    subject.budget.spend(2)
    asked: list[Position] = []
    for name in ("win", "loss"):
        usual = getattr(game, name)
        vars(game)[name] = lambda q, usual=usual: (asked.append(q), usual(q))[1]  # type: ignore[func-returns-value]
    try:
        method = "stuck" if rules.call("payoff", p) is None else "payoff"
        if method == "stuck":
            rules.call("stuck", p)
    finally:
        del vars(game)["win"], vars(game)["loss"]
    for part in asked:
        with suppress(Exception):
            if _is_unlike(part, rules.public(p)) and game.turn(part) != rules.turn(p):
                return (
                    f"{subject.at(method, p)} calls win() or loss() for {brief(part)}, where "
                    f"turn() names the other player. {WHOLE_POSITION}"
                )
    return None


def _is_unlike(part: Any, p: Position) -> bool:
    own, fields = records.fields(part), records.fields(p)
    if own is None or fields is None:
        return type(part) is not type(p)
    return len(own) != len(fields) or any(part is field for field in fields)
