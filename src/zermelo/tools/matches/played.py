"""The games of one match, picked out of a PGN file."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from zermelo.formats.pgn import PgnGame, read_pgn
from zermelo.model.errors import ZermeloError
from zermelo.tools.matches.plan import BLACK, OTHER, WHITE

_MOST_LISTED = 12


class Played(NamedTuple):
    players: tuple[str, str]
    colours: list[str]  # of the finished games, and then of one still in progress
    gains: list[int]  # 1, 0 or -1 for the champion
    notes: list[str]


def read_match(path: Path, player: str | None, opponent: str | None, event: str | None) -> Played:
    everything = games = read_pgn(path)
    for game in games:
        if missing := [colour for colour in OTHER if not game.tags.get(colour)]:
            raise ZermeloError(f"{path}:{game.line}: this game has no {missing[0].title()} tag.")
    if event is not None:
        event = _pick(event, _tags(games, "event"), "--event", path)
        games = [game for game in games if _words(game.tags.get("event", "")) == _words(event)]
    if player is None:
        names = _listing(_tags(games, WHITE, BLACK))
        raise ZermeloError(f"Name the champion with --player. {path} has {names}.")
    champion = _pick(player, _tags(games, WHITE, BLACK), "--player", path)
    games = [game for game in games if _colour(game, champion)]
    rivals = _distinct(game.tags[OTHER[_colour(game, champion)]] for game in games)
    if opponent is None and len(rivals) > 1:
        raise ZermeloError(
            f'In {path}, "{champion}" plays {_listing(rivals)}. Name the challenger with '
            "--opponent, or, if they are one person, spell the name alike in every game."
        )
    challenger = rivals[0] if opponent is None else _pick(opponent, rivals, "--opponent", path)
    if _words(challenger) == _words(champion):
        raise ZermeloError(f'In {path}, "{champion}" has both colours. Give the sides two names.')
    games = _in_playing_order([game for game in games if _colour(game, challenger)], path)

    finished = [(game, result) for game in games if (result := game.result(path)) is not None]
    colours = [_colour(game, champion) for game, _ in finished]
    gains = [result if c == WHITE else -result for c, (_, result) in zip(colours, finished)]
    last = games.index(finished[-1][0]) if finished else -1
    colours += [_colour(game, champion) for game in games[last + 1 : last + 2]]
    notes = []
    if others := len(everything) - len(games):
        notes.append(f"Games of other players or events, left out: {others}.")
    if unfinished := len(games) - len(finished):
        notes.append(f"Unfinished games, not counted: {unfinished}.")
    if len(events := _tags(games, "event")) > 1:
        notes.append(f"The games are from {_listing(events)}. To count only one, use --event.")
    return Played((champion, challenger), colours, gains, notes)


def _words(name: str) -> list[str]:
    """A name without its case, accents, punctuation or order."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return sorted(re.findall(r"\w+(?:\.\d+)*\+*", plain)) or [plain]


def _distinct(names: Iterable[str]) -> list[str]:
    first: dict[tuple[str, ...], str] = {}
    for name in dict.fromkeys(names):
        first.setdefault(tuple(_words(name)), name)
    return [*first.values()]


def _tags(games: list[PgnGame], *tags: str) -> list[str]:
    return _distinct(game.tags[tag] for game in games for tag in tags if tag in game.tags)


def _colour(game: PgnGame, name: str) -> str:
    return next((colour for colour in OTHER if _words(game.tags[colour]) == _words(name)), "")


def _pick(part: str, names: list[str], option: str, path: Path) -> str:
    wanted = _words(str(part))
    found = [name for name in names if _words(name) == wanted] or [
        name for name in names if all(word in " ".join(_words(name)) for word in wanted)
    ]
    if not found:
        raise ZermeloError(f'{option} "{part}" is not among those in {path}: {_listing(names)}.')
    if len(found) > 1:
        raise ZermeloError(
            f'{option} "{part}" fits {_listing(found)} in {path}. Give more of the name, or, if '
            "they are the same, spell it alike in every game."
        )
    return found[0]


def _listing(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED)
    return (", ".join(f'"{name}"' for name in names[:_MOST_LISTED]) or "none") + more


def _in_playing_order(games: list[PgnGame], path: Path) -> list[PgnGame]:
    """By round, or else by date and time, where those tell all the games apart; or as filed."""
    seen: dict[tuple[str, ...], int] = {}
    for game in games:
        key = (*(game.tags.get(t, "") for t in ("event", "date", "round", WHITE)), *game.moves)
        if _numbers(game, "round") and seen.setdefault(key, game.line) != game.line:
            raise ZermeloError(
                f"{path}:{game.line}: this game repeats the one at line {seen[key]} exactly. "
                "Delete one, or give each its own round."
            )
    orders = [("round",)] * (len(_tags(games, "event")) <= 1)
    for tags in [*orders, ("utcdate", "utctime"), ("date",)]:
        keys = [_numbers(game, *tags) for game in games]
        if all(keys) and len(set(keys)) == len(keys):
            return [game for _, game in sorted(zip(keys, games))]
    return games


def _numbers(game: PgnGame, *tags: str) -> tuple[int, ...]:
    text = ".".join(game.tags.get(tag, "?") for tag in tags)
    dated = re.match(r"\d{4}\D", text) or tags == ("round",)  # 01.02.2024 could be either month
    if not dated or not re.fullmatch(r"\d{1,9}([-./:]\d{1,9})*", text):
        return ()
    return tuple(map(int, re.findall(r"\d+", text)))
