"""What `grade` says, to a program and to a person."""

from fractions import Fraction
from typing import Any

from zermelo.api.solution import Solution
from zermelo.cli.output import columns
from zermelo.cli.views.chance import number
from zermelo.model.blame import move_text
from zermelo.model.json_numbers import nearest_number
from zermelo.model.text import counted, value_text
from zermelo.model.types import PLAYER_NAMES, Payoff
from zermelo.tools.grade.records import Grade, Mistake

_LONGEST_FRACTION = 20  # characters


def record(title: str, agent: str, solution: Solution, grade: Grade) -> dict[str, Any]:
    worst = {"as_first": grade.as_first, "as_second": grade.as_second}
    return {
        "game": title,
        "agent": agent,
        "value": nearest_number(grade.value),
        **{key: nearest_number(value) for key, value in worst.items()},
        **{f"{k}_exact": value_text(v) if type(v) is Fraction else None for k, v in worst.items()},
        "positions": grade.positions,
        "keeps_value": grade.keeps_value,
        "symmetry": grade.symmetry,
        "mistakes": [_mistake_record(solution, mistake) for mistake in grade.mistakes],
        "note": grade.note,
    }


def _mistake_record(solution: Solution, mistake: Mistake) -> dict[str, Any]:
    return mistake._asdict() | {
        "position": solution.core.rules.show(solution.core.own(mistake.position)),
        "line": list(map(move_text, mistake.line)),
        "player": PLAYER_NAMES[mistake.player],
        "move": move_text(mistake.move),
        "value": nearest_number(mistake.value),
        "value_after": nearest_number(mistake.value_after),
        "best_move": move_text(mistake.best_move),
    }


def lines(title: str, agent: str, solution: Solution, grade: Grade) -> list[str]:
    rows = [
        ("agent plays", "worst case", "gives away"),
        ("first", *_worst_case(solution, grade.as_first)),
        ("second", *_worst_case(solution, grade.as_second)),
    ]
    text = [
        f"{title}: {agent} against its best reply.",
        f"The game's value is {_value(solution, grade.value)}. "
        "Values are what the first player is paid.",
        "",
        *columns(rows, "<>>"),
        "",
        _share(grade),
    ]
    if grade.mistakes:
        text += ["", "Its costliest mistakes, by the value that it is expected to give away:"]
    for mistake in grade.mistakes:
        text += _mistake_lines(solution, mistake)
    return text


def _share(grade: Grade) -> str:
    if grade.keeps_value is None:
        return "It never has to move."
    share = min(grade.keeps_value, 0.999) if grade.mistakes else 1  # never rounded up to perfect
    where = f"{counted(grade.positions, 'position')} where it may have to move"
    symmetry = ", up to symmetry" * grade.symmetry
    return f"It keeps the value in {share:.1%} of the {where}{symmetry}."


def _mistake_lines(solution: Solution, mistake: Mistake) -> list[str]:
    place = solution.core.rules.describe(solution.core.own(mistake.position))
    line = " ".join(map(move_text, mistake.line))
    best, played = (_value(solution, v) for v in (mistake.value, mistake.value_after))
    often = "" if mistake.probability == 1 else f" {100 * mistake.probability:.3g}% of the time"
    return [
        f"  {mistake.cost:.10g} at {place}, " + (f"after {line}" if mistake.line else "the start"),
        f"    The {PLAYER_NAMES[mistake.player]} player's best move is "
        f"{move_text(mistake.best_move)}, worth {best}. It plays "
        f"{move_text(mistake.move)}, worth {played}{',' * bool(often)}"
        f"{often}.",
    ]


def _value(solution: Solution, value: Payoff) -> str:
    return number(value) if solution.core.rules.has_chance else value_text(value)


def _worst_case(solution: Solution, worst: Fraction | float) -> tuple[str, str]:
    """It, and what it gives away: nothing, unless the value's bounds prove otherwise."""
    # The bounds are exact, whereas value() may be the float 0.1 for a tenth.
    lower, upper = (Fraction(end) for end in solution.core.bounds())
    if lower == worst == upper:
        return _value(solution, solution.value()), "0"
    gap = Fraction(0) if lower <= worst <= upper else abs((lower + upper) / 2 - Fraction(worst))
    is_exact = solution.core.exact_value() is not None and isinstance(worst, Fraction)
    return _computed(worst), _computed(gap if is_exact else float(gap))


def _computed(value: Fraction | float) -> str:
    """A float that the rules pay is shown as one, and not as a long fraction."""
    is_long = isinstance(value, Fraction) and len(value_text(value)) > _LONGEST_FRACTION
    return (
        value_text(near) if is_long and (near := nearest_number(value)) == value else number(value)
    )
