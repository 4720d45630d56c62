"""A table with its rules: the answers for one position, in the user's own positions and moves."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from zermelo.graphs.game import as_given
from zermelo.keys.columns import mapped
from zermelo.keys.rows import from_rows, with_numbers_like
from zermelo.model.errors import UnknownPositionError, ZermeloError
from zermelo.model.frozen.forms import cast_like
from zermelo.model.json_numbers import float_bounds
from zermelo.model.numbers import probabilities
from zermelo.model.rules import GAME_START, Rules
from zermelo.model.types import CHANCE, FIRST, Arc, Expansion, Move, Payoff, Position, negated
from zermelo.runtime.jit import Array
from zermelo.steppers.stepper import Stepper
from zermelo.store.table import Table
from zermelo.store.unknown import Diagnosis
from zermelo.store.values.base import Entry

Engine = Literal["compiled", "interpreted"]


class SolvedMove(NamedTuple):
    """A move, with the value and the distance of the position that it leads to.

    If the move has a reward, that is counted in the value.
    """

    move: Move
    position: Position
    value: Payoff
    distance: int | None
    probability: Payoff | None = None  # of an outcome, where chance moves

    @property
    def reward(self) -> Payoff:
        """What the move itself pays the first player."""
        return 0


class _PaidMove(SolvedMove):
    """It is still a tuple of five."""

    reward: Payoff = 0

    def _replace(self, **fields: Any) -> Any:
        return paying(SolvedMove(*self)._replace(**fields), self.reward)


def paying(move: SolvedMove, reward: Payoff) -> SolvedMove:
    if reward:
        (move := _PaidMove(*move)).reward = reward
    return move


@dataclass(frozen=True)
class Solved:
    """What a solve gives. A `Solution` adds to it a watch on the rules, and the files."""

    rules: Rules
    table: Table
    engine: Engine
    note: str | None = None
    fractions: bool = False  # whether values with chance were asked for exactly
    trusted: tuple[str, ...] = ()  # the game's methods that the values rest on, unproved
    start_is_proved: bool = False  # in spite of `canonical` being among those
    prover: int | None = None  # the player who keeps to a proof's strategy

    @classmethod
    def by(cls, stepper: Stepper, rules: Rules, table: Table) -> "Solved":
        return cls(
            rules, table, "compiled" if stepper.ran_compiled else "interpreted", stepper.note
        )

    def with_note(self, note: str) -> "Solved":
        return replace(self, note=f"{self.note}\n{note}" if self.note else note)

    @cached_property
    def start_entry(self) -> Entry | None:
        return self.table.entry(self.rules.arc_to(self.rules.start))

    @cached_property
    def example(self) -> Position:
        """A representative. The rows of `to_arrays` are laid out as it is."""
        return self.rules.arc_to(self.rules.start).representative

    def own(self, position: Position) -> Position:
        """The position as the rules have it, from any of the forms that a solution hands out."""
        rules = self.rules
        if isinstance(position, np.str_):
            with suppress(ZermeloError):
                return rules.parse(str(position))
        if _is_row(position) and (found := from_rows(np.array([position]), self.example)):
            return found[0]
        own = rules.own(position)
        cast = with_numbers_like(own, rules.start)
        if rules.game is not rules.given and (other := cast_like(cast, rules.start)) != cast:
            return cast if self.find(cast) else other
        return cast if cast is own or self.find(cast) or not self.find(own) else own

    def entry(self, position: Position = GAME_START) -> Entry:
        if position is GAME_START and self.start_entry:
            return self.start_entry
        return self.look_up(self.own(position))

    def find(self, position: Position) -> Entry | None:
        """For a position in the rules' own form."""
        with suppress(UnknownPositionError):
            return self.table.entry(self._arc_to(position))
        return None

    def look_up(self, position: Position) -> Entry:
        if (entry := self.table.entry(self._arc_to(position))) is None:
            raise self._diagnosis.of(position, None)
        return entry

    def _arc_to(self, position: Position) -> Arc:
        try:
            hash(position)
            return self.rules.arc_to(position)
        except (ZermeloError, TypeError) as error:
            raise self._diagnosis.of(position, error) from error

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        return Diagnosis(self.rules, self.prover is not None)

    def with_cache(self) -> "Solved":
        """One that remembers the entries that it has lately looked up."""
        other = replace(self)
        vars(other)["look_up"] = lru_cache(1 << 18)(self.look_up)
        return other

    def value(self, position: Position = GAME_START) -> Payoff:
        return self._value(self.entry(position))

    def worth(self, successor: Position, reward: Payoff) -> Payoff:
        """The value of a move."""
        return self._value(self.entry(successor).after_paying(reward))

    def exact_value(self, position: Position = GAME_START) -> Payoff | None:
        """With no rounding. None for a game with chance, unless fractions were asked for."""
        entry = self.entry(position)
        return entry.lower if self.fractions or not self.table.has_chance else None

    def bounds(self, position: Position = GAME_START) -> tuple[Payoff, Payoff]:
        """Here a file's 0.1 stays a tenth."""
        lower, upper, _ = self.entry(position)
        if self.table.has_chance and not self.fractions:
            return float_bounds(lower)[0], float_bounds(upper)[1]
        return lower, upper

    def distance(self, position: Position = GAME_START) -> int | None:
        return self._distance(self.entry(position))

    def moves(self, position: Position = GAME_START, only_best: bool = False) -> list[SolvedMove]:
        """Best first. The best may be mixed at will: one that just keeps the value may circle."""
        self.look_up(position := self.own(position))
        turn, _, moves, weights, rewards = expansion = self.rules.expand(position)
        paid = expansion.paid
        entries = [self.look_up(q).after_paying(reward) for (_, q), reward in zip(moves, paid)]
        chances = [p if self.fractions else float(p) for p in probabilities(weights)]
        solved = [
            SolvedMove(
                *move, self._value(entry), self._distance(entry), chances[i] if chances else None
            )
            for i, (move, entry) in enumerate(zip(moves, entries))
        ]
        if rewards:
            given = (as_given(reward, self.rules.game, self.fractions) for reward in paid)
            solved = list(map(paying, solved, given))
        if turn == CHANCE:
            return solved
        liking = [_preference(entry, turn) for entry in entries]
        order = sorted(range(len(moves)), key=liking.__getitem__)
        return [solved[i] for i in order if not only_best or liking[i] == liking[order[0]]]

    def _value(self, entry: Entry) -> Payoff:
        if self.table.has_chance:
            middle = (Fraction(entry.lower) + Fraction(entry.upper)) / 2
            return middle if self.fractions else float(middle)
        return as_given(entry.lower, self.rules.game, self.fractions)

    def _distance(self, entry: Entry) -> int | None:
        return entry.distance if entry.lower and self.table.has_distances else None

    def values_of(self, lower: Array, upper: Array) -> Array:
        """From items of the `bounds` columns. Where no number type is exact, they are objects."""
        values = self.table.values
        if self.table.has_chance and not self.fractions:
            return values.floats(lower, upper)
        exact = mapped(lambda code: self._value(values.entry(code, 0, 1)), lower)
        return narrowest(exact, self.value_type)

    @cached_property
    def value_type(self) -> type:
        """For an array of values."""
        if self.table.has_chance:
            return object if self.fractions else float
        kinds = {type(as_given(n, self.rules.game)) for n in self.table.values.ascending}
        return np.int64 if kinds == {int} else float if kinds <= {int, float} else object


