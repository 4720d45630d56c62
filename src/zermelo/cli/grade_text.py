"""What `grade` says, to a program and to a person."""

from fractions import Fraction
from typing import Any

from zermelo.analysis.grade.records import Grade, Mistake
from zermelo.api.solution import Solution
from zermelo.cli.output import columns
from zermelo.formats.json_numbers import nearest_number
from zermelo.formats.text import value_text
from zermelo.model.blame import move_text
from zermelo.model.types import PLAYER_NAMES, Payoff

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
        "position": solution._rules.show(mistake.position),
        "line": list(map(move_text, mistake.line)),
        "player": PLAYER_NAMES[mistake.player],
        "move": move_text(mistake.move),
        "value": nearest_number(mistake.value),
        "value_after": nearest_number(mistake.value_after),
        "best_move": move_text(mistake.best_move),
    }


def lines(title: str, agent: str, solution: Solution, grade: Grade) -> list[str]:
    value = Fraction(grade.value)
    rows = [
        ("agent plays", "worst case", "gives away"),
        ("first", _both(grade.as_first), _rounded(abs(value - Fraction(grade.as_first)))),
        ("second", _both(grade.as_second), _rounded(abs(value - Fraction(grade.as_second)))),
    ]
    text = [
        f"{title}: {agent} against its best reply.",
        f"The game's value is {_rounded(grade.value)}. Values are what the first player is paid.",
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
    where = f"{grade.positions:,} position{'s' * (grade.positions != 1)} where it may have to move"
    counted = ", up to symmetry" * grade.symmetry
    return f"It keeps the value in {share:.1%} of the {where}{counted}."


def _mistake_lines(solution: Solution, mistake: Mistake) -> list[str]:
    line = " ".join(map(move_text, mistake.line))
    often = "" if mistake.probability == 1 else f" {100 * mistake.probability:.3g}% of the time"
    return [
        f"  {_rounded(mistake.cost)} at {solution._rules.describe(mistake.position)}, "
        + (f"after {line}" if mistake.line else "the start"),
        f"    The {PLAYER_NAMES[mistake.player]} player's best move is "
        f"{move_text(mistake.best_move)}, worth {_rounded(mistake.value)}. It plays "
        f"{move_text(mistake.move)}, worth {_rounded(mistake.value_after)}{',' * bool(often)}"
        f"{often}.",
    ]


def _rounded(value: Payoff) -> str:
    number = nearest_number(value)
    return f"{number:.6g}" if isinstance(number, float) else value_text(number)


def _both(value: Fraction | float) -> str:
    """A fraction too, if it is short."""
    is_fraction = isinstance(value, Fraction) and value.denominator > 1
    if is_fraction and len(exact := value_text(value)) <= _LONGEST_FRACTION:
        return f"{exact} = {_rounded(value)}"
    return _rounded(value)
