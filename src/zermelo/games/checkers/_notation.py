"""Positions and moves as Portable Draughts Notation (PDN) writes them, and the board drawn."""

import re
from collections.abc import Callable, Iterable

import zermelo
from zermelo.games.checkers._board import (
    ARMY,
    BOTTOM_ROW,
    OPENING,
    TOP_ROW,
    Position,
    each,
    number,
    square,
)

Moves = Callable[[Position], Iterable[tuple[str, Position]]]

COLOURS = ("Black", "White")
ADVICE = "Write a position such as B:W18,K24:B12, or the moves from the opening: 11-15 23-19"

_ENGLISH = "21"
_RESULTS = ("*", "1-0", "0-1", "1/2-1/2", "2-0", "1-1", "0-2", "0-0")
# A tag, or a comment.
_ASIDE = re.compile(r'\[\s*(?P<name>\w+)\s*"(?P<value>(?:\\.|[^"\\])*)"\s*\]|\{[^}]*\}|%.*')
# A move's number, its strength, or a glyph. A star on a move says that it was forced.
_MARKS = re.compile(r"\b[0-9]+\.+|\.\.\.|[!?]+\*?|(?<=[0-9])\*|\$[0-9]+|,")


def step(origin: int, target: int) -> str:
    return f"{number(origin)}-{number(target)}"


def extended(route: int, landing: int) -> int:
    """A route is its squares as digits in base 64. It has ten at most: no move takes ten pieces."""
    return route << 6 | number(landing)


def jump(route: int) -> str:
    return f"{jump(route >> 6)}x{route & 63}" if route > 63 else str(route)


def fen(p: Position) -> str:
    def listed(pieces: int) -> str:
        return ",".join("K" * bool(s & p.kings) + str(number(s)) for s in each(pieces))

    return f"{'BW'[p.turn]}:W{listed(p.white)}:B{listed(p.black)}"


def read_fen(text: str) -> Position:
    """Either case and any spacing will do, and the tag round it: [FEN "B:W21-32:B1-12."]."""
    text = text.strip().upper().removeprefix("[").removesuffix("]").strip().removeprefix("FEN")
    turn, *fields = (field.strip() for field in text.strip("\"' .").split(":"))
    if turn not in ("B", "W"):
        raise ValueError(f"the side to move comes first, as B or W. {ADVICE}")
    fields = [field for field in fields if not re.fullmatch(r"[HF][0-9]+", field)]  # move counters
    if sorted(field[:1] for field in fields) != ["B", "W"]:
        raise ValueError(f"there must be one list of squares after :W, and one after :B. {ADVICE}")
    sides, kings = [0, 0], 0
    for field in fields:
        for piece, crowned in _pieces(field[1:]):
            if piece & (sides[0] | sides[1]):
                raise ValueError(f"square {number(piece)} is named twice")
            sides["BW".index(field[0])] |= piece
            kings |= piece * crowned
    for colour, pieces, far_row in zip(COLOURS, sides, (BOTTOM_ROW, TOP_ROW), strict=True):
        if pieces.bit_count() > ARMY:
            raise ValueError(f"{colour} has {pieces.bit_count()} pieces, but starts with {ARMY}")
        for n in map(number, each(pieces & far_row & ~kings)):
            raise ValueError(f"{colour}'s man on {n} would have been crowned. Write K{n}")
    mover = "BW".index(turn)
    if not sides[1 - mover]:
        raise ValueError(f"{COLOURS[1 - mover]} has no pieces, so cannot have moved last")
    return Position(sides[0], sides[1], kings, mover)


