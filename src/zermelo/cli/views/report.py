"""What `report` says to a person."""

from textwrap import wrap

from zermelo.cli.output import columns
from zermelo.model.text import printable
from zermelo.tools.report import wording
from zermelo.tools.report.records import Measures, Variant

_WIDEST_NAME = 36


def lines(report: Measures) -> list[str]:
    sections = {
        "The start": _indented([*report.board, f"From {report.start}", *wording.sides(report)]),
        "Openings, valued for the first player": report.openings
        and _table(wording.openings(report)),
        "Positions and lengths": _indented(wording.positions(report) + wording.lengths(report)),
        "Choices": _indented(wording.choices(report)),
        "Odds between players who err": report.odds
        and _table(wording.odds(report)) + _indented(wording.odds_remarks(report)),
        "Puzzles": _puzzles(report),
    }
    text = [f"{report.game}. {wording.verdict(report)}"]
    for name, content in sections.items():
        text += ["", f"{name}:", *content] if content else []
    return text


def comparison_lines(title: str, variants: list[Variant]) -> list[str]:
    table = _table(wording.comparison(variants))
    return [f"{title}:", *table, "", *wording.comparison_remarks(variants)]


def _puzzles(report: Measures) -> list[str]:
    text: list[str] = []
    for number, puzzle in enumerate(report.puzzles, 1):
        text += ["", f"{number}. {puzzle.position}"] if text else [f"{number}. {puzzle.position}"]
        text += _indented([*puzzle.board, wording.task(report, puzzle)], "   ")
    answers = [f"{n}. {wording.answer(report, p)}" for n, p in enumerate(report.puzzles, 1)]
    text = text and [wording.puzzles_remark(report), "", *text]
    return [*_indented(text), "", "Answers:", *_indented(answers)] if text else []


def _table(grid: wording.Grid) -> list[str]:
    """A long name goes on below its row. The last cell of a short row widens no column."""
    rows, width, text = [grid.head, *grid.rows], len(grid.head), list[str]()
    names = [wrap(printable(row[0]) * (len(row) > 1), _WIDEST_NAME) or [""] for row in rows]
    cells = [
        (name[0], *(row if len(row) == width else row[:-1])[1:]) for name, row in zip(names, rows)
    ]
    lined_up = columns([(*row, *[""] * width)[:width] for row in cells], grid.align)
    for line, row, name in zip(lined_up, rows, names):
        text.append(line if len(row) == width else f"{line}  {' '.join(row[-1].splitlines())}")
        text += _indented(name[1:], "    ")
    return [*text, "", *_indented([f"{name}: {meaning}" for name, meaning in grid.key.items()])]


def _indented(text: list[str], indent: str = "  ") -> list[str]:
    return [indent + line if line else line for line in text]
