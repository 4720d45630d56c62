"""A solution as one of OpenSpiel's policies. Importing this needs OpenSpiel."""

from collections.abc import Callable
from typing import Any

from open_spiel.python.policy import Policy

from zermelo.model.types import Move, Position


class SolvedPolicy(Policy):  # type: ignore[misc]
    """Plays a best move for either player."""

    def __init__(self, game: Any, best_move: Callable[[Position], Move]) -> None:
        super().__init__(game.spiel, [0, 1])
        self._position, self._best_move = game.position, best_move

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        player = state.current_player()
        if player < 0 or player_id not in (None, player):
            return {}
        # With the other actions listed at 0, OpenSpiel's algorithms would walk the whole tree.
        return {self._best_move(self._position(state)): 1.0}
