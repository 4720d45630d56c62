"""When two of OpenSpiel's states are one position.

`str(state)` may leave out whose turn it is, a move counter, or the positions that must not be
repeated. The actions from the start leave out nothing, so they are the key, except in the games
below. In the source of each (OpenSpiel 2.0.2), the legal actions, their effects and the returns
depend only on the text and the player to move.
"""

from typing import Any

KEYED_BY_TEXT = (
    "breakthrough",
    "clobber",
    "connect_four",
    "dots_and_boxes",
    "hex",
    "mnk",
    "nim",
    "tic_tac_toe",
)


def native_name(game: Any) -> str | None:
    """The name of one of OpenSpiel's own games. A game written in Python may take any name."""
    is_native = type(game).__module__.partition(".")[0] == "pyspiel"
    return game.get_type().short_name if is_native else None


def text_key(state: Any) -> str:
    """An end has no player to move, which might have said who won."""
    player = state.current_player()
    return f"{state.returns() if player < -1 else player} {state}"


def history_key(state: Any) -> str:
    return " ".join(map(str, state.history()))
