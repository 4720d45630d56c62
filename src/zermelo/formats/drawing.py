"""A solved game as DOT, for Graphviz to draw and for us to read again."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from zermelo.formats.outputs import GRAPH
from zermelo.model.blame import move_text
from zermelo.model.text import printable, value_text
from zermelo.model.types import Move, Payoff, Position

_LONGEST_TEXT = 1000  # Graphviz refuses a string of 16 KiB
# Where the players alternate there is no red or black, for those would be read as players.
_STYLES = {
    "first": "shape=box, color=red",
    "second": "shape=ellipse, color=black",
    "chance": "shape=diamond, color=gray30",
    None: "shape=box, style=rounded, color=gray30",
}
_BACKSLASHES = re.compile(r'(\\*)("|\Z|(?<=\\))')


class SolvedArc(NamedTuple):
    target: Position
    move: Move
    best: bool
    swaps: bool  # the target is drawn with the sides swapped, so its value changes sign
    probability: Payoff | None
    reward: Payoff = 0


class SolvedNode(NamedTuple):
    position: Position
    player: str | None  # None if either may be to move; the value is then the mover's
    payoff: Payoff | None
    value: Payoff
    distance: int | None
    arcs: list[SolvedArc]


def write_drawing(
    path: Path, nodes: Iterable[SolvedNode], texts: Mapping[Position, str], start: Position
) -> None:
    with GRAPH.writing(path) as file:
        for line in _lines(nodes, texts, start):
            file.write(f"{line}\n".encode())


def _lines(
    nodes: Iterable[SolvedNode], texts: Mapping[Position, str], start: Position
) -> Iterator[str]:
    names = _names(texts)
    yield "digraph {"
    yield f"  start={names[start]}"
    yield '  node [fontname="Helvetica"]'
    yield '  edge [fontname="Helvetica", style=dashed, color=gray45]'
    for node in nodes:
        name = names[node.position]
        yield f"  {name} [{', '.join(_node(node, texts[node.position], node.position == start))}]"
        for arc in node.arcs:
            yield f"  {name} -> {names[arc.target]} [{', '.join(_arc(arc))}]"
    yield "}"


def _node(node: SolvedNode, text: str, is_start: bool) -> Iterator[str]:
    value = _rounded(node.value) if node.arcs else value_text(node.value)
    if node.player:
        yield f"player={node.player}"
    if node.payoff is not None:
        yield f'payoff="{value_text(node.payoff)}"'
    if not node.player:
        role = "mover " + ("wins" if node.value > 0 else "loses" if node.value else "draws")
    else:
        role = f"{node.player}: value {value}" if node.arcs else f"payoff {value}"
    role += f" in {node.distance}" if node.distance else ""
    yield "label=" + _label(*["(start)"] * is_start, text, role)
    yield _STYLES[node.player] if node.arcs else "shape=box, peripheries=2, color=gray30"


def _arc(arc: SolvedArc) -> Iterator[str]:
    lines = [move_text(arc.move)]
    yield f"move={_string(_plain(lines[0]))}"
    if arc.probability is not None:
        lines.append(f"p = {_rounded(arc.probability)}")
        yield f'probability="{value_text(arc.probability)}", style=dotted'
    if arc.reward:
        lines.append(f"pays {_rounded(arc.reward)}")
        yield f'reward="{value_text(arc.reward)}"'
    if arc.swaps:
        lines.append("(sides swap)")
        yield "swaps=true, arrowhead=odiamond"
    if arc.best:
        yield "best=true, style=solid, penwidth=2.5, color=black"
    yield f"label={_label(*lines)}"


def _rounded(number: Payoff) -> str:
    """For a label. A float's last digits are noise."""
    return f"{number:.8g}" if isinstance(number, float) else value_text(number)


def _names(texts: Mapping[Position, str]) -> dict[Position, str]:
    """Each position's text as a DOT name, numbered if another has it already."""
    names = {}
    counts: dict[str, int] = {}
    for position, text in texts.items():
        name = first = _string(_plain(text))
        while name in counts:
            counts[first] += 1
            name = f'{first[:-1]} #{counts[first]}"'
        counts[name] = 1
        names[position] = name
    return names


def _plain(text: str) -> str:
    text = printable(text).encode(errors="backslashreplace").decode()
    text = text.replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")  # no SVG may hold these
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}..."


def _string(text: str) -> str:
    """DOT has no way to put an odd number of backslashes before a quote: they get one more."""

    def escaped(match: re.Match[str]) -> str:
        slashes, after = match.groups()
        odd = len(slashes) % 2 and (after or match.end() == len(text))
        return slashes + "\\" * bool(odd) + '\\"' * bool(after)

    return f'"{_BACKSLASHES.sub(escaped, text)}"'


def _label(*lines: str) -> str:
    """Graphviz obeys backslashes and HTML entities in a label, even in a quoted one."""
    texts = (_plain(line).replace("\\", "\\\\").replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(texts).replace('"', '\\"') + '"'
