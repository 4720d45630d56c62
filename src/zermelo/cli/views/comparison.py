"""What `verify` says of a table, as text and as JSON."""

from typing import Any

from zermelo.model.text import counted
from zermelo.tools.comparing import Comparison, Fault

_MOST_LISTED = 50


def lines(comparison: Comparison) -> list[str]:
    path, faults, rows = comparison.path, comparison.faults, comparison.rows
    wrong = comparison.wrong_rows
    verdict = f"{wrong:,} {'is' if wrong == 1 else 'are'} wrong" if wrong else "none is wrong"
    if not wrong and (comparison.unchecked or comparison.ignored):
        verdict += " in the columns that were checked"
    text = [f"{path} has {counted(rows, 'row')}, and {verdict}."]
    text += [f"  line {f.line}: {f.position} {_problem(f)}" for f in faults[:_MOST_LISTED]]
    if len(faults) > _MOST_LISTED:
        text.append(f"  and {len(faults) - _MOST_LISTED:,} more, which --json lists")
    covered, positions = comparison.covered, comparison.positions
    share = 1000 * covered // positions / 10  # rounded down, so that 100% means all
    text.append(f"It covers {covered:,} of the game's {positions:,} positions ({share:g}%).")
    text.append(f"Columns checked: {', '.join(comparison.checked)}.")
    for column in comparison.unchecked:
        text.append(f"The {column} column was not checked: most of it follows another convention.")
    if comparison.ignored:
        text.append(f"Columns ignored: {', '.join(comparison.ignored)}.")
    if comparison.other_side_fits:
        text.append(
            "Most values are right from the first player's side. Try without --relative."
            if comparison.relative
            else "Most values are right from the mover's side. Try --relative."
        )
    return text


def record(comparison: Comparison) -> dict[str, Any]:
    return {
        "right": comparison.is_right,
        "rows": comparison.rows,
        "wrong_rows": comparison.wrong_rows,
        "faults": [fault._asdict() for fault in comparison.faults],
        "covered": comparison.covered,
        "positions": comparison.positions,
        "checked": comparison.checked,
        "unchecked": comparison.unchecked,
        "ignored": comparison.ignored,
        "relative": comparison.relative,
        "other_side_fits": comparison.other_side_fits,
    }


def _problem(fault: Fault) -> str:
    if fault.column == "position":
        return "cannot be reached"
    given = f"the {fault.column} {fault.given}" if fault.given else f"no {fault.column}"
    if fault.column.endswith("_rank"):
        return f"has {given}, which does not show that play makes progress"
    if not fault.right:
        return f"has {given}, but should have none"
    if fault.column == "move":
        return f"has {given}, which does not guarantee the value; {fault.right} does"
    return f"has {given}, but the right one is {fault.right}"