def _is_row(given: Any) -> bool:
    if type(given) is tuple and given and isinstance(given[0], np.number):
        return len(set(map(type, given))) == 1
    return isinstance(given, np.ndarray)


def narrowest(values: Array, kind: Any) -> Array:
    """An array of objects in this type, if that loses nothing."""
    with suppress(OverflowError):
        if ((narrow := values.astype(kind)).astype(object) == values).all():
            return narrow
    return values


def best_of(moves: list[SolvedMove]) -> Move | None:
    """From a position's moves, best first. None at an end, and where chance moves."""
    return moves[0].move if moves and moves[0].probability is None else None


def best_line(
    moves_at: Callable[[Position], list[SolvedMove]], position: Position
) -> Iterator[SolvedMove]:
    """Best play by both, until the end, a chance position, or a position met before."""
    seen = {position}
    while (moves := moves_at(position)) and moves[0].probability is None:
        yield moves[0]
        if (position := moves[0].position) in seen:
            return
        seen.add(position)


def best_places(expansion: Expansion, entries: list[Entry]) -> list[int]:
    """Of a player's best moves, from the entries that the moves lead to."""
    worths = map(Entry.after_paying, entries, expansion.paid)
    best = min(liking := [_preference(worth, expansion.turn) for worth in worths])
    return [place for place, own in enumerate(liking) if own == best]


def _preference(entry: Entry, player: int) -> tuple[Payoff, int]:
    """Less is better. Hurry to a win and put off a loss: merely keeping the value could circle."""
    guaranteed = entry.lower if player == FIRST else negated(entry.upper)
    return negated(guaranteed), entry.distance if guaranteed > 0 else -entry.distance
