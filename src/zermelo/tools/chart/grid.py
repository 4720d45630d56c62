"""The positions of a chart: two fields vary, and the others are fixed."""

from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from zermelo.api.solution import Solution
from zermelo.formats.parameters import RANGE
from zermelo.model import notation
from zermelo.model.columns import Field, common_fields
from zermelo.model.errors import ZermeloError, nearest, quoted
from zermelo.model.playouts import sample_positions
from zermelo.model.presenter import Presenter
from zermelo.model.types import CHANCE, Payoff, Position
from zermelo.store.sampling import spread_positions

MOST_CELLS = 1_000_000
_SAMPLE, _MARGIN = 20_000, 8


class Axis(NamedTuple):
    name: str
    items: Sequence[Any]

    @property
    def labels(self) -> list[str]:
        return list(map(text_of, self.items))


class Cell(NamedTuple):
    value: Payoff
    move: str | None  # None at an end, and where chance moves
    turn: int


class Chart(NamedTuple):
    x: Axis
    y: Axis
    fixed: dict[str, str]
    cells: list[list[Cell | None]]  # a row for each y. None where there is no solved position
    is_scored: bool  # or else each position is simply won, drawn or lost


def chart_of(solution: Solution, x: str, y: str, fixed: Mapping[str, str]) -> Chart:
    """An axis is a field's name, perhaps with a range, as in pot=0..50."""
    grid = _Grid(solution)
    (across, xs), (up, ys) = grid.axis(x), grid.axis(y)
    if len({across.name, up.name, *fixed}) < 2 + len(fixed):
        raise ZermeloError("Name each field once: as --x, as --y, or with --fix.")
    base = grid.base(fixed)
    if len(xs) * len(ys) > MOST_CELLS:
        raise ZermeloError(
            f"That makes {len(xs) * len(ys):,} cells, and the limit is {MOST_CELLS:,}. Give a "
            f"range, as in --x {across.name}=0..100."
        )
    cells = grid.cells([across.put(up.put(base, b), a) for b, a in product(ys, xs)])
    others = (field for field in grid.fields.values() if field not in (across, up))
    held = {field.name: text_of(field.of(base)) for field in others}
    if not (filled := [divmod(place, len(xs)) for place, cell in enumerate(cells) if cell]):
        settings = " ".join(f"{name}={text}" for name, text in held.items()) or "these ranges"
        raise ZermeloError(f"No solved position has {settings:.300}. Choose others with --fix.")
    # A symmetry may take any position beyond the goal for an end, so those show only as a rim.
    chosen = [divmod(place, len(xs)) for place, cell in enumerate(cells) if cell and cell.move]
    down, along = (
        slice(max(min(places), min(inner) - 1), min(max(places), max(inner) + 1) + 1)
        for places, inner in zip(zip(*filled), zip(*chosen or filled))
    )
    rows = [cells[first : first + len(xs)][along] for first in range(0, len(cells), len(xs))]
    table = solution.core.table
    is_scored = table.has_chance or table.is_scored
    return Chart(Axis(across.name, xs[along]), Axis(up.name, ys[down]), held, rows[down], is_scored)


def text_of(item: Any) -> str:
    return item if isinstance(item, str) else notation.show(item)


class _Grid:
    def __init__(self, solution: Solution) -> None:
        self._solution, self._rules = solution, Presenter(solution.core.rules)
        stored = list(islice(spread_positions(solution.core.table), _SAMPLE))
        played = sample_positions(self._rules, 2000)
        # Positions of another build than those that are stored cannot be on the chart.
        classes = set(map(type, stored[:100]))
        self._sample = [*(p for p in played if type(p) in classes), *stored]
        self.fields = {field.name: field for field in common_fields(self._sample, cells=True)}

    def axis(self, text: str) -> tuple[Field, Sequence[Any]]:
        name, equals, span = text.partition("=")
        field = self._field(name)
        if equals:
            if not (ends := RANGE.fullmatch(span)) or int(ends[1]) > int(ends[2]):
                raise ZermeloError(f"Cannot read the range {quoted(span)}. Write it like 0..50.")
            return field, range(int(ends[1]), int(ends[2]) + 1)
        seen = set(map(field.of, self._sample))
        if any(type(item) is not int for item in seen):
            return field, sorted(seen, key=text_of)
        margin = _MARGIN + (max(seen) - min(seen)) // _MARGIN  # for what the sample has missed
        return field, range(max(min(seen) - margin, min(*seen, 0) * 2), max(seen) + margin)

    def base(self, fixed: Mapping[str, str]) -> Position:
        """A field that is not named is as it is at the first choice of a game."""
        choices = (p for p in self._sample if self._has_choice(p))
        base = next(choices, self._sample[0])
        for name, text in fixed.items():
            field, text = self._field(name), {"true": "True", "false": "False"}.get(text, text)
            try:
                item = notation.parse(text, list(dict.fromkeys(map(field.of, self._sample))))
            except ValueError as error:
                raise ZermeloError(f"Cannot read {name}={text}: {error}.") from None
            base = field.put(base, item)
        return base

    def cells(self, positions: list[Position]) -> list[Cell | None]:
        bulk, rules = self._solution.bulk, self._rules
        places = [i for i, entry in enumerate(bulk.entries(positions, must_hold=False)) if entry]
        held, cells = [positions[i] for i in places], list[Cell | None]([None] * len(positions))
        answers = zip(self._solution.values(held).tolist(), self._solution.best_moves(held))
        for place, p, (value, move) in zip(places, held, answers):
            cells[place] = Cell(
                value, None if move is None else rules.spell(p, move), rules.turn(p)
            )
        return cells

    def _has_choice(self, p: Position) -> bool:
        return bool((expansion := self._rules.expand(p)).moves) and expansion.turn != CHANCE

    def _field(self, name: str) -> Field:
        if (name := name.strip()) not in self.fields:
            raise ZermeloError(
                f"A position has no field {quoted(name)}.{nearest(name, self.fields)} "
                f"Its fields are: {', '.join(self.fields):.500}."
            )
        return self.fields[name]