def _pieces(listed: str) -> Iterable[tuple[int, bool]]:
    """Each square of a list such as 5,K9,21-24, and whether it holds a king."""
    listed = re.sub(r"K\s+", "K", "-".join(part.strip() for part in listed.split("-")))
    for item in listed.replace(",", " ").split():
        match = re.fullmatch(r"(K?)([0-9]{1,2})(?:-\1?([0-9]{1,2}))?", item)
        if not match or not 1 <= int(match[2]) <= int(match[3] or match[2]) <= 32:
            raise ValueError(
                f"{item!r} is not a square from 1 to 32, a king such as K24 or a range such as 1-12"
            )
        for n in range(int(match[2]), int(match[3] or match[2]) + 1):
            yield square(n), bool(match[1])


def read(text: str, moves: Moves) -> Position:
    """A FEN, or a game: any tags, and then moves from its FEN tag or else from the opening."""
    tags = [(tag["name"].upper(), tag["value"]) for tag in _ASIDE.finditer(text) if tag["name"]]
    line = _ASIDE.sub(" ", text).strip()
    if not tags and not line[:1].isdigit():
        return read_fen(line)
    if (kind := dict(tags).get("GAMETYPE", _ENGLISH).partition(",")[0].strip()) != _ENGLISH:
        raise ValueError(f"its GameType is {kind:.20}, and that of English draughts is {_ENGLISH}")
    if len(dict(tags)) < len(tags):
        raise ValueError("a tag comes twice. Give one game")
    start = read_fen(dict(tags)["FEN"]) if "FEN" in dict(tags) else OPENING
    return _played(start, _main_line(line), moves)


def _main_line(line: str) -> list[str]:
    """The moves, without their numbers, marks and variations, or the result."""
    count = 1
    while count:
        line, count = re.subn(r"\([^()]*\)", " ", line)
    words = _MARKS.sub(" ", line.lower().replace("\u2013", "-").replace("\xd7", "x")).split()
    if ends := [word for word in words[:-1] if word in _RESULTS]:
        raise ValueError(f"{ends[0]} ends the game, but more follows it. Give one game")
    return [word for word in words if word not in _RESULTS]


def _played(p: Position, line: list[str], moves: Moves) -> Position:
    """Where a line leads. A jump may be given by its ends, if that is clear."""
    for ply, move in enumerate(line, 1):
        if not re.fullmatch(r"[0-9]+([-x:][0-9]+)+", move):
            raise ValueError(f"{move!r} is not a move. {ADVICE}")
        route, legal = [n.lstrip("0") for n in re.split("[-x:]", move)], dict(moves(p))
        routes = [(re.split("[-x]", name), after) for name, after in legal.items()]
        meant = {after for full, after in routes if route == full}
        meant = meant or {after for full, after in routes if route == [full[0], full[-1]]}
        if len(meant) != 1:
            fault = "ambiguous" if meant else "not legal"
            choice = f"{COLOURS[p.turn]} can play {', '.join(legal) or 'nothing'}"
            raise ValueError(f"move {ply} ({move}) is {fault}: {choice}")
        p = meant.pop()
    return p


def diagram(p: Position) -> str:
    """The pieces, beside the numbers of the squares. Kings are capitals."""
    lines = []
    for row in range(8):
        numbers, indent = range(4 * row + 1, 4 * row + 5), "" if row % 2 else "  "
        pieces = indent + "   ".join(_letter(p, n) for n in numbers)
        lines.append(f"{pieces:19}{indent}" + "  ".join(f"{n:2}" for n in numbers))
    return "\n".join(lines)


def picture(p: Position) -> zermelo.Picture:
    # A light square has no number.
    numbers = [[(4 * y + x // 2 + 1) * ((x + y) % 2) for x in range(8)] for y in range(8)]
    return zermelo.Picture(
        [[_letter(p, n) if n else "." for n in row] for row in numbers],
        pieces={"b": "black", "w": "white", "B": "black ♛", "W": "white ♛"},
        names=[[str(n) if n else "" for n in row] for row in numbers],
        style="chequered",
        caption="Black is the first player, and its men go down the board.",
    )


def _letter(p: Position, n: int) -> str:
    letter = "b" if square(n) & p.black else "w" if square(n) & p.white else "."
    return letter.upper() if square(n) & p.kings else letter
