"""The symmetries of chess, and a number for each position of an ending.

A man's *sort* is its kind and colour, and for a pawn its rank too. It is written as the least man
of that sort. A *lineup* is the sorts of the three men besides the kings. Only a capture or a
pawn's move changes it, and never back, so each lineup is a tier, shared with its twin in the other
colours. Its positions with an en passant square are a tier of their own, just before.

A slot's digits are the turn, the pair of kings, the square of each piece or the file of each pawn,
and in a tier for en passant which man has just passed.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, product
from math import prod

from zermelo.games.chess._board import (
    BLACK,
    COLOUR,
    EVERY_MAN,
    FILES,
    KING,
    KNIGHT,
    PAWN,
    RANKS,
    WHITE,
    Men,
    Position,
    advance_of,
    colour_of,
    in_order,
    kind_of,
    man_of,
    passer,
    square_of,
)

PASSANT_RANKS = 3, 4


def _width(man: int) -> int:
    """How many men are of its sort."""
    return 64 if kind_of(man) > PAWN else 8 if man else 1


def _sort_of(man: int) -> int:
    return man & -_width(man)


def _pawns(colour: int) -> list[int]:
    return [man_of(PAWN, colour, 8 * rank) for rank in range(1, 7)]


def _pieces(colour: int) -> list[int]:
    return [man_of(kind, colour) for kind in range(KNIGHT, KING)]


def _has_pawns(men: Men) -> bool:
    return any(kind_of(man) == PAWN for man in men)


def _allows_passant(lineup: Men) -> bool:
    return any(
        man_of(PAWN, WHITE, 8 * rank) in lineup and man_of(PAWN, BLACK, 8 * rank) in lineup
        for rank in PASSANT_RANKS
    )


def _twin(lineup: Men) -> Men:
    return in_order(*(sort and _sort_of(sort ^ COLOUR ^ RANKS) for sort in lineup))


def _strength(lineup: Men, colour: int) -> tuple[int, list[int], list[int]]:
    own = [sort for sort in lineup if sort and colour_of(sort) == colour]
    advances = sorted(advance_of(sort) for sort in own if kind_of(sort) == PAWN)
    return len(own), [kind_of(sort) for sort in own], advances


def _age(lineup: Men) -> tuple[int, int, Men]:
    """A capture raises the first of these, and any other move of a pawn the second."""
    advances = (advance_of(sort) if kind_of(sort) == PAWN else 7 for sort in lineup)
    return lineup.count(0), sum(advances), lineup


def _flipped(p: Position, bits: int) -> Position:
    """Mirrored in FILES or RANKS, and with the sides exchanged if COLOUR is among the bits."""
    white, black = p.kings[0] ^ bits, p.kings[1] ^ bits
    return Position(
        p.turn ^ colour_of(bits),
        (black, white) if colour_of(bits) else (white, black),
        in_order(*(man and man ^ bits for man in p.men)),
        p.passant and p.passant ^ square_of(bits),
    )


def _transposed(p: Position) -> Position:
    white, black, a, b, c = (m & ~63 | m << 3 & RANKS | m >> 3 & FILES for m in p.kings + p.men)
    return Position(p.turn, (white, black), in_order(a, b, c), 0)


def images(p: Position) -> Iterator[Position]:
    """With pawns there are 4, and without them 16."""
    pawns = _has_pawns(p.men)
    for n in range(4 if pawns else 8):
        image = _flipped(p, (n & 1) * FILES ^ (n >> 1 & 1) * (COLOUR | RANKS) ^ (n >> 2) * RANKS)
        yield image
        if not pawns:
            yield _transposed(image)


def _king_pairs(pawns: bool) -> list[tuple[int, int]]:
    """The squares of the kings in a representative: 1,806 pairs with pawns, and 462 without."""
    pairs = []
    for white, black in product(range(64), repeat=2):
        rank, file, black_rank, black_file = white >> 3, white & 7, black >> 3, black & 7
        apart = abs(rank - black_rank) > 1 or abs(file - black_file) > 1
        if apart and file < 4 and (pawns or (rank, black_rank) <= (file, black_file)):
            pairs.append((white, black))
    return pairs


def lineups_from(men: Iterable[int]) -> list[Men]:
    """All that these men can come to, by captures and promotions, in either colours."""
    fates = []
    for man in men:
        as_pawn = _pawns(colour_of(man)) + _pieces(colour_of(man))
        fates.append([0, *(as_pawn if kind_of(man) == PAWN else [_sort_of(man)])])
    lineups = {in_order(*sorts) for sorts in product(*fates)}
    return sorted(lineups | {_twin(lineup) for lineup in lineups})


def placements(lineup: Men) -> Iterator[Position]:
    """Every way to set up a lineup, legal or not."""
    first, second, third = lineup
    passants = 48 if _allows_passant(lineup) else 1
    for a in range(first, first + _width(first)):
        for b in range(second, second + _width(second)):
            for c in range(third, third + _width(third)):
                if not a >= b >= c:  # none of these is legal, and there are many
                    continue
                for n in range(2 * 64 * 64 * passants):
                    kings = man_of(KING, WHITE, n >> 1 & 63), man_of(KING, BLACK, n >> 7 & 63)
                    yield Position(n & 1, kings, (a, b, c), n >> 13)


class Numbering:
    """It is the same for every ending, so a position has one tier and slot wherever it occurs."""

    def __init__(self) -> None:
        sorts = sorted([0, *_pawns(WHITE), *_pawns(BLACK), *_pieces(WHITE), *_pieces(BLACK)])
        places = {sort: place for place, sort in enumerate(sorts)}
        self._sorts = len(sorts)
        self._place = [places.get(_sort_of(man), 0) for man in EVERY_MAN]

        every = [(a, b, c) for c, b, a in combinations_with_replacement(sorts, 3)]
        chosen = [
            lineup for lineup in every if _strength(lineup, WHITE) >= _strength(lineup, BLACK)
        ]
        self._lineups = sorted(chosen, key=_age)
        self._number = [0] * len(sorts) ** 3
        self._exchange_from = [0] * len(sorts) ** 3  # the least turn at which colours are exchanged
        for number, lineup in enumerate(self._lineups):
            own, twin = self._index(lineup), self._index(_twin(lineup))
            self._number[own] = self._number[twin] = number
            self._exchange_from[own] = BLACK if own == twin else 2

        self._pairs = _king_pairs(pawns=False) + _king_pairs(pawns=True)
        self._first_with_pawns = 462
        self._pair = [0] * 2 * 64 * 64
        for number, (white, black) in enumerate(self._pairs):
            pawns = number >= self._first_with_pawns
            self._pair[pawns << 12 | white << 6 | black] = number - pawns * self._first_with_pawns

    def _index(self, men: Men) -> int:
        a, b, c = men
        return (self._place[a] * self._sorts + self._place[b]) * self._sorts + self._place[c]

    def _pair_count(self, men: Men) -> int:
        without = self._first_with_pawns
        return len(self._pairs) - without if _has_pawns(men) else without

    def canonical(self, p: Position) -> Position:
        """White is the stronger, or else is to move, and White's king is as near a1 as can be."""
        exchange = p.turn >= self._exchange_from[self._index(p.men)]
        bits = COLOUR | RANKS if exchange else 0
        king = (p.kings[BLACK] if exchange else p.kings[WHITE]) ^ bits
        pawns = _has_pawns(p.men)
        bits ^= (FILES if king & 4 else 0) | (RANKS if king & 32 and not pawns else 0)
        p = _flipped(p, bits)
        king = p.kings[WHITE]
        return p if pawns or king >> 3 & 7 < king & 7 else min(p, _transposed(p))

    def tier(self, p: Position) -> int:
        return 2 * self._number[self._index(p.men)] + (0 if p.passant else 1)

    def tables(self, lineups: Iterable[Men]) -> dict[int, int]:
        sizes = {}
        for lineup in lineups:
            if turns := self._exchange_from[self._index(lineup)]:
                tier = 2 * self._number[self._index(lineup)] + 1
                sizes[tier] = turns * self._pair_count(lineup) * prod(map(_width, lineup))
                if _allows_passant(lineup):
                    sizes[tier - 1] = 3 * sizes[tier]
        return dict(sorted(sizes.items()))

    def slot(self, p: Position) -> int:
        white, black = p.kings
        pair = self._pair[_has_pawns(p.men) << 12 | square_of(white) << 6 | square_of(black)]
        slot = p.turn * self._pair_count(p.men) + pair
        for man in p.men:
            slot = slot * _width(man) + (man & _width(man) - 1)
        return 3 * slot + p.men.index(passer(p)) if p.passant else slot

    def placement(self, tier: int, slot: int) -> Position:
        """What a slot's digits say, legal or not."""
        first, second, third = lineup = self._lineups[tier >> 1]
        slot, passed = (slot, 0) if tier & 1 else divmod(slot, 3)
        slot, c = divmod(slot, _width(third))
        slot, b = divmod(slot, _width(second))
        slot, a = divmod(slot, _width(first))
        turn, pair = divmod(slot, self._pair_count(lineup))
        white, black = self._pairs[pair + (self._first_with_pawns if _has_pawns(lineup) else 0)]
        kings = man_of(KING, WHITE, white), man_of(KING, BLACK, black)
        men = first + a, second + b, third + c
        # a1 would stand for no en passant square, and b1 is as surely not one.
        return Position(turn, kings, men, 0 if tier & 1 else square_of(men[passed]) ^ 8 or 1)
