"""A board as SVG that needs no other file. It looks as the explorer's does, in light colours."""

from collections.abc import Iterator
from typing import Any

from zermelo.model.boards.board import Board, Spot
from zermelo.model.boards.pieces import CHESSMEN, paint_of
from zermelo.model.text import xml_text

_SIDE, _MARGIN = 100, 36  # of one spot's square, and for the names of rows and columns
_PIXELS, _WIDEST = 48, 520  # a spot, and the whole
_INK, _FAINT, _WOOD = "#1f2530", "#5c6472", "#4a3416"
_GROUNDS = {"points": "#e3bf7c", "holes": "#2457b8"}
_SQUARES = {"plain": ("#e7e5e1", "#eac78a"), "chequered": ("#f0dfbf", "#bd9468")}


def as_svg(record: dict[str, Any]) -> str:
    board = Board(record)
    style = "points" if "lines" in board.layout else board.layout.get("style", "plain")
    across, down = board.width * _SIDE, board.height * _SIDE
    letter = min(max(6 * board.width, 22), 32)
    left = max(_MARGIN if board.ranks else 4, (0.6 * letter * len(board.caption) - across) / 2)
    foot = down + (_MARGIN if board.files else 4)
    width, height = across + 2 * left, foot + 4 + 1.6 * letter * bool(board.caption)
    scale = min(_PIXELS / _SIDE, _WIDEST / width)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale:.0f}" '
        f'height="{height * scale:.0f}" viewBox="{-left:.0f} -4 {width:.0f} {height:.0f}" '
        'font-family="system-ui, DejaVu Sans, sans-serif" text-anchor="middle" role="img">',
        f'<rect x="{-left:.0f}" y="-4" width="100%" height="100%" fill="#fff"/>',
    ]
    if style in _GROUNDS:
        parts.append(f'<rect width="{across}" height="{down}" rx="8" fill="{_GROUNDS[style]}"/>')
    for line in board.layout.get("lines", ()):
        ends = (f"{_middle(n % board.width)} {_middle(n // board.width)}" for n in line)
        parts.append(f'<path d="M{" ".join(ends)}" stroke="{_WOOD}" stroke-width="4"/>')
    for spot in board.spots():
        inside = "".join([*_ground(board, spot, style), *_piece(spot), *_name(board, spot)])
        parts.append(f'<g transform="translate({_middle(spot.x)} {_middle(spot.y)})">{inside}</g>')
    for x, name in enumerate(board.files):
        parts.append(_text(name, letter, _FAINT, _middle(x), down + _MARGIN / 2))
    for y, name in enumerate(board.ranks):
        parts.append(_text(name, letter, _FAINT, -_MARGIN / 2, _middle(y)))
    if board.caption:
        parts.append(_text(board.caption, letter, _FAINT, across / 2, foot + 0.8 * letter))
    return "\n".join([*parts, "</svg>\n"])


def _middle(place: int) -> int:
    return place * _SIDE + _SIDE // 2


def _ground(board: Board, spot: Spot, style: str) -> Iterator[str]:
    is_dark = style == "chequered" and (spot.x + board.height - spot.y) % 2 == 1
    is_dark |= spot.number in board.layout.get("shaded", ())
    square = '<rect x="-50" y="-50" width="100" height="100"'
    if style in _SQUARES:
        edge = f' stroke="{_FAINT}" stroke-width="2"' * (style == "plain")
        yield f'{square} fill="{_SQUARES[style][is_dark]}"{edge}/>'
    else:
        yield f'{square} opacity="0.2"/>' * is_dark
        yield (
            f'<circle r="9" fill="{_WOOD}"/>'
            if style == "points"
            else '<circle r="40" fill="#fff"/>'
        )


def _piece(spot: Spot) -> Iterator[str]:
    text, colour = spot.piece
    stroke = 'fill="none" stroke-width="9" stroke-linecap="round" stroke'
    if paint := paint_of(colour or ""):
        yield f'<circle r="37" fill="{paint.fill}" stroke="{paint.edge}" stroke-width="3"/>'
        yield _text(text, min(42, 88 / len(text)), paint.lettering) if text else ""
    elif text == "X":
        yield f'<path d="M-23-23 23 23M23-23-23 23" {stroke}="{_INK}"/>'
    elif text == "O":
        yield f'<circle r="25" {stroke}="#1f5fbf"/>'
    elif len(text) == 1 and (man := CHESSMEN.find(text)) >= 0:
        fill, edge = ("#fbfaf5", "#2b2b2b") if man < 6 else ("#101012", "#f0dfbf")
        figure = _text(f"{CHESSMEN[6 + man % 6]}\ufe0e", 92, fill)  # which is then no emoji
        yield f'<g stroke="{edge}" stroke-width="4" paint-order="stroke">{figure}</g>'
    elif text:
        yield _text(text, min(50, 128 / len(text)), _INK)


def _name(board: Board, spot: Spot) -> Iterator[str]:
    if board.names and not board.files and (name := board.names[spot.number]):
        yield f'<g text-anchor="start">{_text(name, 21, _INK, -47, -37)}</g>'


def _text(text: str, size: float, colour: str, x: float = 0, y: float = 0) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" dominant-baseline="central"'
    return f'<text {place} font-size="{size:.0f}" fill="{colour}">{xml_text(text)}</text>'
