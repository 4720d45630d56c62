"""Find a shorter line of play to a fault."""

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from zermelo.checks.subject import Line, Subject
from zermelo.model.blame import move_text
from zermelo.model.errors import ZermeloError
from zermelo.model.types import Position

Test = Callable[[Position], str | None]

_PLAYOUTS = 1000


class Counterexample(NamedTuple):
    line: Line
    message: str
    shortest: bool = False  # whether every shorter line was tried


def pruned(subject: Subject, test: Test, example: Counterexample) -> Counterexample:
    """Leave moves out, for as long as the rest can be played and still meets the fault."""
    with subject.budget.share(0.2), suppress(ZermeloError):
        while True:
            origin, *plies = example.line.beginnings()
            tries = _with_fewer([move_text(line.move) for line in plies])
            found = next(filter(None, (_replay(subject, test, origin, t) for t in tries)), None)
            if found is None:
                break
            example = found
    return example


def replayed(
    subject: Subject, test: Test, roots: Sequence[Line], example: Counterexample
) -> Counterexample:
    """Play more random games, each cut off before it is as long as the best line so far."""
    choose = random.Random(1).choice
    with subject.budget.share(0.2), suppress(ZermeloError):
        for _ in range(_PLAYOUTS):
            line = choose(roots)
            while line.plies < example.line.plies:
                subject.budget.spend(1)
                if message := test(line.position):
                    example = Counterexample(line, message)
                elif moves := subject.expand(line.position).moves:
                    line = line.then(*choose(moves))
                else:
                    break
    return example


def searched(
    subject: Subject, test: Test, roots: Sequence[Line], example: Counterexample
) -> Counterexample:
    """Try every shorter line, breadth first."""
    with subject.budget.share(0.7), suppress(ZermeloError):
        limit = example.line.plies
        queue, seen = deque(roots if limit else ()), {root.position for root in roots}
        while queue:
            line = queue.popleft()
            subject.budget.spend(1)
            if message := test(line.position):
                return Counterexample(line, message, shortest=True)
            for move, q in subject.expand(line.position).moves if line.plies + 1 < limit else ():
                if q not in seen:
                    seen.add(q)
                    queue.append(line.then(move, q))
        return example._replace(shortest=True)
    return example


def _with_fewer(moves: list[str]) -> Iterator[list[str]]:
    """Without one run of moves, long runs first. Then without any two, one for each player."""
    sizes = [1 << power for power in reversed(range(len(moves).bit_length()))]
    for size in sizes:
        for start in range(0, len(moves) - size + 1, max(size // 4, 1)):
            yield moves[:start] + moves[start + size :]
    for first in range(len(moves)):
        for second in range(first + 3, len(moves), 2):
            yield moves[:first] + moves[first + 1 : second] + moves[second + 1 :]


def _replay(subject: Subject, test: Test, line: Line, moves: list[str]) -> Counterexample | None:
    for text in moves:
        options = subject.expand(line.position).moves
        subject.budget.spend(0.5 + len(options) / 16)
        if (pair := next((pair for pair in options if move_text(pair[0]) == text), None)) is None:
            break
        line = line.then(*pair)
    message = test(line.position)
    return Counterexample(line, message) if message else None
