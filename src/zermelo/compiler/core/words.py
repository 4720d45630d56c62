"""Put many small integers side by side in one word, without handling each on its own.

A board that was unpacked, mirrored, negated, chosen among others or changed in one cell is still
mostly the word that it came from. So follow each integer back to its origin, and work on whole
words: move fields together, choose between words, and test all the fields of one at once.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import NamedTuple

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import I1, Scalar, Type
from zermelo.compiler.core.origins import Choice, Field, Linear, Merge, Replacement

_FEWEST_TOGETHER = 3
_MOST_GROUPS = 64  # followed back for one word, since choices among choices may be very many


class Cell(NamedTuple):
    """The code `sign * scalar + bias`, which should be less than `size` and not negative."""

    scalar: Scalar
    offset: int  # of its lowest bit
    size: int
    bias: int
    sign: int = 1

    @property
    def bits(self) -> int:
        return (self.size - 1).bit_length()

    @property
    def allowed(self) -> tuple[int, int]:
        """The bounds of the scalars that fit."""
        low = -self.bias if self.sign > 0 else self.bias - self.size + 1
        return low, low + self.size - 1


class Word(NamedTuple):
    scalar: Scalar  # of no use unless it fits
    fits: Scalar


def side_by_side(c: Context, kind: Type, cells: Sequence[Cell]) -> Word:
    return _Gatherer(c, kind).word(cells)


class _Gatherer:
    def __init__(self, c: Context, kind: Type) -> None:
        self._c, self._kind, self._groups_left = c, kind, _MOST_GROUPS

    def word(self, cells: Sequence[Cell]) -> Word:
        groups: defaultdict[Hashable, list[Cell]] = defaultdict(list)
        for cell in map(_plainest, cells):
            groups[getattr(cell.scalar.origin, "group", None)].append(cell)
        parts: list[Word] = []
        for group in groups.values():
            parts += [whole] if (whole := self._together(group)) else map(self._alone, group)
        b = self._c.b
        scalar = reduce(b.add, [part.scalar for part in parts], self._kind(0))
        return Word(scalar, reduce(b.and_, [part.fits for part in parts], I1(1)))

    def _together(self, cells: list[Cell]) -> Word | None:
        if len(cells) < _FEWEST_TOGETHER or (origin := cells[0].scalar.origin) is None:
            return None
        if isinstance(origin, Field):
            return self._fields(origin.word, cells)
        if lowest := min(cell.offset for cell in cells):  # it may have been made to be compared
            low = self._together([cell._replace(offset=cell.offset - lowest) for cell in cells])
            return low and Word(self._c.b.shl(low.scalar, self._kind(lowest)), low.fits)
        word: Word | None = self._c.words.get(key := (self._kind, *cells))
        if word or not self._groups_left:
            return word
        self._groups_left -= 1
        with self._c.b.inside(origin.block):  # from there it can serve every later use
            if isinstance(origin, Replacement):
                word = self._replaced(origin, cells)
            else:
                word = self._chosen(origin, cells)
        self._c.words[key] = word
        self._c.on_rollback(lambda: self._c.words.pop(key, None))
        return word

    def _alone(self, cell: Cell) -> Word:
        b = self._c.b
        return Word(b.shl(self._code(cell), self._kind(cell.offset)), self._fits(cell))

    def _code(self, cell: Cell) -> Scalar:
        b, bias = self._c.b, self._kind(cell.bias)
        scalar = b.resize(cell.scalar, self._kind)
        return b.add(scalar, bias) if cell.sign > 0 else b.sub(bias, scalar)

    def _fits(self, cell: Cell) -> Scalar:
        return self._c.b.within(cell.scalar, *cell.allowed)

    def _chosen(self, origin: Choice | Merge, cells: list[Cell]) -> Word:
        b, words = self._c.b, []
        sources = origin.sources if isinstance(origin, Merge) else [origin.block] * 2
        for way, source in enumerate(sources):
            with b.inside(source):
                words.append(self.word([_option(cell, way) for cell in cells]))
        if isinstance(origin, Merge):
            return Word(*(b.merge(options, sources) for options in zip(*words)))
        return Word(*(b.select(origin.condition, *options) for options in zip(*words)))

    def _fields(self, source: Scalar, cells: list[Cell]) -> Word | None:
        """Those that move by the same distance move at once."""
        b, kind, taken = self._c.b, self._kind, 0
        moves: defaultdict[tuple[int, int], int] = defaultdict(int)
        limits = []
        for cell in cells:
            _, offset, bits = cell.scalar.origin
            if taken & (mask := (1 << bits) - 1 << offset):
                return None
            taken |= mask
            moves[cell.offset - offset, cell.sign] |= mask
            limits.append((offset, bits, *cell.allowed))
        total = kind(sum(cell.bias << cell.offset for cell in cells))
        for (distance, sign), mask in moves.items():
            moved = b.lshr(b.and_(source, source.type(mask)), source.type(max(-distance, 0)))
            moved = b.shl(b.resize(moved, kind, signed=False), kind(max(distance, 0)))
            total = b.add(total, moved) if sign > 0 else b.sub(total, moved)
        return Word(total, self._all_within(source, limits))

    def _replaced(self, origin: Replacement, cells: list[Cell]) -> Word | None:
        """A whole row of like cells, one of which is new."""
        b, kind, first = self._c.b, self._kind, cells[0]
        olds = [cell._replace(scalar=cell.scalar.origin.old) for cell in cells]
        places = [cell.scalar.origin.place for cell in cells]
        like = [(first.offset - place * first.bits, *first[2:]) for place in range(origin.length)]
        if places != list(range(origin.length)) or [cell[1:] for cell in cells] != like:
            return None
        # The old ones need not fit, but they must keep to their own bits.
        before = self.word([old._replace(size=1 << first.bits) for old in olds])
        if before.fits.known != 1:
            return None
        new, step = first._replace(scalar=origin.new), kind(first.bits)
        shift = b.sub(kind(first.offset), b.mul(b.resize(origin.at, kind), step))
        rest = b.and_(before.scalar, b.not_(b.shl(kind((1 << first.bits) - 1), shift)))
        after = b.or_(rest, b.shl(self._code(new), shift))
        limits = [(cell.offset, first.bits, 0, first.size - 1) for cell in cells]
        return Word(after, b.and_(self._fits(new), self._all_within(after, limits)))

    def _all_within(self, word: Scalar, limits: list[tuple[int, int, int, int]]) -> Scalar:
        """Whether each field (offset, bits, low, high) is within its bounds."""
        b, kind = self._c.b, word.type
        masks = tops = lows = highs = 0
        for offset, bits, low, high in limits:
            full = (1 << bits) - 1
            if low > full or high < 0:
                return I1(0)
            masks, tops = masks | full << offset, tops | 1 << offset + bits - 1
            lows, highs = lows | max(low, 0) << offset, highs | min(high, full) << offset
        if not lows and highs == masks:
            return I1(1)

        def none_less(x: Scalar, y: Scalar) -> Scalar:
            """The lowest field of x that is less than y's borrows out of its top bit."""
            borrows = b.or_(b.and_(b.not_(x), y), b.and_(b.not_(b.xor(x, y)), b.sub(x, y)))
            return b.icmp_signed("==", b.and_(borrows, kind(tops)), kind(0))

        fields = b.and_(word, kind(masks))
        above = none_less(fields, kind(lows)) if lows else I1(1)
        return b.and_(above, none_less(kind(highs), fields) if highs != masks else I1(1))


def _plainest(cell: Cell) -> Cell:
    while isinstance(origin := cell.scalar.origin, Linear):
        bias, sign = cell.bias + cell.sign * origin.bias, cell.sign * origin.sign
        cell = Cell(origin.scalar, cell.offset, cell.size, bias, sign)
    return cell


def _option(cell: Cell, way: int) -> Cell:
    return Cell(cell.scalar.origin.options[way], *cell[1:])
