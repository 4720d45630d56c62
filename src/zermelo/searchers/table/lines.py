"""The best line, once the score is known: at each ply, ask which move does no worse than that."""

from zermelo.model.types import Move, Position
from zermelo.searchers.result import LONGEST_DRAW
from zermelo.searchers.table.inquiry import Inquiry, Line
from zermelo.searchers.table.scale import ZERO, Score, delayed
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.searchers.table.walker import Pausing, Walker

_TRIES = 4  # for a sure move, each twice as deep as the last


def proved_line(inquiry: Inquiry, walker: Walker) -> Pausing[Line]:
    """The table still holds most of the proof. The line stops early if the rest is out of reach."""
    rules = walker.commons.scanner.rules
    position, score, moves, seen = inquiry.position, inquiry.low, list[Move](), set[Position]()
    while position not in seen and (score != ZERO or len(moves) < LONGEST_DRAW):
        seen.add(position)
        with rules.lock:
            turn, _, choices, *_ = rules.scan(position).expansion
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
    return Line(inquiry.low, tuple(moves), position, len(moves))


def estimated_line(position: Position, score: Score, depth: int, walker: Walker) -> Pausing[Line]:
    rules, moves = walker.commons.scanner.rules, list[Move]()
    for ply in range(depth):
        with rules.lock:
            turn, _, choices, *_ = rules.scan(position).expansion
        if not choices:
            break
        cut = _just_worse(delayed(score, -ply), turn)
        move, position = choices[(yield from walker.ask(position, cut, depth - ply)).move]
        moves.append(move)
    return Line(score, tuple(moves), position, depth)


def _just_worse(score: Score, turn: int) -> Score:
    return score[0], score[1] - (1 - 2 * turn)
