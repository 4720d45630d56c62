"""Chess as people write it: the names of endings, FEN, UCI, SAN and diagrams."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from zermelo.games.chess._board import (
    BLACK,
    KING,
    PAWN,
    WHITE,
    Board,
    Position,
    advance_of,
    colour_of,
    in_order,
    kind_of,
    man_at,
    man_of,
    square_of,
)

P = TypeVar("P")

MOST_MEN = 5
LETTERS = ".PNBRQK"
FIGURES = str.maketrans("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟")
SIDES = "White", "Black"
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]
EXAMPLE = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"

_TAG = re.compile(r'\[\s*FEN\s*["“”]([^"“”]*)["“”]\s*\]', re.IGNORECASE)
# Each of EPD's operations is an opcode, any operands and a semicolon. Strings may hold anything.
_EPD = re.compile(r'(\s*(?:\S+\s+){4}(?:\d+\s+){,2})(?:(?!moves)[A-Za-z](?:"[^"]*"|[^";])*;\s*)+')


def read_material(text: str) -> str:
    """An ending's usual name, from any way to write it."""
    sides = re.fullmatch(r"(K[QRBNP]*)(?:VS?\.?|-)?(K[QRBNP]*)", "".join(str(text).upper().split()))
    if not sides:
        raise ValueError(
            f"material must be each side's king and then its other men, from Q, R, B, N and P, "
            f"as in KQvKR, not {text!r:.60}"
        )
    if (men := len(sides[1] + sides[2])) > MOST_MEN:
        raise ValueError(
            f"material may have at most {MOST_MEN} men, as in KRBvKR, not {men}: each ending of "
            f"6 men has thousands of millions of positions"
        )
    return _ending(sides[1], sides[2])


def material_of(p: Position) -> str:
    men = [man for man in p.kings + p.men if man]
    sides = ("".join(LETTERS[kind_of(m)] for m in men if colour_of(m) == c) for c in (WHITE, BLACK))
    return _ending(*sides)


def _ending(*sides: str) -> str:
    """The side with more men comes first, or else the side with the stronger."""
    kinds = [sorted(map(LETTERS.index, side), reverse=True) for side in sides]
    kinds.sort(key=lambda side: (len(side), side), reverse=True)
    return "v".join("".join(LETTERS[kind] for kind in side) for side in kinds)


def position_of(men: Iterable[int], turn: int) -> Position:
    black, white, a, b, c, *_ = [*sorted(men, reverse=True), 0, 0, 0]
    return Position(turn, (white, black), in_order(a, b, c), 0)


def cells_of(p: Position) -> str:
    """A letter or a dot for each square, from a1."""
    men = [man_at(p, square) for square in range(64)]
    return "".join(
        LETTERS[kind_of(m)].lower() if colour_of(m) else LETTERS[kind_of(m)] for m in men
    )


def _ranks(cells: str) -> list[str]:
    return [cells[first : first + 8] for first in range(56, -8, -8)]


def write_fen(cells: str, turn: int, passant: int, castling: str = "") -> str:
    board = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(_ranks(cells)))
    return f"{board} {'wb'[turn]} {castling or '-'} {SQUARES[passant] if passant else '-'} 0 1"


def diagram(cells: str) -> str:
    lines = [f"{8 - n}  {' '.join(rank)}" for n, rank in enumerate(_ranks(cells))]
    return "\n".join([*lines, "   a b c d e f g h"])


def figures(cells: str) -> list[str]:
    return [rank.translate(FIGURES) for rank in _ranks(cells)]


def fen_and_moves(text: str) -> tuple[str, list[str]]:
    """From a FEN as it is found: bare, in PGN's tag, as a line of EPD, or in a web address."""
    text = _TAG.sub(r"\1 ", text).replace("_", " ")
    if epd := _EPD.match(text):
        text = epd[1] + text[epd.end() :]
    fen, _, line = text.partition("moves")
    return fen, line.split()


def read_fields(text: str) -> tuple[list[int], int, str, str]:
    """A FEN's men, its turn, and its fields for castling and en passant."""
    fields = text.split()
    if len(fields) > 4 and fields[4][0].isalpha() and len(fields[4]) > 1:
        raise ValueError(
            f"{fields[4]!r:.20} follows the FEN. Put the word moves before moves, and end each "
            "operation of EPD with a semicolon"
        )
    if not 4 <= len(fields) <= 6:
        raise ValueError(f"a FEN has 4 to 6 fields, not {len(fields)}, as in {EXAMPLE}")
    turn, _, passant, *clocks = (field.lower() for field in fields[1:])
    men = _read_men(fields[0])
    if turn not in ("w", "b"):
        raise ValueError(f"the side to move is w or b, not {turn!r:.20}")
    if not all(clock.isdecimal() for clock in clocks):
        raise ValueError(
            f"the last two fields count moves, as in 0 1, not {' '.join(clocks)!r:.40}"
        )
    if passant != "-" and passant not in SQUARES:
        raise ValueError(f"the en passant field is a square or -, not {passant!r:.20}")
    return men, "wb".index(turn), fields[2], passant


