"""What a person is told of a position in a game with chance."""

import math
from fractions import Fraction

from zermelo.api.solution import Solution
from zermelo.cli.views.move_table import move_table
from zermelo.model.json_numbers import nearest_number
from zermelo.model.text import value_text
from zermelo.model.types import PLAYER_NAMES, Payoff, Position
from zermelo.tools.phrases import decimal, value_or_range

_LONGEST_FRACTION = 60  # characters; --json has a longer one whole


def position_lines(solution: Solution, position: Position, title: str | None) -> list[str]:
    rules = solution.core.rules
    value, place = solution.value(position), rules.describe(position)
    lower, upper = solution.bounds(position)
    shown = value_or_range(value, lower, upper)
    opening = "from " * (len(shown) > 1)
    expected = opening + " to ".join(map(number, shown))
    text = [f"{title or place}: with best play, the first player expects {expected}."]
    if not isinstance(value, Fraction):
        text.append(
            f"The value is proved to lie from {_outwards(lower, -1)} to {_outwards(upper, 1)}."
        )
    if solution.core.table.payoffs_are_wins:
        share = " to ".join(f"{(float(end) + 1) * 50:.6f}%" for end in shown)
        text.append(f"That is a {share} chance of winning, counting a draw as half.")
    if not (moves := solution.moves(position)):
        return [*text, f"The game is over at {place}."]
    if moves[0].probability is None:
        mover = PLAYER_NAMES[rules.turn(position)]
        rows = ((m.move, number(m.value)) for m in moves)
        heading = f"The {mover} player's moves from {place}, best first:"
        return [*text, "", heading, *move_table(rules, position, ("move", "value"), rows, "<>")]
    outcomes = ((m.move, number(m.probability or 0), number(m.value)) for m in moves)
    table = move_table(rules, position, ("outcome", "probability", "value"), outcomes, "<>>")
    return [*text, "", f"Chance moves at {place}:", *table]


def _outwards(bound: Payoff, side: int) -> Payoff:
    """A float's shortest decimal may lie on the wrong side of it. That of the next cannot."""
    is_inside = side * (Fraction(str(bound)) - Fraction(bound)) < 0
    return math.nextafter(bound, side * math.inf) if is_inside else bound


def number(value: Payoff) -> str:
    """A float to the accuracy that it has. A fraction exactly if it is short, and rounded too."""
    if not isinstance(value, Fraction):
        return decimal(value)
    exact, near = value_text(value), nearest_number(value)
    if value.denominator == 1:
        return exact
    rounded = value_text(near) if isinstance(near, int) else f"{round(near, 9) or near:.10g}"
    return f"{exact} ({rounded})" if len(exact) <= _LONGEST_FRACTION else rounded
