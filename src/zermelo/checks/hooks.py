"""Are a game's search hooks true? Its solution can tell, or near the ends, brute force."""

from zermelo.checks.subject import Subject
from zermelo.model.blame import move_text, payoff_text
from zermelo.model.guided import NO_DISTANCE, GuidedRules
from zermelo.model.types import CHANCE, Payoff, Position, negated

_Result = tuple[Payoff, float]  # a value, and the distance: less than 0 for a win, so they sort
_DEEPEST, _MOST_POSITIONS = 12, 60
_ANY: tuple[_Result, _Result] = (float("-inf"), 0), (float("inf"), 0)


def candidate_is_no_move(subject: Subject, p: Position) -> str | None:
    rules, legal = _guided(subject), subject.expand(p).moves
    named = {(move_text(move), successor) for move, successor in legal}
    for move, successor in rules.scan(p).moves if rules.prunes else ():
        if (move_text(move), successor) not in named:
            return rules.no_such_move(p, move, successor)
    return None


def prunes_best_move(subject: Subject, p: Position) -> str | None:
    rules, (turn, _, moves, *_) = _guided(subject), subject.expand(p)
    if not rules.prunes or not moves or turn == CHANCE:
        return None
    kept = {successor for _, successor in rules.scan(p).moves}
    if kept == {successor for _, successor in moves}:
        return None
    look = _Lookahead(subject)
    ranges = {q: _from_side(look.range(q), turn) for _, q in moves}
    best_kept = max((ranges[q][1] for q in kept if q in ranges), default=_ANY[1])
    for move, successor in moves:
        if ranges[successor][0] > best_kept:
            return (
                f"{subject.at('candidates', p)} leaves out the move {move_text(move)}, which is "
                "better than any that it gives. A quicker win is better, and a slower loss."
            )
    return None


def bounds_are_false(subject: Subject, p: Position) -> str | None:
    if not _guided(subject).bounded or subject.expand(p).payoff is not None:
        return None
    low, high = _claimed(subject, p)
    least, greatest = _Lookahead(subject).by_moves(p, _DEEPEST)
    if low <= high and low <= greatest and least <= high:
        return None
    truth = (
        "they cross" if low > high
        else f"its moves give at most {_text(greatest)}" if low > greatest
        else f"its moves give at least {_text(least)}"
    )  # fmt: skip
    given = subject.rules.game.bounds(p)  # type: ignore[attr-defined]
    return f"{subject.at('bounds', p)} gives {given}, but {truth}."


class _Lookahead:
    """What the basic rules alone say of a position, within a few positions of it."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._left = subject, _MOST_POSITIONS
        self._found: dict[Position, tuple[_Result, _Result]] = {}

    def range(self, p: Position, depth: int = _DEEPEST) -> tuple[_Result, _Result]:
        if (payoff := self._subject.expand(p).payoff) is not None:
            return (payoff, 0), (payoff, 0)
        if self._subject.truth:
            exact = _result(*self._subject.truth(p))
            return exact, exact
        if p not in self._found:
            self._found[p] = _ANY
            self._found[p] = self.by_moves(p, depth)
        return self._found[p]

    def by_moves(self, p: Position, depth: int) -> tuple[_Result, _Result]:
        turn, _, moves, _, rewards = self._subject.expand(p)
        self._left -= len(moves)
        self._subject.budget.spend(len(moves) / 4)
        if turn == CHANCE or any(rewards) or not depth:
            return _ANY
        lows, highs = zip(*(self.range(q, depth - 1 if self._left > 0 else 0) for _, q in moves))
        best = min if turn else max
        return _earlier(best(lows)), _earlier(best(highs))


def _guided(subject: Subject) -> GuidedRules:
    assert isinstance(subject.rules, GuidedRules)
    return subject.rules


def _claimed(subject: Subject, p: Position) -> tuple[_Result, _Result]:
    low, near, high, far = _guided(subject).hints(p)

    def result(value: Payoff | None, distance: int, side: int) -> _Result:
        if value is None or (distance == NO_DISTANCE and value):
            return (side * float("inf") if value is None else value), side * float("inf")
        return _result(value, distance)

    return result(low, near, -1), result(high, far, 1)


def _result(value: Payoff, distance: int) -> _Result:
    return value, -distance * ((value > 0) - (value < 0))


def _earlier(result: _Result) -> _Result:
    value, signed_distance = result
    return value, signed_distance - (value > 0) + (value < 0)


def _from_side(bounds: tuple[_Result, _Result], turn: int) -> tuple[_Result, _Result]:
    low, high = bounds
    return ((negated(high[0]), -high[1]), (negated(low[0]), -low[1])) if turn else bounds


def _text(result: _Result) -> str:
    value, signed_distance = result
    return f"{payoff_text(value)} at distance {abs(signed_distance):g}" if value else "0"