def read_fen(text: str, board: Board) -> Position:
    men, turn, castling, passant = read_fields(text)
    if len(men) > MOST_MEN:
        raise ValueError(f"it has {len(men)} men, and these endings have at most {MOST_MEN}")
    if castling != "-":
        raise ValueError(f"castling is left out, so write - for its rights, not {castling!r:.20}")
    p = position_of(men, turn)
    if board.attacks(p, p.kings[WHITE], square_of(p.kings[BLACK])):
        raise ValueError("the kings stand next to each other")
    if board.in_check(p, 1 - p.turn):
        raise ValueError(f"{SIDES[1 - p.turn]} is in check, but it is {SIDES[p.turn]}'s move")
    if passant == "-":
        return p
    passed = p._replace(passant=SQUARES.index(passant))
    if not board.could_have_passed(passed):
        side = SIDES[1 - p.turn].lower()
        raise ValueError(
            f"no {side} pawn can just have passed {passant}, so write - for en passant"
        )
    return passed if board.can_take_passant(passed) else p


def _read_men(field: str) -> list[int]:
    ranks, men = field.split("/"), []
    if len(ranks) != 8:
        raise ValueError(f"the board has 8 ranks joined by /, not {len(ranks)}, as in {EXAMPLE}")
    for rank, text in enumerate(reversed(ranks)):
        if stray := re.search("[^1-8KQRBNPkqrbnp]", text):
            raise ValueError(
                f"rank {rank + 1} has {stray[0]!r}, which is neither one of KQRBNP or kqrbnp "
                f"nor a number of empty squares"
            )
        cells = re.sub("[1-8]", lambda gap: "." * int(gap[0]), text)
        if len(cells) != 8:
            raise ValueError(f"rank {rank + 1} has {len(cells)} squares, not 8")
        men += [
            man_of(LETTERS.index(cell.upper()), int(cell.islower()), 8 * rank + file)
            for file, cell in enumerate(cells)
            if cell != "."
        ]
    for colour, side in enumerate(SIDES):
        if (kings := sum(kind_of(m) == KING and colour_of(m) == colour for m in men)) != 1:
            raise ValueError(f"{side} has {kings} kings, and must have one")
    for man in men:
        if kind_of(man) == PAWN and advance_of(man) in (0, 7):
            where = SQUARES[square_of(man)]
            raise ValueError(f"a pawn cannot stand on the first or the last rank, as on {where}")
    return men


def uci(man: int, arrival: int) -> str:
    promotion = "" if kind_of(arrival) == kind_of(man) else LETTERS[kind_of(arrival)].lower()
    return SQUARES[square_of(man)] + SQUARES[square_of(arrival)] + promotion


def san(cells: str, move: str, legal: Iterable[str]) -> str:
    """One of the legal moves in standard algebraic notation, without its sign for check."""

    def kind_on(square: str) -> int:
        return LETTERS.index(cells[SQUARES.index(square)].upper())

    source, target, promotion = move[:2], move[2:4], move[4:].upper()
    if kind_on(source) == KING and source[0] + target[0] in ("eg", "ec"):
        return "O-O" if target[0] == "g" else "O-O-O"
    if kind_on(source) == PAWN:
        capture = "" if source[0] == target[0] else source[0] + "x"
        return capture + target + (promotion and "=" + promotion)
    rivals = [
        m for m in legal if m != move and m[2:4] == target and kind_on(m[:2]) == kind_on(source)
    ]
    # The least that tells it from its rivals: nothing, its file, its rank, or both.
    origin = next(
        part
        for part in ("", source[0], source[1], source)
        if not any(part in rival[:2] for rival in rivals)
    )
    return LETTERS[kind_on(source)] + origin + ("x" if kind_on(target) else "") + target


def after_moves(game: Any, p: P, line: list[str], cells: Callable[[P], str]) -> P:
    """The position after some moves in UCI or SAN."""
    for ply, word in enumerate(line, 1):
        after = dict(game.moves(p))
        after |= {san(cells(p), move, after): after[move] for move in after}
        if (move := word.rstrip("+#!?").replace("0", "O")) not in after:
            raise ValueError(f"move {ply} ({word!r:.20}) is not legal in {game.show(p)}")
        p = after[move]
    return p
