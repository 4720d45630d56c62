"""The rules of chess for any number of men, with castling, for `search`. No 50-move rule.

A position is 64 cells of four bits, which is all that a key can hold. So the turn, the rights to
castle and en passant are kinds of cell.
"""

from collections.abc import Iterator

import zermelo
from zermelo.games.chess import _notation as notation
from zermelo.games.chess._board import (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    colour_of,
    kind_of,
    square_of,
)

Cells = tuple[int, ...]

BLACKS = 6  # is added to a white man's cell
UNMOVED_ROOK, PASSED, KING_TO_MOVE = 13, 14, 15  # the last is Black's. A pawn has just PASSED
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
CORNERS = {"K": 7, "Q": 0, "k": 63, "q": 56}
KINDS = (0, *range(1, 7), *range(1, 7), ROOK, 0, KING)
WORTH = 0, 100, 300, 300, 500, 900, 0

_STRAIGHT, _SLANTED = [(0, 1), (1, 0), (0, -1), (-1, 0)], [(1, 1), (1, -1), (-1, -1), (-1, 1)]
_JUMPS = [(a * x, b * (3 - x)) for x in (1, 2) for a in (1, -1) for b in (1, -1)]


def _rays(square: int, steps: list[tuple[int, int]], most: int) -> list[list[int]]:
    rank, file = divmod(square, 8)
    lines = ([(file + n * x, rank + n * y) for n in range(1, most + 1)] for x, y in steps)
    return [ray for line in lines if (ray := [8 * y + x for x, y in line if 0 <= x < 8 > y >= 0])]


_STEPS = [([], 0), ([], 0), (_JUMPS, 1), (_SLANTED, 7), (_STRAIGHT, 7)]
_STEPS += [(_STRAIGHT + _SLANTED, most) for most in (7, 1)]
RAYS = [[_rays(square, *steps) for square in range(64)] for steps in _STEPS]  # by kind
CAPTURES = [
    [[at for (at,) in _rays(square, [(-1, y), (1, y)], 1)] for square in range(64)] for y in (1, -1)
]


def _owner(cell: int, square: int) -> int:
    """-1 for a square that is empty."""
    if cell == UNMOVED_ROOK:
        return int(square > 7)
    return int(cell > BLACKS) if KINDS[cell] else -1


def _is_attacked(cells: Cells | list[int], square: int, by: int) -> bool:
    for kind in (KNIGHT, BISHOP, ROOK):
        for ray in RAYS[kind][square]:
            for at in ray:
                if found := KINDS[cells[at]]:
                    is_royal = found == QUEEN or (found == KING and at == ray[0])
                    if (found == kind or (is_royal and kind != KNIGHT)) and _owner(
                        cells[at], at
                    ) == by:
                        return True
                    break
    return any(cells[at] == PAWN + BLACKS * by for at in CAPTURES[1 - by][square])


def _king(cells: Cells | list[int], colour: int) -> int:
    return next(
        at for at in range(64) if KINDS[cells[at]] == KING and (cells[at] > BLACKS) == colour
    )


def _letters(cells: Cells) -> str:
    letters = (notation.LETTERS[KINDS[cell]] for cell in cells)
    return "".join(c.lower() if _owner(cells[at], at) > 0 else c for at, c in enumerate(letters))


