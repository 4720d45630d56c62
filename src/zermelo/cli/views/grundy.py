"""What `grundy` says, to a program and to a person."""

from textwrap import wrap
from typing import Any

from zermelo.cli.output import columns
from zermelo.cli.views.move_table import move_table
from zermelo.model.blame import move_text
from zermelo.model.presenter import Presenter
from zermelo.model.text import counted
from zermelo.tools.grundy.periods import Period
from zermelo.tools.grundy.values import Grundy

_VALUES_SHOWN, _LOSING_SHOWN, _WIDEST_ROW = 400, 60, 34


def record(name: str, found: Grundy) -> dict[str, Any]:
    return {
        "game": name,
        "value": found.value(),
        "moves": [{"move": move_text(move.move), "value": move.value} for move in found.moves()],
        "heaps": found.heaps,
        "losing": found.losing,
        "period": found.period and found.period._asdict(),
        "positions": found.positions,
        "engine": found.engine,
        "trusted": found.trusted,
    }


def lines(title: str, found: Grundy) -> list[str]:
    rules, value = Presenter(found.rules), found.value()
    text = [
        *rules.draw(rules.start),
        f"{title}: the Grundy value of {rules.describe(rules.start)} is {value:,}, so the player "
        f"to move {'wins' if value else 'loses'}.",
    ]
    if winning := [
        (m.move, rules.describe(rules.own(m.position))) for m in found.moves() if not m.value
    ]:
        table = move_table(rules, rules.start, ("move", "leaves"), winning, "<<")
        text += ["", "The winning moves, which leave the value 0:", *table]
    if found.heaps and found.losing is not None:
        text += ["", "The value of each heap:", *_heaps(found.heaps, found.period), ""]
        text += [*_losing(found.losing), *wrap(_period(found.period, len(found.heaps) - 1), 100)]
    text += ["", f"{counted(found.positions, 'position')}. The rules ran {found.engine}."]
    return text + ["It rests on parts(), which was tested in random games."] * bool(found.trusted)


def _heaps(values: list[int], period: Period | None) -> list[str]:
    """A row is a whole number of periods, so that the columns repeat."""
    width = 10
    if period and period.length <= _WIDEST_ROW:
        width = period.length * -(-width // period.length)
    shown = [str(value) for value in values[: _VALUES_SHOWN // width * width]]
    rows = [
        [f"{first}:", *(shown[first : first + width] + [""] * width)[:width]]
        for first in range(0, len(shown), width)
    ]
    more = f"  ... and {len(values) - len(shown):,} more, which --json lists"
    return columns(rows, ">" * (width + 1)) + [more] * (len(shown) < len(values))


def _losing(heaps: list[int]) -> list[str]:
    more = f" and {len(heaps) - _LOSING_SHOWN:,} more" * (len(heaps) > _LOSING_SHOWN)
    listed = ", ".join(map(str, heaps[:_LOSING_SHOWN])) or "none"
    return wrap(f"The heaps at which the player to move loses: {listed}{more}.", 100)


def _period(period: Period | None, last: int) -> str:
    if period is None:
        return f"No period is seen up to heap {last:,}."
    seen = f"The values have period {period.length:,} from heap {period.start:,} on."
    if period.proved:
        return (
            f"{seen} That is proved, by the theorem of Guy and Smith, for the octal game "
            f"{period.code}, whose moves these rules give at every heap that was tried."
        )
    if period.needed:
        return f"{seen} That is only seen. To prove it, start from a heap of {period.needed:,}."
    return f"{seen} That is only seen, up to {last:,}: these are not the rules of an octal game."
