"""A small tree, drawn for a terminal and as SVG."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from zermelo.model.errors import ZermeloError
from zermelo.model.text import printable, xml_text

MAX_NODES = 5000
MAX_PLIES = 100

Shape = Literal["max", "min", "chance", "leaf"]

_SYMBOLS = {"max": "▲ ", "min": "▼ ", "chance": "● ", "leaf": ""}
_MARKS = ("#0b62c4", "#c9500a")  # told apart by the colour-blind too
_INK, _GREY = "#1c2128", "#a0a6ae"
_FILLS = {"max": "#dcebfc", "min": "#fde6d4", "chance": "#e6f4df", "leaf": "#ffffff"}
_LETTER, _LINE, _RADIUS, _GAP, _MARGIN, _DROP = 7.3, 15, 13, 12, 20, 52  # in pixels
_LONGEST_LINE, _LONGEST_TITLE = 24, 90  # letters
_NUMBER = re.compile(r"[(\[]?-?\d[\d.,/e+-]*[)\],]?")


@dataclass(frozen=True)
class Node:
    label: str  # beside the shape, or inside a leaf
    shape: Shape
    edge: str = ""  # on the way here
    notes: Sequence[str] = ()  # short lines under the label
    greyed: bool = False
    marks: Sequence[int] = ()  # highlights the way here: 0 in Max's colour, 1 in Min's, or both
    children: Sequence["Node"] = ()


def as_lines(root: Node) -> list[str]:
    """One line a node, with a dashed branch where it is greyed. Marks are not shown."""
    _check_size(root)

    def lines(node: Node, branch: str, indent: str) -> Iterator[str]:
        edge = f"{node.edge}: " if node.edge else ""
        parts = f"{branch}{edge}{_SYMBOLS[node.shape]}{node.label}".rstrip(), *node.notes
        yield printable("  ".join(parts))
        for place, child in enumerate(node.children, 1):
            fork, stem = ("└", " ") if place == len(node.children) else ("├", "│")
            dash = "┄" if child.greyed else "─"
            yield from lines(child, f"{indent}{fork}{dash} ", f"{indent}{stem}  ")

    return list(lines(root, "", ""))


def as_svg(root: Node, title: str, legend: Sequence[str] = ()) -> str:
    """A picture that needs no other file. `legend` is lines of text to go under the tree."""
    _check_size(root)
    placed = _place(root)
    depths = [max(map(len, parts)) for parts in zip(*(_texts(node) for node, _ in _nodes(root)))]
    rise = _LINE * max(depths[0] - 1, 0)  # for an edge's further lines
    row, titles = (
        _DROP + rise + 2 * _RADIUS + _LINE * (depths[1] - 1),
        _wrapped(title, _LONGEST_TITLE),
    )
    top = _MARGIN + (1 + len(titles)) * _LINE + _RADIUS
    bottom = top + row * max(ply for _, ply in _nodes(root)) + row - _DROP - rise + _LINE
    breadth = max(placed.right) - min(placed.left)
    width = max(breadth, _width([*titles, *legend])) + 2 * _MARGIN
    height = bottom + _LINE * len(legend) + _MARGIN / 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="DejaVu Sans Mono, Menlo, Consolas, '
        'monospace" font-size="12" role="img">',
        f"<title>{xml_text(title)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        *(
            _text(t, _MARGIN, _MARGIN + 4 + _LINE * n, _INK, bold=True)
            for n, t in enumerate(titles)
        ),
        *_draw(placed, (width - breadth) / 2 - min(placed.left), top, row, rise),
        *(_text(line, _MARGIN, bottom + _LINE * n, _INK) for n, line in enumerate(legend)),
    ]
    return "\n".join([*parts, "</svg>\n"])


def _nodes(root: Node) -> Iterator[tuple[Node, int]]:
    pending = [(root, 0)]
    while pending:
        yield (pair := pending.pop())
        pending += [(child, pair[1] + 1) for child in pair[0].children]


def _check_size(root: Node) -> None:
    if any(n >= MAX_NODES or ply > MAX_PLIES for n, (_, ply) in enumerate(_nodes(root))):
        raise ZermeloError(
            f"The tree is too large to draw: the limit is {MAX_NODES:,} nodes and {MAX_PLIES} "
            "plies. Give a smaller one."
        )


class _Placed(NamedTuple):
    """A subtree, measured from its root. `left` and `right` are its outline, level by level."""

    node: Node
    children: list[tuple[float, "_Placed"]]
    left: list[float]
    right: list[float]


def _place(node: Node) -> _Placed:
    """Push each subtree up against those before it, and centre the parent above them."""
    children: list[tuple[float, _Placed]] = []
    left: list[float] = []
    right: list[float] = []
    for child in map(_place, node.children):
        x = max((end - start + _GAP for end, start in zip(right, child.left)), default=0)
        children.append((x, child))
        left += [x + start for start in child.left[len(left) :]]
        right[: len(child.right)] = [x + end for end in child.right]
    middle = children[-1][0] / 2 if children else 0
    edge, text = map(_width, _texts(node))
    half = max(_RADIUS, edge / 2)
    before = after = max(half, text / 2 + 5)
    if node.shape != "leaf":
        before, after = half, max(half, _RADIUS + 4 + text)
    return _Placed(
        node,
        [(x - middle, child) for x, child in children],
        [-before, *(start - middle for start in left)],
        [after, *(end - middle for end in right)],
    )


def _draw(placed: _Placed, x: float, y: float, row: float, rise: float) -> Iterator[str]:
    """Each edge goes down, across and down again, so that none crosses any text."""
    node, fork = placed.node, y + row - _DROP - rise + 4
    by_weight = sorted(placed.children, key=lambda c: (not c[1].node.greyed, len(c[1].node.marks)))
    for shift, (child, *_) in by_weight:
        path = f"M{x:.1f} {y:.1f}V{fork:.1f}H{x + shift:.1f}V{y + row:.1f}"
        plain = f'"{_GREY}" stroke-dasharray="4 3"' if child.greyed else f'"{_INK}"'
        strokes = [
            f'"{_MARKS[mark]}" stroke-width="3"' + ' stroke-dasharray="6 6"' * place
            for place, mark in enumerate(child.marks)
        ]
        yield from (f'<path d="{path}" fill="none" stroke={s}/>' for s in strokes or [plain])
    for shift, subtree in placed.children:
        for line, text in enumerate(_wrapped(subtree.node.edge)):
            middle = fork + 16 + _LINE * line
            yield _box(x + shift, middle, _width([text]) / 2 + 2, _LINE / 2, 'fill="#fff"')
            yield _text(
                text, x + shift, middle + 4, _GREY if subtree.node.greyed else _INK, "middle"
            )
        yield from _draw(subtree, x + shift, y + row, row, rise)
    yield from _draw_node(node, x, y)


def _draw_node(node: Node, x: float, y: float) -> Iterator[str]:
    ink, r = _GREY if node.greyed else _INK, _RADIUS
    paint = f'fill="{"#f4f5f6" if node.greyed else _FILLS[node.shape]}" stroke="{ink}"'
    if node.shape == "leaf":
        yield _box(x, y, max(r, _width([node.label]) / 2 + 5), r - 2, paint)
    elif node.shape == "chance":
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{r - 2}" {paint}/>'
    else:
        tip = 2 - r if node.shape == "max" else r - 2
        yield f'<path d="M{x:.1f} {y + tip:.1f}l{r} {-2 * tip}h{-2 * r}z" {paint}/>'
    x, anchor, gap = (x, "middle", 8) if node.shape == "leaf" else (x + r + 4, "start", 0)
    label, *notes = _texts(node)[1]
    yield _text(label, x, y + 4, ink, anchor, bold=True)
    for line, note in enumerate(notes, 1):
        yield _text(note, x, y + 4 + gap + _LINE * line, ink, anchor)


def _box(x: float, y: float, across: float, down: float, paint: str) -> str:
    corner = f'x="{x - across:.1f}" y="{y - down:.1f}"'
    return f'<rect {corner} width="{2 * across:.1f}" height="{2 * down}" rx="3" {paint}/>'


def _text(
    text: str, x: float, y: float, colour: str, anchor: str = "start", bold: bool = False
) -> str:
    style = f'fill="{colour}" text-anchor="{anchor}"' + ' font-weight="bold"' * bold
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{xml_text(text)}</text>'


def _texts(node: Node) -> tuple[list[str], list[str]]:
    """The lines on its edge, and those beside it. Its label is a number."""
    notes = (line for note in node.notes for line in _wrapped(note))
    return _wrapped(node.edge), [node.label, *notes]


def _wrapped(text: str, room: int = _LONGEST_LINE) -> list[str]:
    """A word that is too long is broken, but a number never is."""
    words = [
        piece
        for word in printable(text).split(" ")
        for piece in ([word] if _NUMBER.fullmatch(word) else textwrap.wrap(word, room))
    ]
    return textwrap.wrap(" ".join(words), room, break_long_words=False, break_on_hyphens=False)


def _width(lines: Sequence[str]) -> float:
    from rich.cells import cell_len

    return _LETTER * max(map(cell_len, lines), default=0)
