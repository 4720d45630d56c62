"""Calls to a user's rules, interpreted, with every answer checked.

This is the meaning of a game. Compiled rules hand any position that they are unsure of back here.
"""

import copy
import math
import numbers
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self

from zermelo.model import notation
from zermelo.model.blame import explain
from zermelo.model.errors import VerificationError, ZermeloError
from zermelo.model.game import Game
from zermelo.model.hooks import DenseTables, has_hooks
from zermelo.model.methods import check_methods, defines
from zermelo.model.types import CHANCE, Move, Payoff, Position, negated

GAME_START: Any = object()  # stands for "no other start was given": None may be a position


class Expansion(NamedTuple):
    """All that the rules say of one position. An end has a payoff and no moves.

    Where chance moves, `turn` is CHANCE and `moves` are the outcomes that can happen.
    """

    turn: int
    payoff: Payoff | None
    moves: list[tuple[Move, Position]]
    weights: tuple[Payoff, ...] = ()


class Arc(NamedTuple):
    """Where a move leads, as the solver sees it. `sign` is -1 if the sides were swapped."""

    representative: Position
    sign: int
    tier: int


class Rules:
    def __init__(
        self, game: Game, symmetry: bool = True, start: Position = GAME_START, hooks: bool = True
    ) -> None:
        self.game = game
        self.name = type(game).__name__
        check_methods(game)
        self.symmetric = symmetry and self.defines("canonical")
        self.has_chance = self.defines("outcomes")
        self.tiered = self.defines("tier")
        # The slots are those of representatives, so dense tables need `canonical` if there is one.
        is_reduced = symmetry or not self.defines("canonical")
        self.dense = hooks and is_reduced and has_hooks(game, DenseTables)
        self.lock = threading.RLock()  # one thread at a time: rules may keep scratch space on self
        self._watch: Callable[[], None] | None = None
        self.start = self._call("start") if start is GAME_START else start
        self._check_hashable(self.start, "start()" if start is GAME_START else None)

    def defines(self, method: str) -> bool:
        return defines(self.game, method)

    @contextmanager
    def watched(self, watch: Callable[[], None]) -> Iterator[None]:
        """Call `watch` now and then while one position's moves pile up: they may never end."""
        self._watch = watch
        try:
            yield
        finally:
            self._watch = None

    def rooted_at(self, start: Position) -> Self:
        """The same rules, to solve from this position alone."""
        rules = copy.copy(self)
        rules.start, rules.has_roots = start, False
        return rules

    @cached_property
    def has_roots(self) -> bool:
        """Whether `positions` gives any."""
        return any(True for _ in self._stream("positions"))

    def call_hooks(self, function: Callable[..., Any], *position: Position) -> Any:
        """Call something that runs the game's dense hooks."""
        try:
            return function(*position)
        except Exception as error:
            at = f" at {brief(position[0])}" if position else ""
            raise self._raised(f"DenseTables{at}", error) from error

    def roots(self) -> Iterator[Position]:
        """The positions to solve from."""
        yield self.start
        for position in self._stream("positions") if self.has_roots else ():
            self._check_hashable(position, "positions()")
            yield position

    def turn(self, p: Position) -> int:
        turn = self._call("turn", p)
        if type(turn) is not int:
            turn = plain_number(turn)
        if not isinstance(turn, int) or turn not in (0, 1):
            raise self._fault("turn", p, f"gave {brief(turn)}. It must give 0 or 1.")
        return int(turn)

    def tier(self, p: Position) -> int:
        if not self.tiered:
            return 0
        tier = plain_number(self._call("tier", p))
        if not isinstance(tier, int) or not -(2**63) <= tier < 2**63:
            raise self._fault("tier", p, f"gave {brief(tier)}. It must give an int of 64 bits.")
        return int(tier)

    def expand(self, p: Position) -> Expansion:
        turn = self.turn(p)
        if (payoff := self._payoff("payoff", p)) is not None:
            return Expansion(turn, payoff, [])
        if self.has_chance and (expansion := self._outcomes(p)):
            return expansion
        if moves := self._moves(p):
            return Expansion(turn, None, moves)
        if (payoff := self._payoff("stuck", p)) is None:
            raise ZermeloError(
                f"{self.name}: position {self.describe(p)} has no move and no payoff. Make "
                "payoff() give a number there, or stuck(): return self.loss(p) if a player "
                "who cannot move loses."
            )
        return Expansion(turn, payoff, [])

    def arc_to(self, p: Position) -> Arc:
        if not self.symmetric:
            return Arc(p, 1, self.tier(p))
        representative = self._call("canonical", p)
        if representative is None and p is not None:
            raise self._fault("canonical", p, "gave None. It must return a position.")
        self._check_hashable(representative, "canonical()", p)
        swapped = representative is not p and self.turn(representative) != self.turn(p)
        return Arc(representative, -1 if swapped else 1, self.tier(representative))

    def arcs(self, p: Position, expansion: Expansion) -> list[Arc]:
        """An arc for each move of the representative `p`."""
        arcs = [self.arc_to(successor) for _, successor in expansion.moves]
        if self.symmetric:
            for (_, successor), arc in zip(expansion.moves, arcs):
                self._check_same_payoff(successor, arc)
        if self.tiered and arcs:
            tier = self.tier(p)
            for (move, successor), arc in zip(expansion.moves, arcs):
                if arc.tier < tier:
                    raise VerificationError(
                        f"{self.name}.{self._place('tier()', p)} is {tier}, but the move {move} "
                        f"leads to {self.describe(successor)}, in tier {arc.tier}. No move may "
                        "lower the tier, and canonical() must keep it."
                    )
        return arcs

    def evaluate(self, p: Position) -> Payoff:
        if (estimate := self._payoff("evaluate", p)) is None:
            raise self._fault("evaluate", p, "gave None. It must give a finite number.")
        return estimate

    def limits(self) -> list[Position]:
        limits = self._call("limits")
        if limits is not None and not (isinstance(limits, tuple | list) and len(limits) == 2):
            raise ZermeloError(
                f"{self.name}.limits() gave {brief(limits)}. It must give two positions: "
                "the least and the greatest."
            )
        return list(limits or ())

    def show(self, p: Position) -> str:
        text = self._call("show", p)
        if not isinstance(text, str):
            raise self._fault("show", p, f"gave {brief(text)}. It must give a line of text.")
        return text

    def parse(self, text: str) -> Position:
        try:
            position = self.game.parse(text)
        except ValueError as error:
            raise ZermeloError(f"Cannot read the position {brief(text)}: {error}") from error
        except Exception as error:
            raise self._raised(f"parse({brief(text)})", error) from error
        self._check_hashable(position, f"parse({brief(text)})")
        return position

    def describe(self, p: Position) -> str:
        """The position for a message, even if it is malformed or `show` is at fault."""
        try:
            text = self.game.show(p)
        except Exception:
            text = None
        return _clip(text if isinstance(text, str) else notation.show(p))

    def _check_same_payoff(self, p: Position, arc: Arc) -> None:
        """The one test of `canonical` that is cheap enough for every arc."""
        if arc.sign > 0 and arc.representative == p:
            return

        def differ(own: Payoff | None, theirs: Payoff | None) -> bool:
            return own != (negated(theirs) if theirs and arc.sign < 0 else theirs)

        pair = p, arc.representative
        if differ(*(self._payoff("payoff", q) for q in pair)):
            own, theirs = (self.expand(q).payoff for q in pair)  # one may be stuck
            if differ(own, theirs):
                swapped = " and the sides swapped" * (arc.sign < 0)
                raise VerificationError(
                    f"{self.name}.{self._place('canonical()', p)}, with the payoff {own}, gives "
                    f"{self.describe(pair[1])}, with the payoff {theirs}{swapped}. It may merge "
                    "only positions that are the same game."
                )

    def _moves(self, p: Position) -> list[tuple[Move, Position]]:
        moves = []
        for pair in self._stream("moves", p):
            if not isinstance(pair, tuple | list) or len(pair) != 2 or hasattr(pair, "_fields"):
                pair = self._as_pair(pair, p)
            self._check_hashable(pair[1], "moves()", p)
            moves.append((pair[0], pair[1]))
            if not len(moves) % 4096 and self._watch:
                self._watch()
        return moves

    def _outcomes(self, p: Position) -> Expansion | None:
        moves, weights = [], []
        for item in self._stream("outcomes", p):
            if (
                not isinstance(item, tuple | list)
                or len(item) != 3
                or type(item) is type(p) is not tuple
            ):
                wanted = "It must give (move, next position, weight)."
                raise self._fault("outcomes", p, f"gave {brief(item)}. {wanted}")
            self._check_hashable(item[1], "outcomes()", p)
            try:
                weights.append(as_weight(item[2]))
            except ValueError:
                problem = f"gave the weight {brief(item[2])}. It must be a finite number."
                raise self._fault("outcomes", p, problem) from None
            moves.append((item[0], item[1]))
            if not len(moves) % 4096 and self._watch:
                self._watch()
        if not moves:
            return None
        if min(weights) < 0 or not any(weights):
            total = sum(float(weight) for weight in weights)
            raise self._fault(
                "outcomes", p,
                f"gave the weights {_clip(', '.join(map(str, weights)))}, whose sum is {total:g}. "
                "No weight may be negative, and one at least must be more than 0.",
            )  # fmt: skip
        return Expansion(CHANCE, None, list(compress(moves, weights)), tuple(filter(None, weights)))

    def _as_pair(self, item: Any, p: Position) -> tuple[Move, Position]:
        # A named pair is welcome, unless it is a position of two fields given without its move.
        if isinstance(item, tuple) and len(item) == 2 and type(item) is not type(p):
            return item
        raise self._fault(
            "moves", p, f"gave {brief(item)}. It must give (move, next position) pairs."
        )

    def _payoff(self, method: str, p: Position) -> Payoff | None:
        given = self._call(method, p)
        try:
            return as_payoff(given)
        except ValueError:
            otherwise = ", or None while the game goes on" if method == "payoff" else ""
            raise self._fault(
                method, p, f"gave {brief(given)}. It must give a finite number{otherwise}."
            ) from None

    def _call(self, method: str, *position: Position) -> Any:
        try:
            return getattr(self.game, method)(*position)
        except Exception as error:
            fault = self._raised(self._place(f"{method}()", *position), error)
            if position and type(fault) is ZermeloError and _is_unlike(position[0], self.start):
                hint = (
                    "That position is unlike the start. Does moves() give (move, position) pairs?"
                )
                fault = ZermeloError(f"{fault}\n{hint}")
            raise fault from error

    def _stream(self, method: str, *position: Position) -> Iterator[Any]:
        items = self._call(method, *position)
        if items is None and method == "outcomes":  # "nothing", from a function with no yield
            return
        # A dict of moves would be read by its keys, and a move such as (0, 1) taken for a pair.
        if not isinstance(items, Iterable) or (position and isinstance(items, Mapping)):
            raise ZermeloError(
                f"{self.name}.{self._place(f'{method}()', *position)} gave {brief(items)}. "
                "It must yield its answers, or return a list of them."
            )
        try:
            yield from items
        except Exception as error:
            raise self._raised(self._place(f"{method}()", *position), error) from error

    def _raised(self, place: str, error: Exception) -> BaseException:
        """The error for an exception in the rules: the user's own lines, and none of ours."""
        if isinstance(error, ZermeloError | MemoryError):
            return type(error)(*error.args)
        return ZermeloError(f"{self.name}.{place} raised {explain(error)}")

    def _place(self, call: str, *position: Position) -> str:
        return f"{call} at position {self.describe(position[0])}" if position else call

    def _fault(self, method: str, p: Position, problem: str) -> ZermeloError:
        return ZermeloError(f"{self.name}.{self._place(f'{method}()', p)} {problem}")

    def _check_hashable(self, given: Position, call: str | None, *position: Position) -> None:
        try:
            hash(given)
        except TypeError as error:
            giver = f"{self.name}.{self._place(call, *position)}" if call else "You"
            raise ZermeloError(
                f"{giver} gave the position {brief(given)}, "
                f"which cannot be hashed ({error}). Use a tuple for a list, a frozenset for a "
                "set, and frozen=True on a dataclass."
            ) from None


def as_payoff(given: Any) -> Payoff | None:
    """What `payoff` gave, as a plain number or None. Raises ValueError if it is neither."""
    if given is None or type(given) is int:
        return given
    payoff = plain_number(given)
    if isinstance(payoff, int | Fraction) and not isinstance(payoff, bool):
        return payoff
    if isinstance(payoff, float) and math.isfinite(payoff):
        return payoff
    if isinstance(payoff, Decimal) and payoff.is_finite():
        return payoff
    raise ValueError(given)


def as_weight(given: Any) -> Payoff:
    if (weight := as_payoff(given)) is None:
        raise ValueError(given)
    return weight


def _is_unlike(position: Position, start: Position) -> bool:
    return isinstance(start, tuple) and not isinstance(position, tuple)


def plain_number(value: Any) -> Any:
    """NumPy's scalars and other kinds of integer as Python's own."""
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        return value.item()
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    return value


def brief(value: Any) -> str:
    return _clip(notation.show(value) if isinstance(value, int) else repr(value))


def _clip(text: str) -> str:
    return text if len(text) <= 300 else text[:297] + "..."
