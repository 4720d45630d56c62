"""A user's rules, interpreted, with every answer checked.

This is the meaning of a game. Compiled rules hand any position that they are unsure of back here.
"""

import copy
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, Self

from zermelo.model import notation, promises
from zermelo.model.blame import brief, clipped
from zermelo.model.calls import ANSWERS_A_WATCH, Calls, Monitor
from zermelo.model.errors import VerificationError, ZermeloError
from zermelo.model.frozen.forms import Frozen, thaw
from zermelo.model.frozen.freezer import Freezer, can_change
from zermelo.model.game import Game
from zermelo.model.hooks import DenseTables, has_hooks, writes
from zermelo.model.methods import check_methods, defines
from zermelo.model.notation import plain_spaces
from zermelo.model.numbers import as_payoff, as_weight, plain_number
from zermelo.model.symmetries import Symmetries
from zermelo.model.thawing import freezer_of, thawing, without_thawing
from zermelo.model.types import CHANCE, Arc, Expansion, Move, Payoff, Position
from zermelo.model.variants.base import Variant, as_own

GAME_START: Any = object()  # stands for "no other start was given": None may be a position
_ROWS = (tuple, list)
Restriction = Callable[[Position, Expansion], Expansion]


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Rules(Calls):
    """A game, with what it declares. Where another job needs less of that, it takes a variant."""

    given: Game  # the user's own. `game` stands in for it, if its positions have to be frozen
    freezer: Freezer | None  # if they have
    trust: bool  # whether the symmetry and the hooks are taken as given
    symmetric: bool
    has_images: bool
    has_chance: bool
    tiered: bool
    dense: bool
    has_own_start: bool
    lock: threading.RLock  # one thread at a time: rules may keep scratch space on self
    kept: Restriction | None = None

    def __init__(
        self,
        game: Game,
        symmetry: bool = True,
        start: Position = GAME_START,
        hooks: bool = True,
        trust: bool = False,
    ) -> None:
        given = game = without_thawing(game)
        super().__init__(game, type(game).__name__)
        check_methods(game)
        has_own_start, first = start is GAME_START, None
        with suppress(*[] if has_own_start else [ZermeloError]):
            first = self.call("start")
        start = first if has_own_start else as_own(game, start)
        if can_change(start if first is None else first):
            game = thawing(given)
        if freezer := freezer_of(game):
            start = freezer.freeze(start)
        vars(self).update(game=game, given=given, freezer=freezer)
        symmetric = symmetry and self.defines("canonical")
        has_images = symmetric and has_hooks(game, Symmetries)
        if has_images and not writes(game, Symmetries, "images"):
            raise ZermeloError(f"{self.name} names Symmetries, but has no method images().")
        # The slots are those of representatives, so dense tables need `canonical` if there is one.
        is_reduced = symmetry or not self.defines("canonical")
        vars(self).update(
            trust=trust,
            symmetric=symmetric,
            has_images=has_images,
            has_chance=self.defines("outcomes"),
            tiered=self.defines("tier"),
            dense=hooks and is_reduced and has_hooks(game, DenseTables),
            has_own_start=has_own_start,
            lock=threading.RLock(),
            start=start,
        )
        self._check_hashable(self.start, "start()" if has_own_start else None)

    def rooted_at(self, start: Position) -> Self:
        """To solve from this position alone."""
        is_own = self.has_own_start and start is self.start
        return self._variant(start=start, has_roots=False, has_own_start=is_own)

    def unreduced(self) -> Self:
        """With no use of `canonical`."""
        dense = self.dense and not self.symmetric
        return self._variant(symmetric=False, has_images=False, dense=dense)

    def without_tiers(self) -> Self:
        return self._variant(tiered=False)

    def without_tables(self) -> Self:
        return self._variant(dense=False)

    def restricted(self, kept: Restriction) -> Self:
        """Its `expand` has only some of the moves. The compiler knows nothing of this."""
        return self._variant(kept=kept)

    def trusting(self) -> Self:
        return self._variant(trust=True)

    def unobserved(self) -> Self:
        return self._variant(monitor=Monitor(self.monitor.watch))

    def with_patience(self, seconds: float) -> Self:
        return self._variant(patience=seconds)

    def derived(self, game: Game, name: str, start: Position = GAME_START) -> "Rules":
        """For a game of our own that calls this one. Messages know it by `name`."""
        rules = Rules(game, self.symmetric, start)
        return rules._variant(name=name, lock=self.lock, tiered=rules.tiered and self.tiered)

    def _variant(self, **changes: Any) -> Self:
        rules = copy.copy(self)
        vars(rules).update(changes)
        return rules

    def defines(self, method: str) -> bool:
        return defines(self.given, method)

    def note_packing(self, is_packed: bool) -> None:
        """A position that is read back from a packed key may have 0 where the rules gave False."""
        if self.monitor.observer:
            self.monitor.observer.is_packed = is_packed

    def own(self, position: Position) -> Position:
        """The position as the rules have it: a plain tuple stands for the named one it equals."""
        if position is GAME_START:
            return self.start
        position = as_own(self.game, position)
        if self.freezer:
            position = self.freezer.freeze(position)
        parts = (self.start, *(self.start if isinstance(self.start, tuple) else ()))
        if type(position) is tuple and any(map(_is_named, parts)):
            with suppress(ValueError):
                named = notation.with_classes(position, [self.start])
                return named if named == position else position
        return position

    @property
    def takes_as_given(self) -> bool:
        """Whether `own` has nothing to do, but for naming the fields of a tuple."""
        return not (self.freezer or isinstance(self.game, Variant))

    def public(self, p: Position) -> Position:
        """The position as the user has it. If it can change, it is a copy for them to keep."""
        return thaw(p) if self.freezer else p

    @cached_property
    def has_roots(self) -> bool:
        """Whether `positions` gives any."""
        return any(True for _ in self.stream("positions"))

    @cached_property
    def table_sizes(self) -> dict[int, int]:
        """What `tables` gives, in the order of the tiers."""
        given = self.call_hooks(self.game.tables)  # type: ignore[attr-defined]
        items = list(given.items()) if isinstance(given, Mapping) else []
        if not items or not all(isinstance(n, Integral) and int(n) >= 0 for i in items for n in i):
            raise ZermeloError(
                f"{self.name}.tables() gave {brief(given)}. It must give a dict of each tier's "
                "number of slots, and no number may be negative."
            )
        return {int(tier): int(size) for tier, size in sorted(items)}

    def roots(self) -> Iterator[Position]:
        """The positions to solve from."""
        yield self.start
        for position in self.stream("positions") if self.has_roots else ():
            self._check_hashable(position, "positions()")
            yield position

    def turn(self, p: Position) -> int:
        turn = self.call("turn", p)
        if type(turn) is int and 0 <= turn <= 1:
            return turn
        turn = plain_number(turn)
        if not isinstance(turn, int) or turn not in (0, 1):
            raise self._fault("turn", p, f"gave {brief(turn)}. It must give 0 or 1.")
        return int(turn)

    def tier(self, p: Position) -> int:
        if not self.tiered:
            return 0
        tier = plain_number(self.call("tier", p))
        if not isinstance(tier, int) or not -(2**63) <= tier < 2**63:
            raise self._fault("tier", p, f"gave {brief(tier)}. It must give an int of 64 bits.")
        return int(tier)

    def expand(self, p: Position) -> Expansion:
        expansion = self._expansion(p)
        if observer := self.monitor.observer:
            observer.hear(p, expansion)
        return self.kept(p, expansion) if self.kept else expansion

    def _expansion(self, p: Position) -> Expansion:
        turn = self.turn(p)
        if (payoff := self._payoff("payoff", p)) is not None:
            return Expansion(turn, payoff, [])
        if self.has_chance and (expansion := self._outcomes(p)):
            return expansion
        moves, rewards = self._moves(p)
        if moves:
            return Expansion(turn, None, moves, (), rewards)
        if (payoff := self._payoff("stuck", p)) is None:
            if not defines(self.game, "moves"):
                raise ZermeloError(
                    f"{self.name}: position {self.describe(p)} has no outcome and no payoff. Make "
                    "payoff() give a number there, or add moves() if a player chooses there."
                )
            raise ZermeloError(
                f"{self.name}: position {self.describe(p)} has no move and no payoff. Make "
                "payoff() give a number there, or stuck(): return self.loss(p) if a player "
                "who cannot move loses."
            )
        return Expansion(turn, payoff, [])

    def moves(self, p: Position) -> list[tuple[Move, Position]]:
        return self._moves(p)[0]

    def _moves(self, p: Position) -> tuple[list[tuple[Move, Position]], tuple[Payoff | None, ...]]:
        moves, rewards = list[tuple[Move, Position]](), dict[int, Payoff]()
        for item in self.stream("moves", p):
            if not isinstance(item, _ROWS) or len(item) != 2 or hasattr(item, "_fields"):
                self._check_move(item, p)
                if len(item) == 3:
                    rewards[len(moves)] = self._reward("moves", item, p)
            self._check_hashable(item[1], "moves()", p)
            moves.append((item[0], item[1]))
            if not len(moves) % ANSWERS_A_WATCH:
                self._piling_up("moves", p, len(moves))
        return moves, tuple(map(rewards.get, range(len(moves)))) if rewards else ()

    def arc_to(self, p: Position) -> Arc:
        if not self.symmetric:
            return Arc(p, 1, self.tier(p))
        representative = self.call("canonical", p)
        if representative is None and p is not None:
            raise self._fault("canonical", p, "gave None. It must return a position.")
        self._check_hashable(representative, "canonical()", p)
        swapped = representative is not p and self.turn(representative) != self.turn(p)
        return Arc(representative, -1 if swapped else 1, self.tier(representative))

    def arcs(self, p: Position, expansion: Expansion) -> list[Arc]:
        """An arc for each move of the representative `p`."""
        arcs: list[Arc] = []
        for first in range(0, len(expansion.moves), ANSWERS_A_WATCH):
            if first:
                self.monitor.watch()
            arcs += [self.arc_to(q) for _, q in expansion.moves[first : first + ANSWERS_A_WATCH]]
        if self.symmetric:
            for (_, successor), arc in zip(expansion.moves, arcs):
                self.check_same_payoff(successor, arc)
        if self.tiered and arcs:
            tier = self.tier(p)
            for (move, successor), arc in zip(expansion.moves, arcs):
                if arc.tier < tier:
                    fall = promises.tier_falls(self, p, tier, move, successor, arc.tier)
                    raise promises.TierError(f"{fall[:-1]}, and canonical() must keep it.")
        return arcs

    def images(self, p: Position) -> list[Position]:
        """`p`, and each other position that `images` gives."""
        images = [p]
        for image in self.stream("images", p):
            self._check_hashable(image, "images()", p)
            images.append(image)
            if not len(images) % ANSWERS_A_WATCH:
                self._piling_up("images", p, len(images))
        return list(dict.fromkeys(images))

    def evaluate(self, p: Position) -> Payoff:
        if (estimate := self._payoff("evaluate", p)) is None:
            raise self._fault("evaluate", p, "gave None. It must give a finite number.")
        return estimate

    def limits(self) -> list[Position]:
        limits = self.call("limits")
        if limits is not None and not (isinstance(limits, _ROWS) and len(limits) == 2):
            raise ZermeloError(
                f"{self.name}.limits() gave {brief(limits)}. It must give two positions: "
                "the least and the greatest."
            )
        return list(limits or ())

    def show(self, p: Position) -> str:
        text = self.call("show", p)
        if not isinstance(text, str):
            raise self._fault("show", p, f"gave {brief(text)}. It must give a line of text.")
        return text

    def parse(self, text: str) -> Position:
        try:
            position = self.game.parse(text)
        except ValueError as error:
            if (plain := plain_spaces(text)) != text:
                return self.parse(plain)
            raise ZermeloError(f"Cannot read the position {brief(text)}: {error}") from error
        except Exception as error:
            raise self._raised(f"parse({brief(text)})", error) from error
        self._check_hashable(position, f"parse({brief(text)})")
        return position

    def check_same_payoff(self, p: Position, arc: Arc) -> None:
        """The one test of `canonical` that is cheap enough for every arc."""
        representative, sign, _ = arc
        if sign > 0 and representative == p:
            return
        own, theirs = self._payoff("payoff", p), self._payoff("payoff", representative)
        if not promises.keeps_payoff(own, theirs, sign):
            own, theirs = self.expand(p).payoff, self.expand(representative).payoff  # if stuck
            if change := promises.payoff_changes(self, p, own, representative, theirs, sign):
                raise VerificationError(change)

    def _outcomes(self, p: Position) -> Expansion | None:
        moves, weights, rewards = [], [], []
        for item in self.stream("outcomes", p):
            is_row = isinstance(item, _ROWS) and len(item) in (3, 4)
            if not is_row or type(item) is type(p) is not tuple:
                wanted = "It must give (move, next position, weight)."
                raise self._fault("outcomes", p, f"gave {brief(item)}. {wanted}")
            self._check_hashable(item[1], "outcomes()", p)
            try:
                weights.append(as_weight(item[2]))
            except ValueError:
                problem = f"gave the weight {brief(item[2])}. It must be a finite number."
                raise self._fault("outcomes", p, problem) from None
            rewards.append(self._reward("outcomes", item, p) if len(item) == 4 else None)
            moves.append((item[0], item[1]))
            if not len(moves) % ANSWERS_A_WATCH:
                self._piling_up("outcomes", p, len(moves))
        if not moves:
            return None
        if min(weights) < 0 or not any(weights):
            listed, total = clipped(", ".join(map(str, weights))), sum(map(float, weights))
            raise self._fault(
                "outcomes", p,
                f"gave the weights {listed}, whose sum is {total:g}. "
                "No weight may be negative, and one at least must be more than 0.",
            )  # fmt: skip
        if all(weights) and rewards.count(None) == len(rewards):
            return Expansion(CHANCE, None, moves, tuple(weights))
        possible = [place for place, weight in enumerate(weights) if weight]
        return Expansion(CHANCE, None, moves, tuple(weights), tuple(rewards)).only(possible)

    def _check_move(self, item: Any, p: Position) -> None:
        """A named tuple is welcome, unless it is a position that is given without its move."""
        is_row = isinstance(item, _ROWS) and len(item) in (2, 3)
        if is_row and isinstance(p, tuple) and len(item) == len(p):
            is_named_alike = type(item) is type(p) is not tuple
            is_field = len(p) == 3 and type(item[1]) is type(p[1]) is not tuple
            is_row = not (is_named_alike or is_field)
        if not is_row:
            wanted = "It must give (move, next position) pairs, with a reward after them if any."
            raise self._fault("moves", p, f"gave {brief(item)}. {wanted}")

    def _reward(self, method: str, item: Any, p: Position) -> Payoff:
        try:
            return as_weight(item[-1])
        except ValueError:
            before = "move, next position" + ", weight" * (method == "outcomes")
            problem = f"gave {brief(item)}. After ({before}) may come a reward: a finite number."
            raise self._fault(method, p, problem) from None

    def _payoff(self, method: str, p: Position) -> Payoff | None:
        given = self.call(method, p)
        try:
            return as_payoff(given)
        except ValueError:
            otherwise = ", or None while the game goes on" if method == "payoff" else ""
            raise self._fault(
                method, p, f"gave {brief(given)}. It must give a finite number{otherwise}."
            ) from None


def _is_named(part: Any) -> bool:
    return hasattr(part, "_fields") and not isinstance(part, Frozen)
