"""The players and results of the games in a PGN file. The moves are not checked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from zermelo.formats.reading import read_text
from zermelo.model.errors import ZermeloError

_TOKEN = re.compile(
    r"""\[\s*(?P<tag>\w+)\s*
        (?: "(?P<value>(?:\\.|[^"\\\n])*)"\s*\]  # as the standard has it
          | ["“”](?P<loose>[^\n]*?)["“”][^\S\n]*\] )  # with quotes curled, or not escaped
      | (?P<comment>\{[^}]*\} | ;.* | ^%.*)
      | (?P<broken>\{ | \[\s*(?:White|Black|Result)\b)
      | [()] | [^\s(){;\[]+""",
    re.VERBOSE | re.MULTILINE,
)
_NEXT_GAME = re.compile(r'^\s*\[White\s+"', re.MULTILINE)
_RESULTS = {
    "1-0": 1,
    "0-1": -1,
    "1/2-1/2": 0,
    "½-½": 0,
    "0.5-0.5": 0,
    "1/2": 0,
    "+--": 1,
    "--+": -1,
}
_UNFINISHED = ("*", "?", "")
_SPELLING = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212:", "-------", " \xa0")


@dataclass
class PgnGame:
    line: int
    tags: dict[str, str] = field(default_factory=dict)  # by their names in lower case
    moves: list[str] = field(default_factory=list)  # the main line's words, and its result

    def result(self, path: Path) -> int | None:
        """1 if White won, 0 for a draw, -1 if Black won, and None if the game is unfinished."""
        stated = self.tags.get("result", "")
        if (plain := stated.translate(_SPELLING)) not in (*_RESULTS, *_UNFINISHED):
            raise ZermeloError(
                f'{path}:{self.line}: the result "{stated}" is not 1-0, 0-1, 1/2-1/2 or *.'
            )
        endings = [word for word in self.moves if word.translate(_SPELLING) in _RESULTS]
        if len(endings) > 1:
            raise ZermeloError(
                f"{path}:{self.line}: {len(endings)} results follow these tags. Tag every game."
            )
        found = {_RESULTS.get(word.translate(_SPELLING)) for word in (plain, *endings)} - {None}
        if len(found) > 1:
            raise ZermeloError(
                f"{path}:{self.line}: the Result tag is {stated}, but the moves end {endings[0]}."
            )
        return found.pop() if found else None


def read_pgn(path: Path) -> list[PgnGame]:
    games = list(_games(re.sub(r"\r\n?", "\n", read_text(path)).replace("\ufeff", ""), path))
    if not games:
        raise ZermeloError(f'{path} has no games in PGN, with tags such as [White "Name"].')
    return games


def _games(text: str, path: Path) -> Iterator[PgnGame]:
    game: PgnGame | None = None
    line, counted, depth = 1, 0, 0
    for token in _TOKEN.finditer(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token["broken"] or _NEXT_GAME.search(token["comment"] or ""):
            fault = "comment is never closed with }" if token[0][0] == "{" else "tag is malformed"
            raise ZermeloError(f"{path}:{line}: this {fault}.")
        if token["tag"]:
            name = token["tag"].lower()
            if game is None or game.moves or name in game.tags:
                if game:
                    yield game
                game, depth = PgnGame(line), 0
            value = token["value"] or token["loose"] or ""
            game.tags[name] = re.sub(r'\\(["\\])', r"\1", value).strip()
        elif token[0] in "()":
            depth = max(depth + (1 if token[0] == "(" else -1), 0)
        elif game and not depth and not token["comment"]:
            game.moves.append(token[0])
    if game:
        yield game
