"""Another payoff for endless play.

The solvers know that endless play is paid nothing more. So the payoff is paid as a reward on the
first move, and is taken back at every end.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from zermelo.model.numbers import as_weight, plus
from zermelo.model.types import Payoff, Position, negated
from zermelo.model.variants.base import Staged

_UNDER_WAY = " (under way)"
_ROOMY = 1 << 40


class Begun(NamedTuple):
    position: Position
    under_way: bool


class Endless(Staged):
    word, record = "endless", Begun
    is_fair, has_rewards = False, True

    def __init__(self, game: Any, payoff: Payoff) -> None:
        super().__init__(game, payoff)
        self.amount = payoff
        self.is_round = not isinstance(payoff, float) or (
            abs(payoff) < _ROOMY and (1024 * payoff).is_integer()
        )

    def begun_at(self, inner: Position) -> Begun:
        return Begun(inner, False)

    def paid(self, p: Begun, payoff: Any) -> Any:
        if not p.under_way:
            return payoff
        if type(payoff) is int and self.is_round and -_ROOMY < payoff < _ROOMY:
            return payoff - self.amount
        return plus(as_weight(payoff), negated(self.amount))

    def moves(self, p: Begun, /) -> Iterator[Any]:
        for item in self.game.moves(p.position):
            yield item[0], Begun(item[1], True), self.reward(p, item[2] if len(item) == 3 else 0)

    def outcomes(self, p: Begun, /) -> Iterator[Any]:
        for item in self.chances(p.position):
            reward = self.reward(p, item[3] if len(item) == 4 else 0)
            yield item[0], Begun(item[1], True), item[2], reward

    def reward(self, p: Begun, own: Any) -> Any:
        return own if p.under_way else plus(own, self.amount)

    def limits(self) -> Any:
        limits = self.game.limits()
        return limits and (Begun(limits[0], False), Begun(limits[1], True))

    def show(self, p: Begun, /) -> Any:
        return self.game.show(p.position) + _UNDER_WAY * p.under_way

    def parse(self, text: str, /) -> Begun:
        inner = text.rstrip().removesuffix(_UNDER_WAY)
        under_way = inner != text.rstrip()
        return Begun(self.game.parse(inner if under_way else text), under_way)
