"""Loading one of OpenSpiel's games, and refusing those that cannot be solved."""

import random
from collections.abc import Sequence
from typing import Any

from zermelo.formats.openspiel.game import OpenSpielChanceGame, OpenSpielGame
from zermelo.formats.openspiel.keys import KEYED_BY_TEXT, history_key, native_name, text_key
from zermelo.formats.openspiel.pig import OpenSpielPig
from zermelo.formats.parameters import ExpectedError, read_value, split_items
from zermelo.model.errors import ZermeloError, nearest

_MOST_HISTORIES = 5_000_000
_PLAYOUTS = 200


def load(text: str, assignments: Sequence[str]) -> OpenSpielGame:
    """`text` is a name, with or without parameters in OpenSpiel's own parentheses."""
    try:
        import pyspiel
    except ImportError:
        raise ZermeloError(
            "OpenSpiel's games need OpenSpiel, the openspiel extra. "
            "Install it with: pip install open_spiel"
        ) from None
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if (name := text.partition("(")[0]) not in kinds:
        raise ZermeloError(f"OpenSpiel has no game {name!r:.300}.{nearest(name, kinds)}")
    if text.count("(") != text.count(")") or ("(" in text and not text.endswith(")")):
        raise ZermeloError(f"Cannot read {text!r:.300}. Write {name}(name=value,name=value).")
    try:
        defaults = kinds[name].parameter_specification
        written = pyspiel.game_parameters_from_string(text)
        games = {key: value for key, value in written.items() if isinstance(value, dict)}
        plain = [f"{k}={v}" for k, v in written.items() if k != "name" and k not in games]
        values = {
            key: _parameter(name, key, value, defaults)
            for key, value in split_items([*plain, *assignments]).items()
        }
        return adapt(pyspiel.load_game(name, games | values))
    except (RuntimeError, ValueError, IndexError, TypeError) as error:
        asked = " ".join([text, *assignments])
        raise ZermeloError(f"OpenSpiel cannot load {asked:.300}: {error!s:.500}") from error


def demand_solvable(spiel: Any) -> None:
    if reason := _unsolvable(spiel):
        raise ZermeloError(
            f"{spiel} cannot be solved: {reason}. zermelo solves two-player, zero-sum, turn-based "
            "games of perfect information."
        )


def adapt(spiel: Any, start: Any = None) -> OpenSpielGame:
    """From one of its states, or else from the first."""
    demand_solvable(spiel)
    if (name := native_name(spiel)) in (*KEYED_BY_TEXT, "pig"):
        _check_sizes(name, spiel.get_parameters())
    if name == "pig":
        if start is not None:
            raise ZermeloError("Adapt OpenSpiel's pig itself, and give the state as the position.")
        return OpenSpielPig(spiel)
    if name not in KEYED_BY_TEXT and _has_too_many_histories(spiel):
        raise ZermeloError(
            f"{spiel} is refused. The text of its states is not known to hold all that matters, so "
            "each sequence of actions would be a position of its own, and random play suggests "
            f"more than {_MOST_HISTORIES:,} of those. Make it smaller, or write its rules as a "
            f"zermelo.Game. The games with a shorter key are: {', '.join(KEYED_BY_TEXT)}, pig."
        )
    key = text_key if name in KEYED_BY_TEXT else history_key
    has_chance = spiel.get_type().chance_mode.name != "DETERMINISTIC"
    game = (OpenSpielChanceGame if has_chance else OpenSpielGame)(spiel, key)
    if start is not None:
        game.opening = history_key(start)
    return game


def _parameter(game: str, key: str, text: str, defaults: dict[str, Any]) -> Any:
    import pyspiel

    if key not in defaults:
        offer = f"It takes {', '.join(defaults)}." if defaults else "It takes none."
        raise ZermeloError(f"{game} has no parameter {key!r}.{nearest(key, defaults)} {offer}")
    if key == "game":
        return pyspiel.game_parameters_from_string(text)
    try:
        return read_value(text, type(defaults[key]))
    except ExpectedError as error:
        raise ZermeloError(f"{game}: {key} must be {error}, not {text!r}.") from None


def _check_sizes(name: str | None, values: dict[str, Any]) -> None:
    """OpenSpiel takes these without a word, and then writes outside its board."""
    for key, value in values.items():
        if type(value) is int and value < 1:
            raise ZermeloError(f"{name}: {key} must be 1 at least, not {value}.")
    if name == "hex" and values["swap"] and values["num_rows"] != values["num_cols"]:
        raise ZermeloError("hex: swap needs a square board. Make num_rows and num_cols equal.")


def _unsolvable(spiel: Any) -> str | None:
    kind, players = spiel.get_type(), spiel.num_players()
    if players != 2:
        return f"it has {players} player{'s' * (players != 1)}"
    if kind.dynamics.name != "SEQUENTIAL":
        return "its players do not take turns"
    if kind.information.name != "PERFECT_INFORMATION":
        return "it has hidden information"
    if kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"):
        return "its returns do not add up to a constant"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        return "it draws its chance outcomes itself, and does not give their odds"
    return None


def _has_too_many_histories(spiel: Any) -> bool:
    """By Knuth's estimate: a random line stands for as many as the product of its choices."""
    rng, total = random.Random(0), 0
    for _ in range(_PLAYOUTS):
        state, width = spiel.new_initial_state(), 1
        while actions := state.legal_actions():
            width *= len(actions)
            if (total := total + width) > _MOST_HISTORIES * _PLAYOUTS:
                return True
            state.apply_action(rng.choice(actions))
    return False
