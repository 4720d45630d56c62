"""`load`."""

from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from zermelo.api.files import SolutionFile
from zermelo.api.games import as_game, as_path, open_game
from zermelo.api.solution import Solution
from zermelo.games import BUILT_IN
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game


class Opened(NamedTuple):
    file: SolutionFile
    game: Game
    matches: bool  # whether the file was made from this game

    def solution(self, unchecked: bool = False) -> Solution:
        """`unchecked` lets a file from other rules through, in order to verify it."""
        if self.matches or unchecked:
            return Solution(self.file.open(self.game))
        if self._may_be_from_an_earlier_release():
            from zermelo.api.verifying import verify

            with suppress(ZermeloError):
                verify(solution := Solution(self.file.open(self.game)))
                return solution
        raise self.file.other_rules()

    def _may_be_from_an_earlier_release(self) -> bool:
        """The hash of rules that extend a built-in game covers our code, which may be rewritten."""
        cls = type(self.game)
        return cls.__name__ == self.file.name and issubclass(cls, tuple(BUILT_IN.values()))


def load(path: str | PathLike[str], game: object = None) -> Solution:
    """Open a saved solution. Its parts are read from the file as they are needed.

    `game` is as in `solve`, and may be left out for a built-in game or a graph. A file that is
    damaged, or was made from other rules, is refused.
    """
    if game is None or isinstance(game, str):
        return open_solution(as_path(path, "load"), game).solution()
    file, found = SolutionFile(as_path(path, "load")), as_game(game, "load")
    return Opened(file, found, file.is_from(found)).solution()


def open_solution(path: Path, game: str | None, parameters: Sequence[str] = ()) -> Opened:
    """A file and its game, which takes the file's parameters where no others are given."""
    file = SolutionFile(path)
    if game is None:
        found = file.own_game(parameters)
        return Opened(file, found, file.is_graph or file.is_from(found))
    try:
        found = open_game(game, file.parameters(parameters)).game
    except ZermeloError:
        open_game(game, parameters)  # if that is sound, the file's parameters are not this game's
        raise file.other_rules() from None
    return Opened(file, found, file.is_from(found))
