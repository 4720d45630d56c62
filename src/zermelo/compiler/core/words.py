"""Put many small integers side by side in one word, without handling each on its own.

A board that was unpacked, mirrored, negated, chosen among others or changed in one cell is still
mostly the word that it came from. So follow each integer back to its origin, and work on whole
words: move fields together, choose between words, and test all the fields of one at once.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import NamedTuple

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import I1, Scalar, Type
from zermelo.compiler.core.origins import Choice, Field, Linear, Merge, Replacement

_FEWEST_TOGETHER, _FEWEST_TO_REVERSE = 3, 6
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
        origin = cells[0].scalar.origin
        if origin is None or len(cells) < (2 if isinstance(origin, Choice) else _FEWEST_TOGETHER):
            return None
        if isinstance(origin, Field):
            return self._fields(origin.word, cells)
        if lowest := min(cell.offset for cell in cells):  # it may have been made to be compared
            low = self._together([cell._replace(offset=cell.offset - lowest) for cell in cells])
            return low and Word(self._c.b.shl(low.scalar, self._kind(lowest)), low.fits)
        word: Word | None = self._c.words.get(key := (self._kind, *cells))
        if word or not self._groups_left:
            return word
        contents = (
            self._kind,
            frozenset(Counter(cell._replace(offset=0) for cell in cells).items()),
        )
        self._groups_left -= 1
        with self._c.b.inside(origin.block):  # from there it can serve every later use
            if contents in self._c.words:
                word = self._rearranged(cells, *self._c.words[contents])
            if word is None and isinstance(origin, Replacement):
                word = self._replaced(origin, cells)
            elif word is None:
                word = self._chosen(origin, cells)
        self._remember(key, word)
        if word and contents not in self._c.words:
            self._remember(contents, (word, cells))
        return word

    def _remember(self, key: Hashable, made: object) -> None:
        self._c.words[key] = made
        self._c.on_rollback(lambda: self._c.words.pop(key, None))

    def _rearranged(self, cells: list[Cell], word: Word, old: list[Cell]) -> Word | None:
        """From a word that has the same cells in another order, if few moves will do."""
        offsets = {cell._replace(offset=0): cell.offset for cell in old}
        fields = [(offsets[cell._replace(offset=0)], cell.offset, cell.bits) for cell in cells]
        if len({new - before for before, new, _ in fields}) > len(cells) // _FEWEST_TOGETHER:
            return None
        return Word(self._moved(word.scalar, fields), word.fits)

    def _moved(self, source: Scalar, fields: list[tuple[int, int, int]]) -> Scalar:
        """Each field is (offset, new offset, bits). All that move by one distance go at once."""
        b, kind, total = self._c.b, self._kind, self._kind(0)
        moves: defaultdict[int, int] = defaultdict(int)
        for offset, new, bits in fields:
            moves[new - offset] |= (1 << bits) - 1 << offset
        if len(moves) >= _FEWEST_TO_REVERSE and (word := self._reversed(source, fields)):
            return word
        for distance, mask in moves.items():
            moved = b.lshr(b.and_(source, source.type(mask)), source.type(max(-distance, 0)))
            moved = b.shl(b.resize(moved, kind, signed=False), kind(max(distance, 0)))
            total = b.add(total, moved)
        return total

    def _reversed(self, source: Scalar, fields: list[tuple[int, int, int]]) -> Scalar | None:
        """A board that is turned round: swap the bytes, and then the fields in each."""
        b, kind, (low, high, bits) = self._c.b, self._kind, min(fields)
        is_reversal = bits and all(
            (offset + new, size, (offset - low) % bits) == (low + high, bits, 0)
            for offset, new, size in fields
        )
        fits = source.type.width == kind.width == 64 and high + bits <= 64
        if not (is_reversal and fits and bits in (1, 2, 4, 8)):
            return None
        word = b.intrinsic("llvm.bswap.i64", kind, b.lshr(source, kind(low)))
        for width, pattern in ((4, 0x0F), (2, 0x33), (1, 0x55)):
            if width >= bits:
                mask = kind(pattern * 0x0101010101010101)
                lows, highs = b.and_(word, mask), b.and_(b.lshr(word, kind(width)), mask)
                word = b.or_(b.shl(lows, kind(width)), highs)
        wanted = sum((1 << bits) - 1 << new for _, new, _ in fields)
        return b.and_(b.lshr(word, kind(64 - bits - high)), kind(wanted))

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
        b, kind, taken = self._c.b, self._kind, 0
        by_sign: dict[int, list[tuple[int, int, int]]] = {1: [], -1: []}
        limits = []
        for cell in cells:
            _, offset, bits = cell.scalar.origin
            if taken & (mask := (1 << bits) - 1 << offset):
                return None
            taken |= mask
            by_sign[cell.sign].append((offset, cell.offset, bits))
            limits.append((offset, bits, *cell.allowed))
        total = kind(sum(cell.bias << cell.offset for cell in cells))
        total = b.sub(
            b.add(total, self._moved(source, by_sign[1])), self._moved(source, by_sign[-1])
        )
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
