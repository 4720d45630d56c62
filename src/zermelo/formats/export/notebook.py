"""A solution as a notebook shows it: a few facts, and the moves from the start."""

from collections.abc import Iterable
from html import escape

from zermelo.model.presenter import Presenter
from zermelo.model.text import printable, value_text
from zermelo.model.types import PLAYER_NAMES, Payoff
from zermelo.store.solved import Solved

_MOVES_SHOWN = 10


def as_html(solution: Solved) -> str:
    rules, start, moves = Presenter(solution.rules), solution.rules.start, solution.moves()
    distance = solution.distance()
    facts = [
        f"{rules.name} from {rules.describe(start)}",
        f"value {_number(solution.value())} to the first player"
        + ("" if distance is None else f", distance {distance:,}"),
        f"positions: {len(solution.table):,}",
    ]
    if not moves:
        heads, rows = ["The game is over."], []
    elif moves[0].probability is None:
        heads = [f"{PLAYER_NAMES[rules.turn(start)]} player's move", "value", "distance"]
        rows = [[_number(m.value), "" if m.distance is None else f"{m.distance:,}"] for m in moves]
    else:
        heads = ["outcome", "probability", "value"]
        rows = [[_number(m.probability or 0), _number(m.value)] for m in moves]
    body = [[rules.spell(start, m.move), *row] for m, row in zip(moves[:_MOVES_SHOWN], rows)]
    if len(moves) > _MOVES_SHOWN:
        body.append([f"and {len(moves) - _MOVES_SHOWN:,} more", "", ""])
    # The classes keep MathJax from taking a name such as $x$ for a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{rules.svg(start) or ""}<table>'
        f"<caption>{'<br>'.join(map(_text, facts))}</caption>"
        f"<thead>{_row('th', heads)}</thead>"
        f"<tbody>{''.join(_row('td', cells) for cells in body)}</tbody></table></div>"
    )


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _text(text: str) -> str:
    return escape(printable(text))


def _number(value: Payoff) -> str:
    return f"{value:.9g}" if isinstance(value, float) else value_text(value)
