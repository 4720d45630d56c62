"""alpha-zero-general's `Game`. A position is a board and the player to move, 1 or -1."""

from collections.abc import Iterator
from typing import Any

from zermelo.formats.adapters.adapter import Adapter, printed
from zermelo.model.types import Move, Position

_LARGEST_DRAW = 0.01  # it reports a draw as a small number, since 0 means that play goes on


class AlphaZero(Adapter):
    library = "alpha-zero-general"
    needs = ("getInitBoard", "getNextState", "getValidMoves", "getGameEnded", "getCanonicalForm")

    def take(self, game: Any) -> None:
        self.game = game

    def start(self) -> Position:
        return self.game.getInitBoard(), 1

    def turn(self, p: Position, /) -> int:
        return 0 if p[1] == 1 else 1

    def payoff(self, p: Position, /) -> Any:
        """Some games ignore `player`. Its own search gets round that by the canonical form."""
        game, (board, player) = self.game, p
        if (result := game.getGameEnded(board, player)) == 0:
            return None
        if abs(result) <= _LARGEST_DRAW:
            return 0
        if player == -1 and game.getGameEnded(board, 1) == result:
            result = game.getGameEnded(game.getCanonicalForm(board, player), 1)
        return int(result) * player if result == int(result) else result * player

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        """As its own arena asks for them."""
        game, (board, player) = self.game, p
        for action, is_valid in enumerate(
            game.getValidMoves(game.getCanonicalForm(board, player), 1)
        ):
            if is_valid:
                after, mover = game.getNextState(board, player, action)
                yield action, (after, int(mover))

    def draw(self, p: Position, /) -> str | None:
        return printed(lambda: self.game.display(p[0]))
