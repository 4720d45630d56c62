"""One person's game against a solution: where it stands, and the replies of opponent and chance."""

import random
from collections.abc import Callable, Collection

from zermelo.api.solution import Solution
from zermelo.model.blame import move_text
from zermelo.model.errors import ZermeloError, quoted
from zermelo.model.numbers import plus
from zermelo.model.presenter import Presenter
from zermelo.model.text import printable
from zermelo.model.types import Payoff, Position
from zermelo.store.solved import SolvedMove

# From the strictest: Bxc3 and bxc3 are two moves, but nobody need type the + of Ra8+.
_READINGS: list[Callable[[str], str]] = [
    str,
    lambda text: printable(text).strip().rstrip("+#"),
    lambda text: "".join(printable(text).split()).rstrip("+#").casefold(),
]


class PlaySession:
    def __init__(
        self,
        solution: Solution,
        start: str | None,
        sides: Collection[int],
        error_rate: float,
        seed: int | None,
    ) -> None:
        """`sides` are the person's. The opponent errs, and chance moves, by the `seed`."""
        self.solution, self.sides, self.rules = solution, sides, Presenter(solution.core.rules)
        self.start = self.position = solution.start if start is None else self.held(start)
        self._error_rate, self._random = error_rate, random.Random(seed)
        self.score: Payoff = 0  # the rewards so far
        self._earlier: list[tuple[Position, Payoff]] = []

    @property
    def moves(self) -> list[SolvedMove]:
        return self.solution.moves(self.position)

    @property
    def is_persons_turn(self) -> bool:
        """Whether there is a move to make, and the person is to make it."""
        if not (moves := self.moves) or moves[0].probability is not None:
            return False
        return self.rules.turn(self.position) in self.sides

    def held(self, text: str) -> Position:
        """The position with this text, which is refused unless the solution holds it."""
        self.solution.value(position := self.rules.parse(text))
        return position

    def go(self, position: Position, score: Payoff = 0) -> None:
        """A step of the person's, which `undo` takes back with all the replies to it."""
        self._earlier.append((self.position, self.score))
        self.position, self.score = position, score

    def undo(self) -> None:
        if not self._earlier:
            raise ZermeloError("There is nothing to undo.")
        self.position, self.score = self._earlier.pop()

    def reply(self) -> SolvedMove:
        """Make the move of chance, or of the opponent."""
        moves = self.moves
        if moves[0].probability is not None:
            [move] = self._random.choices(moves, [float(m.probability or 0) for m in moves])
        elif self._random.random() < self._error_rate:
            move = self._random.choice(moves)
        elif self.rules.has_chance:  # a move of the same value might circle for ever
            move = moves[0]
        else:
            move = self._random.choice(self.solution.core.moves(self.position, only_best=True))
        self.position, self.score = move.position, plus(self.score, move.reward)
        return move

    def read(self, text: str) -> SolvedMove | None:
        """The person's move with this label or spelling, if there is one."""
        moves = self.moves if self.is_persons_turn else []
        labels = [move_text(m.move) for m in moves]
        spellings = [self.rules.spell(self.position, m.move) for m in moves]
        for reading in _READINGS:
            for names in (labels, spellings):
                meant = [i for i, name in enumerate(names) if reading(name) == reading(text)]
                if len(choices := sorted({labels[i] for i in meant})) > 1:
                    raise ZermeloError(f"{quoted(text)} could be {' or '.join(choices)}. Type one.")
                if meant:
                    return moves[meant[0]]
        return None

    def choices(self) -> list[str]:
        """The moves as spelt, in the rules' order, which gives no hint."""
        return [
            self.rules.spell(self.position, m) for m, _ in self.rules.expand(self.position).moves
        ]
