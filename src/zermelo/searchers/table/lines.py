"""The best line, once the score is known: at each ply, ask which move does no worse than that."""

from collections.abc import Callable

from zermelo.model.types import Move, Position
from zermelo.searchers.result import LONGEST_DRAW
from zermelo.searchers.table.inquiry import Inquiry, Line
from zermelo.searchers.table.scale import NEVER, ZERO, Score, added, delayed, ordinal_of
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.searchers.table.walker import Pausing, Walker

_TRIES = 4  # for a sure move, each twice as deep as the last


def proved_line(
    inquiry: Inquiry, walker: Walker, settle: Callable[[Inquiry, Walker], Pausing[None]]
) -> Pausing[Line]:
    """The table still holds most of the proof. The line stops early if the rest is out of reach."""
    rules = walker.commons.scanner.rules
    position, score, moves, seen = inquiry.position, inquiry.low, list[Move](), set[Position]()
    while position not in seen and (score != ZERO or len(moves) < LONGEST_DRAW):
        seen.add(position)
        with rules.lock:
            turn, _, choices, _, rewards = rules.scan(position).expansion
        choice = inquiry.safest if not moves else 0 if len(choices) == 1 else -1
        cut, draft = _just_worse(score, turn), max(inquiry.horizon, 1)
        if score[0] and score[0] in walker.commons.range:
            draft = MAX_PLY
        for _ in range(_TRIES if choices and choice < 0 else 0):
            answer = yield from walker.ask(position, cut, min(draft, MAX_PLY))
            if answer.is_sure:
                choice = answer.move
                break
            draft *= 2
        if not choices or choice < 0:
            break
        moves.append(choices[choice][0])
        position, score = choices[choice][1], delayed(score, -1)
        if rewards and rewards[choice]:  # nothing is known of the distance from there
            with rules.lock:
                later, goes_on = (
                    Inquiry(position, rules.turn(position)),
                    rules.expand(position).moves,
                )
            later.next_horizon, later.repeats = max(inquiry.horizon, 1), inquiry.repeats
            if goes_on:
                yield from settle(later, walker)
            if later.low != later.high:
                break
            score = later.low
    return Line(inquiry.low, tuple(moves), position, len(moves))


def estimated_line(position: Position, score: Score, depth: int, walker: Walker) -> Pausing[Line]:
    rules, moves = walker.commons.scanner.rules, list[Move]()
    left, has_scored = score, False
    for ply in range(depth):
        with rules.lock:
            turn, _, choices, *_ = expansion = rules.scan(position).expansion
        cut = (left[0], (2 * turn - 1) * (2 * NEVER + 1)) if has_scored else _just_worse(left, turn)
        if not choices or (choice := (yield from walker.ask(position, cut, depth - ply)).move) < 0:
            break
        move, position = choices[choice]
        moves.append(move)
        left = delayed(left, -1)
        if reward := ordinal_of(expansion.paid[choice]):
            left, has_scored = (added(left[0], -reward)[0], 0), True
    return Line(score, tuple(moves), position, depth)


def _just_worse(score: Score, turn: int) -> Score:
    return score[0], score[1] - (1 - 2 * turn)