class WholeChess(zermelo.Presentation, zermelo.Commentary, zermelo.Game):
    """Chess with any number of men, for a search. Positions are in FEN, and moves in UCI."""

    version = 1

    def __init__(self, fen: str = START) -> None:
        self.fen = fen
        self.start()

    def start(self) -> Cells:
        return self.parse(self.fen)

    def turn(self, p: Cells) -> int:
        return int(KING_TO_MOVE in p)

    def limits(self) -> tuple[Cells, Cells]:
        return (0,) * 64, (KING_TO_MOVE,) * 64

    def stuck(self, p: Cells) -> int:
        return self.loss(p) if self._is_in_check(p) else 0

    def evaluate(self, p: Cells) -> float:
        lead = sum(WORTH[KINDS[p[at]]] * (1 - 2 * _owner(p[at], at)) for at in range(64))
        return lead / (abs(lead) + 1000)

    def moves(self, p: Cells) -> Iterator[tuple[str, Cells]]:
        colour = self.turn(p)
        king, base = _king(p, colour), [0 if cell == PASSED else cell for cell in p]
        base[_king(p, BLACK)] = KING + BLACKS if colour else KING_TO_MOVE
        for source, target, kind in list(self._tries(p, colour)):
            after = self._played(p, base, source, target, kind, colour)
            if not _is_attacked(after, target if source == king else king, 1 - colour):
                promotion = notation.LETTERS[kind].lower() * (kind != KINDS[p[source]])
                yield notation.SQUARES[source] + notation.SQUARES[target] + promotion, tuple(after)

    def _tries(self, p: Cells, colour: int) -> Iterator[tuple[int, int, int]]:
        """Each move that may leave the king in check, with the kind of man that arrives."""
        for source in range(64):
            if _owner(p[source], source) != colour:
                continue
            kind = KINDS[p[source]]
            for ray in RAYS[kind][source]:
                for target in ray:
                    if _owner(p[target], target) != colour:
                        yield source, target, kind
                    if KINDS[p[target]]:
                        break
            if kind == PAWN:
                for target in self._pawn_targets(p, source, colour):
                    for arrival in range(PAWN, KING):
                        if (arrival == PAWN) == (7 < target < 56):
                            yield source, target, arrival
            elif kind == KING and source == 4 + 56 * colour:
                for step, corner in ((1, source + 3), (-1, source - 4)):
                    if p[corner] == UNMOVED_ROOK and not (
                        any(p[at] for at in range(source + step, corner, step))
                        or any(_is_attacked(p, at, 1 - colour) for at in (source, source + step))
                    ):
                        yield source, source + 2 * step, KING

    def _pawn_targets(self, p: Cells, source: int, colour: int) -> list[int]:
        step = -8 if colour else 8
        targets = [
            at
            for at in CAPTURES[colour][source]
            if p[at] == PASSED or _owner(p[at], at) == 1 - colour
        ]
        if not KINDS[p[source + step]]:
            targets.append(source + step)
            if source // 8 == 1 + 5 * colour and not KINDS[p[source + 2 * step]]:
                targets.append(source + 2 * step)
        return targets

    def _played(
        self, p: Cells, base: list[int], source: int, target: int, kind: int, colour: int
    ) -> list[int]:
        after = base[:]
        after[source], after[target] = 0, kind + BLACKS * colour
        if kind == KING:
            for corner in (56 * colour, 56 * colour + 7):
                if after[corner] == UNMOVED_ROOK:
                    after[corner] = ROOK + BLACKS * colour
            if abs(target - source) == 2:
                after[source + 3 if target > source else source - 4] = 0
                after[(source + target) // 2] = ROOK + BLACKS * colour
        elif kind == PAWN and p[target] == PASSED:
            after[target + (8 if colour else -8)] = 0
        elif kind == PAWN and abs(target - source) == 16:
            passed = (source + target) // 2
            if any(p[at] == PAWN + BLACKS * (1 - colour) for at in CAPTURES[colour][passed]):
                after[passed] = PASSED
        return after

    def _is_in_check(self, p: Cells) -> bool:
        return _is_attacked(p, _king(p, self.turn(p)), 1 - self.turn(p))

    # For people.

    def show(self, p: Cells) -> str:
        rights = "".join(letter for letter, at in CORNERS.items() if p[at] == UNMOVED_ROOK)
        passant = p.index(PASSED) if PASSED in p else 0
        return notation.write_fen(_letters(p), self.turn(p), passant, rights)

    def parse(self, text: str) -> Cells:
        """A FEN. The word "moves" may follow it, and then moves in UCI or SAN."""
        fen, line = notation.fen_and_moves(text)
        men, turn, rights, passant = notation.read_fields(fen)
        cells = [0] * 64
        for man in men:
            cells[square_of(man)] = kind_of(man) + BLACKS * colour_of(man)
        if _is_attacked(cells, _king(cells, 1 - turn), turn):
            sides = notation.SIDES[1 - turn], notation.SIDES[turn]
            raise ValueError(f"{sides[0]} is in check, but it is {sides[1]}'s move")
        for letter in set(rights) - {"-"}:
            colour, corner = int(letter.islower()), CORNERS.get(letter, 4)
            if (cells[4 + 56 * colour], cells[corner]) != (
                KING + BLACKS * colour,
                ROOK + BLACKS * colour,
            ):
                raise ValueError(f"no king and rook stand where they could castle by {letter!r}")
            cells[corner] = UNMOVED_ROOK
        if passant != "-":
            at, step = notation.SQUARES.index(passant), 8 if turn else -8
            pawn = PAWN + BLACKS * (1 - turn)
            if at // 8 != 5 - 3 * turn or (cells[at - step], cells[at], cells[at + step]) != (
                0,
                0,
                pawn,
            ):
                raise ValueError(
                    f"no pawn can just have passed {passant}, so write - for en passant"
                )
            cells[at] = PASSED * any(
                cells[one] == PAWN + BLACKS * turn for one in CAPTURES[1 - turn][at]
            )
        if turn == BLACK:
            cells[_king(cells, BLACK)] = KING_TO_MOVE
        return notation.after_moves(self, tuple(cells), line, _letters)

    def draw(self, p: Cells) -> str:
        return notation.diagram(_letters(p))

    def sides(self) -> tuple[str, str]:
        return "White", "Black"

    def picture(self, p: Cells) -> zermelo.Picture:
        return zermelo.Picture(notation.figures(_letters(p)), style="chequered")

    def spell(self, p: Cells, move: str) -> str:
        """In standard algebraic notation."""
        legal = dict(self.moves(p))
        sign = "+" if any(self.moves(legal[move])) else "#"
        return notation.san(_letters(p), move, legal) + sign * self._is_in_check(legal[move])
