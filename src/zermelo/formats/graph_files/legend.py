"""What the user says of a graph: which column or attribute is which, and which mean nothing."""

import shlex
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from zermelo.formats import reading
from zermelo.formats.parameters import split_items
from zermelo.formats.reading import heading
from zermelo.model.errors import ZermeloError, nearest, quoted
from zermelo.model.types import PLAYER_NAMES

ENDS = ("source", "target")
ROLES = ("player", "payoff", "probability", "move")
REWARD = "reward"  # a role too, which is always read from the extras
NODE = "node"  # as an attribute: each node's own name

_KEYWORDS = (*ENDS, *ROLES, REWARD, *PLAYER_NAMES, "start", "ignore")


class Legend:
    """`given` has the keywords of `read_graph`. Those that are None were not given."""

    def __init__(self, given: Mapping[str, Any] | None = None, in_python: bool = True) -> None:
        self._given = {key: value for key, value in (given or {}).items() if value is not None}
        self._in_python = in_python
        ignore = self._given.pop("ignore", ())
        several = isinstance(ignore, Iterable) and not isinstance(ignore, str)
        self.ignored = [heading(str(name)) for name in (ignore if several else [ignore])]
        self.start: Hashable | None = self._given.get("start")
        self.names = {
            role: heading(str(self._given[role]))
            for role in (*ENDS, *ROLES, REWARD)
            if role in self._given
        }
        self._players: dict[str, int] = {}
        for owner, key in enumerate(PLAYER_NAMES):
            if key in self._given:
                word = _player_word(self._given[key])
                if self._players.setdefault(word, owner) != owner:
                    raise ZermeloError(f"{quoted(word)} cannot stand for two players.")
        if both := [name for name in self.names.values() if name in self.ignored]:
            raise ZermeloError(f"{quoted(both[0])} cannot be both read and ignored.")

    @classmethod
    def typed(cls, parameters: Sequence[str], in_python: bool = False) -> "Legend":
        """From name=value parameters. `ignore` may be repeated, and may list names with commas."""
        lists = [text for text in parameters if text.startswith("ignore=")]
        given = split_items([text for text in parameters if text not in lists])
        if unknown := [key for key in given if key not in _KEYWORDS]:
            raise ZermeloError(
                f"A graph has no parameter {unknown[0]!r}.{nearest(unknown[0], _KEYWORDS)} It "
                f"takes {', '.join(_KEYWORDS)}."
            )
        texts = [text.removeprefix("ignore=") for text in lists]
        ignore = [name for text in texts for name in (text, *text.split(","))]
        return cls({**given, "ignore": ignore}, in_python)

    def __bool__(self) -> bool:
        return bool(self._given or self.ignored)

    def refuse_any(self, what: str) -> None:
        if self:
            raise ZermeloError(f"{what} has no columns or attributes, so it takes no parameters.")

    def player(self, value: object) -> int:
        """FIRST, SECOND or CHANCE. Raises ValueError."""
        if (owner := self._players.get(_player_word(value))) is not None:
            return owner
        try:
            return reading.player(str(value))
        except ValueError as error:
            either = f"{self.advise(first=str(value))} or {self.spell(second=str(value))}"
            raise ValueError(f"{error}, or say which it is: {either}") from None

    def spell(self, **keywords: Any) -> str:
        """The words to add, for a message."""
        if not self._in_python:
            return " ".join(f"{key}={shlex.quote(str(value))}" for key, value in keywords.items())
        if "ignore" in keywords and self.ignored:
            keywords["ignore"] = [*self.ignored, keywords["ignore"]]
        listed = ", ".join(f"{key}={value!r}" for key, value in keywords.items())
        return f"zermelo.read_graph(..., {listed})"

    def advise(self, **keywords: Any) -> str:
        return f"{'use' if self._in_python else 'add'} {self.spell(**keywords)}"


def _player_word(value: object) -> str:
    """pandas writes 1.0 for 1 in a column with a gap."""
    return str(value).strip().lower().removesuffix(".0")


NO_LEGEND = Legend()
