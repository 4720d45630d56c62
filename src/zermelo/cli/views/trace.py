"""The trace of a search: as JSON, and as a tree to draw."""

import math
from fractions import Fraction
from typing import Any

from zermelo.formats.tree_picture import Node, Shape, as_svg
from zermelo.model.blame import move_text
from zermelo.model.json_numbers import nearest_number
from zermelo.model.presenter import Presenter
from zermelo.model.rules import Rules
from zermelo.model.text import value_text
from zermelo.model.types import PLAYER_NAMES, Payoff
from zermelo.searchers.result import SearchResult
from zermelo.searchers.trace import Trace

_SHAPES: tuple[Shape, ...] = ("max", "min", "chance")
_SIGNS = {"exact": "", "lower": "≥ ", "upper": "≤ "}
_LEAF_NOTES = {"horizon": "estimate", "repetition": "repeats"}
_LONGEST_FRACTION = 12  # characters; a longer mean is shown as a decimal


def record(node: Trace, rules: Rules, is_root: bool = True) -> dict[str, Any]:
    def finite(value: Payoff | None) -> float | None:
        return None if value is None or value in (-math.inf, math.inf) else nearest_number(value)

    return {
        "move": None if is_root else move_text(node.move),
        **({} if node.probability is None else {"probability": finite(node.probability)}),
        "position": rules.show(node.position),
        "player": PLAYER_NAMES[node.player],
        "searched": node.searched,
        "window": node.window and [finite(end) for end in node.window],
        "value": finite(node.value),
        "bound": node.bound if node.searched else None,
        "cut": node.cut,
        "leaf": node.leaf,
        "children": [record(child, rules, False) for child in node.children],
    }


def picture(result: SearchResult, rules: Rules) -> str:
    assert result.trace
    value = "value" if result.proved else "estimate"
    title = f"{result.algorithm}: {value} {number(result.value, rules)}, leaves {result.leaves:,}"
    legend = [
        "▲ Max, ▼ Min, " + "● chance, " * rules.has_chance + "[alpha, beta] on the way in",
        "Grey and dashed: cut off, and never searched",
    ]
    return as_svg(tree(result.trace, rules, terse=True), title, legend)


def tree(node: Trace, rules: Rules, terse: bool = False, edge: str = "") -> Node:
    """`terse` leaves out the notes that a picture has no need of."""
    children, presenter = [], Presenter(rules)
    for child in node.children:
        chance = "" if child.probability is None else f" ({number(child.probability, rules)})"
        move = presenter.spell(node.position, child.move)
        children.append(tree(child, rules, terse, move + chance))
    notes = []
    if node.window and node.children:
        notes.append(f"[{', '.join(number(end, rules) for end in node.window)}]")
    if node.cut:
        notes.append("cut")
    if node.searched and node.leaf in _LEAF_NOTES:
        notes.append(_LEAF_NOTES[node.leaf])
    if not node.searched and not terse:
        notes.append("(not searched)")
    label = "" if node.value is None else _SIGNS[node.bound] + number(node.value, rules)
    shape = "leaf" if node.leaf else _SHAPES[node.player]
    return Node(label, shape, edge, notes, not node.searched, children=children)


def number(value: Payoff, rules: Rules) -> str:
    if value in (-math.inf, math.inf):
        return "∞" if value > 0 else "-∞"
    text = value_text(value or 0)  # never -0.0
    if rules.has_chance and isinstance(value, Fraction) and len(text) > _LONGEST_FRACTION:
        rounded = nearest_number(value)
        return f"{rounded:.9g}" if isinstance(rounded, float) else value_text(rounded)
    return text
