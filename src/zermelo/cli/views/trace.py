"""The trace of a search, as JSON."""

import math
from typing import Any

from zermelo.model.blame import move_text
from zermelo.model.json_numbers import nearest_number
from zermelo.model.rules import Rules
from zermelo.model.types import PLAYER_NAMES, Payoff
from zermelo.searchers.trace import Trace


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
