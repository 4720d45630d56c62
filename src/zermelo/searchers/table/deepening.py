"""Which cuts to ask about, and how deep, until a position's score is cornered."""

from itertools import count

from zermelo.model.guided import GuidedRules
from zermelo.model.types import Move, Position
from zermelo.searchers.result import LONGEST_DRAW
from zermelo.searchers.table.inquiry import Inquiry, Line
from zermelo.searchers.table.scale import (
    INFINITY,
    NEVER,
    SOMEDAY,
    ZERO,
    Score,
    delayed,
    distance_of,
    float_at,
    level_of,
    opposite,
)
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.searchers.table.walker import Answer, Pausing, Walker

_SHORT_LINE_TRIES = 4


def prove(inquiry: Inquiry, walker: Walker, depth: int | None) -> Pausing[None]:
    """Move the horizon out until the bounds meet."""
    levels, deepest = walker.commons.levels, min(depth or MAX_PLY, MAX_PLY)
    while inquiry.horizon < deepest and inquiry.low != inquiry.high:
        horizon = min(inquiry.next_horizon, deepest)
        low, high = inquiry.low, inquiry.high  # these also take in the answers that are not sure
        for turn in count():
            low, high = max(low, inquiry.low), min(high, inquiry.high)
            if not (question := _next_question(low, high, inquiry.side, levels, horizon, turn)):
                break
            cut, draft = question
            asking = walker.ask(inquiry.position, cut, draft)
            if answer := (yield from _while_open(asking, inquiry, cut)):
                inquiry.hopeful = inquiry.hopeful if answer.move < 0 else answer.move
                if answer.is_sure:
                    inquiry.prove(answer.score, cut, answer.move)
                low, high = (answer.score, high) if answer.score > cut else (low, answer.score)
        inquiry.reach(horizon)
    if inquiry.low == inquiry.high and not inquiry.proof:
        inquiry.proof = yield from _proved_line(inquiry, walker)


def estimate(inquiry: Inquiry, walker: Walker, depth: int | None) -> Pausing[None]:
    """Go a ply deeper each time, and begin from the last estimate."""
    while (last := inquiry.estimate) is None or last.depth < min(depth or MAX_PLY, MAX_PLY):
        draft, guess = (last.depth + 1, last.score) if last else (1, ZERO)
        low, high, cut = (-INFINITY, 0), (INFINITY, 0), (guess[0], -2 * NEVER - 1)
        for turn in count():
            score, _, _ = yield from walker.ask(inquiry.position, cut, draft)
            low, high = (score, high) if score > cut else (low, score)
            if low >= high or inquiry.estimate is not last:
                break
            cut = _between(low, high, turn)
        if inquiry.estimate is last:
            line = yield from _estimated_line(inquiry.position, low, draft, walker)
            with inquiry.lock:
                inquiry.estimate = line if inquiry.estimate is last else inquiry.estimate


def _while_open(asking: Pausing[Answer], inquiry: Inquiry, cut: Score) -> Pausing[Answer | None]:
    """Give up if another thread answers first."""
    try:
        while inquiry.low < cut < inquiry.high:
            next(asking)
            yield
    except StopIteration as finished:
        answer: Answer = finished.value
        return answer
    return None


def _next_question(
    low: Score, high: Score, mover: int, levels: list[int], horizon: int, turn: int
) -> tuple[Score, int] | None:
    """A cut and a draft: first about the mover's wins, then about the opponent's."""
    for side in (mover, -mover):
        worst, best = sorted((opposite(low, side), opposite(high, side)))
        wins = sorted(side * level for level in levels if side * level > 0)
        if low < high and best > ZERO:
            question = _about_wins(max(worst, ZERO), best, wins if levels else None, horizon, turn)
            if question:
                return opposite(question[0], side), question[1]
    return None


def _about_wins(
    low: Score, high: Score, wins: list[int] | None, horizon: int, turn: int
) -> tuple[Score, int] | None:
    """From the winner's side. `wins` are the levels that it can be paid, if they are known."""
    if wins and low[0] >= [0, *wins][-2]:
        # Only the greatest payoff would be better, so "within d plies?" is its own horizon, and
        # either answer is sure.
        top, soonest = wins[-1], distance_of(high) if high[0] == wins[-1] else 1
        if high[0] >= top and soonest <= horizon:
            latest = distance_of(low) if low[0] == top else NEVER
            return _within(
                top, horizon if latest > horizon else (soonest + latest - 1) // 2
            ), MAX_PLY
        if low[0] == top or not low[0]:
            return None
        high = min(high, delayed((low[0], 0), 1))
    if low >= high:
        return None
    if not low[0]:
        return (0, 1), horizon
    return _between(low, high, turn), horizon


def _between(low: Score, high: Score, turn: int) -> Score:
    """A cut that halves the interval, or every other turn one that may close it at once."""
    if low[0] == high[0]:
        if low[0] < 0:
            return opposite(_between(opposite(high, -1), opposite(low, -1), turn), -1)
        soonest, latest = distance_of(high), distance_of(low)
        return _within(
            low[0], 2 * soonest if latest > SOMEDAY // 2 else (soonest + latest - 1) // 2
        )
    if low[0] == -INFINITY:
        return opposite(_between(opposite(high, -1), opposite(low, -1), turn), -1)
    if turn % 2:
        least = float_at(low[0])
        aim = least + abs(least) if high[0] == INFINITY else least / 2 + float_at(high[0]) / 2
        if aim < float("inf") and low[0] < (level := level_of(aim)) < high[0]:
            return level, -2 * NEVER - 1
    return low[0], 2 * NEVER + 1


def _within(level: int, plies: int) -> Score:
    return level, -2 * plies - 1


def _proved_line(inquiry: Inquiry, walker: Walker) -> Pausing[Line]:
    """The table still holds most of the proof. The line stops early if the rest is out of reach."""
    rules: GuidedRules = walker.commons.scanner.rules
    position, score, moves, seen = inquiry.position, inquiry.low, list[Move](), set[Position]()
    while position not in seen and (score != ZERO or len(moves) < LONGEST_DRAW):
        seen.add(position)
        with rules.lock:
            turn, _, choices, _ = rules.scan(position)
        choice = inquiry.safest if not moves else 0 if len(choices) == 1 else -1
        cut, draft = _just_worse(score, turn), max(inquiry.horizon, 1)
        if score[0] and score[0] in walker.commons.range:
            draft = MAX_PLY
        for _ in range(_SHORT_LINE_TRIES if choices and choice < 0 else 0):
            answer = yield from walker.ask(position, cut, min(draft, MAX_PLY))
            if answer.is_sure:
                choice = answer.move
                break
            draft *= 2
        if not choices or choice < 0:
            break
        moves.append(choices[choice][0])
        position, score = choices[choice][1], delayed(score, -1)
    return Line(inquiry.low, tuple(moves), position, len(moves))


def _estimated_line(position: Position, score: Score, depth: int, walker: Walker) -> Pausing[Line]:
    rules, moves = walker.commons.scanner.rules, list[Move]()
    for ply in range(depth):
        with rules.lock:
            turn, _, choices, _ = rules.scan(position)
        if not choices:
            break
        cut = _just_worse(delayed(score, -ply), turn)
        move, position = choices[(yield from walker.ask(position, cut, depth - ply)).move]
        moves.append(move)
    return Line(score, tuple(moves), position, depth)


def _just_worse(score: Score, turn: int) -> Score:
    return score[0], score[1] - (1 - 2 * turn)
