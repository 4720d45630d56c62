"""A game and the position to solve it from, as a person types them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from zermelo.formats.games import NamedGame, open_game
from zermelo.formats.parameters import split_items
from zermelo.formats.variants import apart, as_words
from zermelo.games import BUILT_IN, WHOLE_GAMES
from zermelo.graphs.game import GraphGame
from zermelo.keys.dense import holder_of
from zermelo.model.game import Game
from zermelo.model.rules import GAME_START, Rules
from zermelo.model.state import noting_caches
from zermelo.model.types import Position
from zermelo.model.variants.base import base_of, plain_position, variants_in
from zermelo.runtime.work import Work


class Started(NamedTuple):
    named: NamedGame
    title: str
    start: Position


def open_at(
    text: str, parameters: Sequence[str], position: str | None, work: Work, min_first: bool = False
) -> Started:
    """A built-in game takes the tables that hold the position, unless others were asked for."""
    named, start = open_game(text, parameters, work, min_first), GAME_START
    if position is not None:
        with noting_caches(named.game):
            start = Rules(named.game).parse(position)
        plain = plain_position(named.game, start)
        holder = holder_of(Rules(base_of(named.game)), plain) if text in BUILT_IN else None
        needed = (holder or "").split()
        if needed and split_items(needed).keys().isdisjoint(split_items(apart(parameters)[0])):
            named = open_game(text, parameters := [*parameters, *needed], work)
    return Started(named, " ".join([named.name, *parameters]), start)


def game_holding(text: str, parameters: Sequence[str], positions: Sequence[str]) -> str:
    """The name of a built-in game's whole form, if it takes that to read one of the positions."""
    if apart(parameters)[0] or text not in WHOLE_GAMES:
        return text
    part, whole = BUILT_IN[text](), BUILT_IN[WHOLE_GAMES[text]]()

    def reads(game: Game, position: str) -> bool:
        with suppress(ValueError):
            game.parse(position)
            return True
        return False

    is_needed = any(not reads(part, one) and reads(whole, one) for one in positions)
    return WHOLE_GAMES[text] if is_needed else text


def title_of(rules: Rules) -> str:
    """For a game that was not typed."""
    name = plain.name if isinstance(plain := base_of(rules.given), GraphGame) else rules.name
    return " ".join([name, *as_words(variant.text for variant in variants_in(rules.given))])
