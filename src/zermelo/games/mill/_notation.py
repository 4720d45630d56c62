"""Mill's positions and moves as text, and its board as a picture."""

import re

import zermelo
from zermelo.games.mill._board import Board, Position

_SIDES = ("White", "Black")
_FIELDS = re.compile(r"([./wbxo\s]+?)[\s,]+(w|b|white|black)(?:[\s,]+(\d{1,9})[\s,]+(\d{1,9}))?")


def move_name(board: Board, origin: int, target: int, taken: int) -> str:
    """Such as d2, d2-d3, or d2-d3xa1 where a man is taken."""

    def name(point: int) -> str:
        return board.names[point.bit_length() - 1]

    return f"{name(origin)}-" * bool(origin) + name(target) + f"x{name(taken)}" * bool(taken)


def show(board: Board, p: Position) -> str:
    rows = "/".join("".join(_letter(p, point) for point in row) for row in _rows(board))
    hands = " {} {}".format(*_hands(p)) if p.unplaced else ""
    return f"{rows} {'wb'[p.turn]}{hands}"


def draw(board: Board, p: Position) -> str:
    last = board.width - 1
    spots = [(2 * (last - rank), 4 * file) for file, rank in board.places]
    canvas = [[" "] * (4 * last + 1) for _ in range(2 * last + 1)]
    for link in board.links:
        (top, left), (bottom, right) = sorted(spots[point] for point in link)
        down, across = bottom - top, right - left
        stroke = "-" if not down else "|" if not across else "\\" if across > 0 else "/"
        steps = down or across
        for step in range(steps):
            canvas[top + down * step // steps][left + across * step // steps] = stroke
    for point, (row, column) in enumerate(spots):
        canvas[row][column] = _letter(p, point)
    lines = [
        f"{' ' if row % 2 else board.width - row // 2} {''.join(cells)}".rstrip()
        for row, cells in enumerate(canvas)
    ]
    lines.append("  " + "   ".join("abcdefg"[: board.width]))
    if p.unplaced:
        lines.append("In hand: White {}, Black {}".format(*_hands(p)))
    return "\n".join(lines)


def picture(board: Board, p: Position) -> zermelo.Picture:
    rows = [[" "] * board.width for _ in range(board.width)]
    for point, (file, rank) in enumerate(board.places):
        rows[-1 - rank][file] = _letter(p, point)
    hands = " Men in hand: {} white, {} black.".format(*_hands(p)) if p.unplaced else ""
    return zermelo.Picture(
        rows,
        pieces={"W": "white", "B": "black"},
        lines=[(board.names[one], board.names[other]) for one, other in board.links],
        caption=f"White is the first player.{hands}",
    )


def parse(board: Board, men: int, text: str) -> Position:
    """The text of `show`, in lower case. X and O will do for W and B."""
    rows = _rows(board)
    if not (fields := _FIELDS.fullmatch(text)):
        raise ValueError(
            "write the rows from the top in W, B and dots, then w or b for the side to move, then "
            f"any men in White's and Black's hands: {show(board, Position(0, 1, 2 * men - 1, 1))}"
        )
    typed = "".join(fields[1].split()).split("/")
    lengths = [len(row) for row in rows]
    if [len(row) for row in typed] not in (lengths, [board.size]):
        raise ValueError(
            f"with men={men} the rows have {', '.join(map(str, lengths))} points, "
            f"not {', '.join(str(len(row)) for row in typed)}"
        )
    cells = list(zip((point for row in rows for point in row), "".join(typed)))
    sides = [sum(1 << point for point, cell in cells if cell in own) for own in ("wx", "bo")]
    turn, hands = "wb".index(fields[2][0]), [int(hand or 0) for hand in fields.group(3, 4)]
    _check(men, [side.bit_count() for side in sides], hands, turn)
    return Position(sides[turn], sides[1 - turn], sum(hands), turn)


def _check(men: int, standing: list[int], hands: list[int], turn: int) -> None:
    """Refuses numbers of men that no game could have."""
    if any(hands) and hands[1] - hands[0] != turn:
        raise ValueError(
            "White places first, so the hands are equal with White to move, "
            "and Black holds one more with Black to move"
        )
    for side, name in enumerate(_SIDES):
        left = standing[side] + hands[side]
        if left > men:
            raise ValueError(
                f"{name} has {left} men, on the board and in hand, but only {men} play"
            )
        if left < 2 or (left == 2 and side != turn):
            hint = "" if any(hands) else ". If men are in hand, add White's and Black's numbers"
            raise ValueError(
                f"{name} has {left} of {men} men left, "
                f"but the game ends as soon as the side to move has two{hint}"
            )
        placed = men - hands[1 - side]
        if men - left > max(placed - 2, 0):
            raise ValueError(
                f"{name} has lost {men - left} of {men} men, "
                f"which is more than {_SIDES[1 - side]} can have taken by placing {placed}"
            )


def _rows(board: Board) -> list[list[int]]:
    """The points of each rank, from the top and from the left."""
    from_left = sorted(range(board.size), key=board.places.__getitem__)
    ranks = reversed(range(board.width))
    return [[point for point in from_left if board.places[point][1] == rank] for rank in ranks]


def _letter(p: Position, point: int) -> str:
    return "WB"[p.turn] if p.mover >> point & 1 else "BW"[p.turn] if p.waiter >> point & 1 else "."


def _hands(p: Position) -> tuple[int, int]:
    return p.unplaced // 2, (p.unplaced + 1) // 2
