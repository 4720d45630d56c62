"""Which cuts to ask about, and how deep, until a position's score is cornered."""

from collections.abc import Callable
from functools import partial
from itertools import count

from zermelo.searchers.table.inquiry import Inquiry
from zermelo.searchers.table.lines import estimated_line, proved_line
from zermelo.searchers.table.scale import (
    INFINITY,
    NEVER,
    SOMEDAY,
    ZERO,
    Score,
    delayed,
    distance_of,
    float_at,
    opposite,
    ordinal_of,
)
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.searchers.table.walker import Answer, Pausing, Walker


def prove(inquiry: Inquiry, walker: Walker, depth: int | None) -> Pausing[None]:
    yield from settle(inquiry, walker, depth)
    if inquiry.low == inquiry.high and not (inquiry.proof or inquiry.winner_only):
        inquiry.proof = yield from proved_line(inquiry, walker, partial(settle, depth=depth))


def settle(inquiry: Inquiry, walker: Walker, depth: int | None = None) -> Pausing[None]:
    """Move the horizon out until the bounds meet, or put it at the end of the game at once."""
    commons, deepest = walker.commons, min(depth or MAX_PLY, MAX_PLY)

    def next_horizon() -> int:
        deepens = depth or commons.method.deepens or inquiry.repeats
        return min(inquiry.next_horizon, deepest) if deepens else deepest

    while inquiry.horizon < deepest and not (inquiry.is_settled or commons.scale.is_rough):
        horizon = next_horizon()
        if (yield from _ask_all(inquiry, walker, horizon, next_horizon)):
            inquiry.reach(horizon)


def _ask_all(
    inquiry: Inquiry, walker: Walker, horizon: int, next_horizon: Callable[[], int]
) -> Pausing[bool]:
    """Each question for one horizon. False if it is given up for another."""
    low, high = inquiry.low, inquiry.high  # these also take in the answers that are not sure
    for attempt in count():
        low, high = max(low, inquiry.low), min(high, inquiry.high)
        if inquiry.winner_only:
            question = None if inquiry.is_settled else _who_wins(low, high, inquiry.side, horizon)
        else:
            ordinals = walker.commons.ordinals
            question = _next_question(low, high, inquiry.side, ordinals, horizon, attempt)
        # A wrong symmetry can give a score outside the range that the questions assume.
        if not question or not low < question[0] < high or walker.commons.scale.is_rough:
            break
        cut, draft = question
        asking = walker.ask(inquiry.position, cut, draft)
        try:
            while inquiry.low < cut < inquiry.high:  # another thread may answer first
                if next_horizon() != horizon:
                    return False
                next(asking)
                yield
        except StopIteration as finished:
            answer: Answer = finished.value
            inquiry.hopeful = inquiry.hopeful if answer.move < 0 else answer.move
            if answer.is_sure:
                inquiry.prove(answer.score, cut, answer.move)
            low, high = (answer.score, high) if answer.score > cut else (low, answer.score)
    return True


def estimate(inquiry: Inquiry, walker: Walker, depth: int | None) -> Pausing[None]:
    """Go a ply deeper each time, and begin from the last estimate."""
    while (last := inquiry.estimate) is None or last.depth < min(depth or MAX_PLY, MAX_PLY):
        draft, guess = (last.depth + 1, last.score) if last else (1, ZERO)
        low, high, cut = (-INFINITY, 0), (INFINITY, 0), (guess[0], -2 * NEVER - 1)
        for attempt in count():
            score, _, _ = yield from walker.ask(inquiry.position, cut, draft)
            low, high = (score, high) if score > cut else (low, score)
            if low >= high or inquiry.estimate is not last:
                break
            cut = _between(low, high, attempt)
        if inquiry.estimate is last:
            line = yield from estimated_line(inquiry.position, low, draft, walker)
            with inquiry.lock:
                inquiry.estimate = line if inquiry.estimate is last else inquiry.estimate


def _who_wins(low: Score, high: Score, mover: int, horizon: int) -> tuple[Score, int] | None:
    cuts = (opposite((0, 1), side) for side in (mover, -mover))
    return next(((cut, horizon) for cut in cuts if low < cut < high), None)


def _next_question(
    low: Score, high: Score, mover: int, ordinals: list[int], horizon: int, attempt: int
) -> tuple[Score, int] | None:
    """A cut and a draft: first about the mover's wins, then about the opponent's."""
    for side in (mover, -mover):
        worst, best = sorted((opposite(low, side), opposite(high, side)))
        wins = sorted(side * ordinal for ordinal in ordinals if side * ordinal > 0)
        if low < high and best > ZERO:
            question = _about_wins(
                max(worst, ZERO), best, wins if ordinals else None, horizon, attempt
            )
            if question:
                return opposite(question[0], side), question[1]
    return None


def _about_wins(
    low: Score, high: Score, wins: list[int] | None, horizon: int, attempt: int
) -> tuple[Score, int] | None:
    """From the winner's side. `wins` are the ordinals that it can be paid, if they are known."""
    if wins and low[0] >= [0, *wins][-2]:
        # Only the greatest payoff would be better, so "within d plies?" is its own horizon, and
        # either answer is sure.
        top, soonest = wins[-1], distance_of(high) if high[0] == wins[-1] else 1
        if high[0] >= top and soonest <= horizon:
            latest = distance_of(low) if low[0] == top else NEVER
            plies = horizon if latest > horizon else (soonest + latest - 1) // 2
            return _within(top, plies), MAX_PLY
        if low[0] == top or not low[0]:
            return None
        high = min(high, delayed((low[0], 0), 1))
    if low >= high:
        return None
    if not low[0]:
        return (0, 1), horizon
    return _between(low, high, attempt), horizon


def _between(low: Score, high: Score, attempt: int) -> Score:
    """A cut that halves the interval, or every other attempt one that may close it at once."""
    if low[0] == -INFINITY or low[0] == high[0] < 0:
        return opposite(_between(opposite(high, -1), opposite(low, -1), attempt), -1)
    if low[0] == high[0]:
        soonest, latest = distance_of(high), distance_of(low)
        plies = 2 * soonest if latest > SOMEDAY // 2 else (soonest + latest - 1) // 2
        return _within(low[0], plies)
    if attempt % 2:
        least = float_at(low[0])
        aim = least + abs(least) if high[0] == INFINITY else least / 2 + float_at(high[0]) / 2
        if aim < float("inf") and low[0] < (ordinal := ordinal_of(aim)) < high[0]:
            return ordinal, -2 * NEVER - 1
    return low[0], 2 * NEVER + 1


def _within(ordinal: int, plies: int) -> Score:
    return ordinal, -2 * plies - 1
