"""A player's strategy, as a mapping from positions to moves."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from zermelo.model.errors import UnknownPositionError
from zermelo.model.types import PLAYER_NAMES, Move, Position
from zermelo.store.solved import Solved, SolvedMove


class Strategy(Mapping[Position, Move]):
    """Answers for any solved position of its player. Iterates over those that it can lead to."""

    def __init__(
        self, solved: Solved, moves: Callable[[Position], list[SolvedMove]], player: int
    ) -> None:
        self._rules, self._own, self._moves, self._player = solved.rules, solved.own, moves, player

    def __getitem__(self, position: Position) -> Move:
        moves = self._moves(position := self._own(position))
        if not moves or self._rules.expand(position).turn != self._player:
            raise UnknownPositionError(
                f"The {PLAYER_NAMES[self._player]} player has no move to make at position "
                f"{self._rules.describe(position)}."
            )
        return moves[0].move

    def __iter__(self) -> Iterator[Position]:
        queue, seen = deque([self._rules.start]), {self._rules.start}
        while queue:
            position = queue.popleft()
            turn, _, moves, *_ = self._rules.expand(position)
            successors = [successor for _, successor in moves]
            if moves and turn == self._player:
                yield self._rules.public(position)
                successors = [self._moves(position)[0].position]
            for successor in successors:
                if successor not in seen:
                    seen.add(successor)
                    queue.append(successor)

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<the {PLAYER_NAMES[self._player]} player's strategy in {self._rules.name}>"
