"""The variants that change only what is paid."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from zermelo.model.hooks import DenseTables
from zermelo.model.numbers import as_weight, plus
from zermelo.model.types import Payoff, Position, negated
from zermelo.model.variants.base import Variant

_EXACT_IN_FLOATS = 1 << 49


class Misere(Variant):
    word = "misere"
    mixins = (*Variant.mixins, DenseTables)

    def payoffs(self, possible: list[Payoff]) -> Iterable[Payoff]:
        return map(negated, possible)

    def paid(self, p: Position, payoff: Any) -> Any:
        return opposite(payoff)

    def moves(self, p: Position, /) -> Iterator[Any]:
        for item in self.game.moves(p):
            yield (item[0], item[1], opposite(item[2])) if len(item) == 3 else item

    def outcomes(self, p: Position, /) -> Iterator[Any]:
        for item in self.chances(p):
            yield (item[0], item[1], item[2], opposite(item[3])) if len(item) == 4 else item

    def tables(self) -> Any:
        return self.game.tables()

    def slot(self, p: Position, /) -> Any:
        return self.game.slot(p)

    def position_at(self, tier: int, slot: int, /) -> Any:
        return self.game.position_at(tier, slot)

    def unmoves(self, p: Position, /) -> Any:
        return self.game.unmoves(p)

    def table_for(self, p: Position, /) -> Any:
        return self.game.table_for(p)


class Komi(Variant):
    word = "komi"
    is_fair = False

    def __init__(self, game: Any, amount: Payoff) -> None:
        super().__init__(game, amount)
        self.amount = amount

    def payoffs(self, possible: list[Payoff]) -> Iterable[Payoff]:
        return (self.paid(None, payoff) for payoff in possible)

    def paid(self, p: Position, payoff: Any) -> Any:
        """A komi of 0.1 cancels a payoff of 0.1, whether that is a float or a file's decimal."""
        amount: Any = self.amount
        if isinstance(payoff, float):
            return payoff - float(amount)
        if type(payoff) is int and -_EXACT_IN_FLOATS < payoff < _EXACT_IN_FLOATS:
            return payoff - amount
        written = Decimal(repr(amount)) if type(amount) is float else amount
        return plus(as_weight(payoff), negated(written))


def opposite(number: Any) -> Any:
    return negated(number) if isinstance(number, Decimal) else -number
