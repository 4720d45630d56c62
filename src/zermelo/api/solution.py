"""A solved game, as its user sees it: in their own positions, moves and payoffs."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from zermelo.api.strategy import Strategy
from zermelo.api.watching import Watch
from zermelo.formats.games import as_path
from zermelo.formats.json_numbers import float_bounds
from zermelo.formats.solution_file import file
from zermelo.graphs.game import as_given
from zermelo.keys.dense import outside
from zermelo.model.errors import UnknownPositionError, ZermeloError
from zermelo.model.game import Game
from zermelo.model.numbers import probabilities
from zermelo.model.rules import GAME_START, own_position
from zermelo.model.types import CHANCE, FIRST, Move, Payoff, Position, negated
from zermelo.runtime.jit import Array
from zermelo.runtime.progress import ProgressOption, working
from zermelo.store.table import Entry, MoverCounts

if TYPE_CHECKING:
    import networkx

Engine = Literal["compiled", "interpreted"]


class SolvedMove(NamedTuple):
    """A move, with the value and the distance of the position that it leads to."""

    move: Move
    position: Position
    value: Payoff
    distance: int | None
    probability: Payoff | None = None  # of an outcome, where chance moves


class Solution:
    """The value of every position, and a strategy for each player. Made by `zermelo.solve`.

    Values are from the first player's side. Each method that takes a position takes the start
    by default.
    """

    def __init__(self, stored: file.Stored) -> None:
        self._stored, self._rules, self._table = stored, stored.rules, stored.table
        self.engine: Engine = stored.engine
        self.note = stored.note
        self._start_entry = stored.identity and self._table.entry(self._rules.arc_to(self.start))
        self._watch = stored.identity and Watch(stored, stored.identity)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"<Solution of {self._rules.name}: value {self.value()}, {len(self):,} positions>"

    def _repr_html_(self) -> str:
        from zermelo.formats.export.notebook import as_html

        return as_html(self)

    @property
    def game(self) -> Game:
        return self._rules.game

    @property
    def start(self) -> Position:
        return self._rules.start

    @property
    def trusted(self) -> list[str]:
        """The game's methods that the values rest on without proof. `verify` proves them."""
        return list(self._stored.trusted)

    @property
    def mover_counts(self) -> MoverCounts | None:
        """How many positions are won, drawn and lost for the mover. None with chance."""
        return None if self._table.has_chance else self._table.counts

    @property
    def longest(self) -> int | None:
        """The greatest distance, or None if no position has one."""
        counts = self.mover_counts
        return self._table.longest if counts and (counts.won or counts.lost) else None

    def value(self, position: Position = GAME_START) -> Payoff:
        """With chance, a float between the bounds; or a Fraction, if it was solved with `exact`."""
        return self._value(self._look_up(position))

    def bounds(self, position: Position = GAME_START) -> tuple[Payoff, Payoff]:
        """What the first player's strategy is proved to guarantee, and what the second's is."""
        if self._table.has_chance:
            return self._bounds(position)
        return (value := self.value(position)), value

    def _bounds(self, position: Position = GAME_START) -> tuple[Payoff, Payoff]:
        """Here a file's 0.1 stays a tenth."""
        lower, upper, _ = self._look_up(position)
        if self._table.has_chance and not self._stored.fractions:
            return float_bounds(lower)[0], float_bounds(upper)[1]
        return lower, upper

    def distance(self, position: Position = GAME_START) -> int | None:
        """The plies to the end when both play best. None if the value is 0, and with chance."""
        return self._distance(self._look_up(position))

    def best_move(self, position: Position = GAME_START) -> Move | None:
        """A move that guarantees the value. None at an end, and where chance moves."""
        moves = self.moves(position)
        return moves[0].move if moves and moves[0].probability is None else None

    def moves(self, position: Position = GAME_START) -> list[SolvedMove]:
        """Every move, best first. Equally good moves, and outcomes, keep the rules' order."""
        with self._unchanged(position := self._own(position)):
            self._entry(position)
            turn, _, moves, weights = self._rules.expand(position)
            entries = [self._entry(successor) for _, successor in moves]
        chances = self._probabilities(weights) or [None] * len(moves)
        solved = [
            SolvedMove(*move, self._value(entry), self._distance(entry), chance)
            for move, entry, chance in zip(moves, entries, chances)
        ]
        if turn == CHANCE:
            return solved
        order = sorted(range(len(moves)), key=lambda place: _preference(entries[place], turn))
        return [solved[place] for place in order]

    def best_line(self, position: Position = GAME_START) -> Iterator[SolvedMove]:
        """Best play by both, until the end, a chance position, or a position met before."""
        seen = {self._own(position)}
        while (moves := self.moves(position)) and moves[0].probability is None:
            yield moves[0]
            if (position := moves[0].position) in seen:
                return
            seen.add(position)

    def strategy(self, player: int) -> Mapping[Position, Move]:
        """A best move for each position where `player`, 0 or 1, has to move."""
        if player not in (0, 1):
            raise ZermeloError(f"A player is 0 or 1, not {player!r}.")
        return Strategy(self, int(player))

    def write_table(
        self,
        path: str | PathLike[str],
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        progress: ProgressOption = False,
    ) -> None:
        """Write each representative's value, distance and best move as CSV.

        If that fails, an earlier file is left as it was. The keywords are those of `solve`.
        """
        from zermelo.formats.export.table import write_table

        target = as_path(path, "write_table")
        with self._unchanged(), working(threads, memory, progress) as work:
            write_table(target, self._table, self._rules, work)

    def save(
        self,
        path: str | PathLike[str],
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        progress: ProgressOption = False,
    ) -> None:
        """Write a file for `zermelo.load`. If that fails, an earlier one is left whole."""
        with working(threads, memory, progress) as work:
            file.save(as_path(path, "save"), self._stored, work)

    def write_dot(self, path: str | PathLike[str]) -> None:
        """Write the solved graph for Graphviz to draw, with players, values and best moves."""
        from zermelo.formats.export.graph import write_dot

        with self._unchanged():
            write_dot(self, as_path(path, "write_dot"))

    def to_networkx(self) -> "networkx.MultiDiGraph[Any]":
        """The solved graph, with values on its nodes and the best moves marked on its arcs."""
        from zermelo.formats.export.graph import to_networkx

        with self._unchanged():
            graph: networkx.MultiDiGraph[Any] = to_networkx(self)
        return graph

    def to_arrays(
        self,
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        progress: ProgressOption = False,
    ) -> dict[str, Array]:
        """Each representative with its value and its best moves, as NumPy arrays to train on."""
        from zermelo.formats.export.arrays import to_arrays

        with self._unchanged(), working(threads, memory, progress) as work:
            return to_arrays(self._table, self._rules, work)

    def to_openspiel(self) -> Any:
        """For one of OpenSpiel's games: a `Policy` of OpenSpiel's that plays the best moves."""
        from zermelo.formats.openspiel.game import OpenSpielGame

        if not isinstance(self.game, OpenSpielGame):
            raise ZermeloError(
                f"{self._rules.name} is not one of OpenSpiel's games. Solve one, as in "
                'zermelo.solve("openspiel:tic_tac_toe").'
            )
        from zermelo.formats.openspiel.policy import SolvedPolicy

        return SolvedPolicy(self.game, self.best_move)

    def _exact(self, position: Position = GAME_START) -> Payoff | None:
        """The value with no rounding, unless it is a game with chance that was not asked for so."""
        entry = self._look_up(position)
        return entry.lower if self._stored.fractions or not self._table.has_chance else None

    def _rests_on(self, trusted: tuple[str, ...]) -> None:
        self._stored = self._stored._replace(trusted=trusted)

    def _value(self, entry: Entry) -> Payoff:
        if self._table.has_chance:
            middle = (Fraction(entry.lower) + Fraction(entry.upper)) / 2
            return middle if self._stored.fractions else float(middle)
        return as_given(entry.lower, self.game, self._stored.fractions)

    def _distance(self, entry: Entry) -> int | None:
        return entry.distance if entry.lower and not self._table.has_chance else None

    def _probabilities(self, weights: tuple[Payoff, ...]) -> list[Any]:
        return [p if self._stored.fractions else float(p) for p in probabilities(weights)]

    def _own(self, position: Position) -> Position:
        return own_position(position, self.start)

    def _unchanged(self, *positions: Position) -> AbstractContextManager[None]:
        """Around whatever calls the rules: it refuses if they are no longer those of the table."""
        return self._watch.over(*positions) if self._watch else nullcontext()

    def _look_up(self, position: Position) -> Entry:
        """Without these hooks, changed rules cannot lead to the entry of another position."""
        if position is GAME_START and self._start_entry:
            return self._start_entry
        with self._unchanged() if self._rules.symmetric or self._rules.dense else nullcontext():
            return self._entry(self._own(position))

    def _entry(self, position: Position) -> Entry:
        try:
            hash(position)
            arc = self._rules.arc_to(position)
        except (ZermeloError, TypeError) as error:
            raise self._unknown(position) from error
        if (entry := self._table.entry(arc)) is None:
            raise self._unknown(position)
        return entry

    def _unknown(self, position: Position) -> UnknownPositionError:
        place = self._rules.describe(position)
        return UnknownPositionError(f"Position {place} {outside(self._rules, position)}")


def _preference(entry: Entry, player: int) -> tuple[Payoff, int]:
    """Less is better. Hurry to a win and put off a loss: merely keeping the value could circle."""
    guaranteed = entry.lower if player == FIRST else negated(entry.upper)
    return negated(guaranteed), entry.distance if guaranteed > 0 else -entry.distance
