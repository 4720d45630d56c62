"""What `zermelo.trees` finds, as tables and as JSON."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from textwrap import wrap
from typing import Any, TypeAlias

from zermelo.cli.output import columns
from zermelo.model.json_numbers import nearest_number
from zermelo.model.text import counted, value_text
from zermelo.trees.analysis import Analysis
from zermelo.trees.capture_tree import Capture
from zermelo.trees.minimal_tree import Minimal
from zermelo.trees.ordered_tree import Ordered
from zermelo.trees.random_tree import Random

Found: TypeAlias = Ordered | Minimal | Random | Capture | Analysis

_ROWS = 40  # of a table. --json has them all
_DIGITS = 30  # a longer number is rounded
_WIDTH = 96
_UNKNOWN = "-"


def record(found: Found) -> dict[str, Any]:
    fields = {key: value for key, value in vars(found).items() if key not in ("game", "drawing")}
    if isinstance(found, Ordered | Analysis):
        fields["exact"] = found.value
    if isinstance(found, Ordered):
        fields["exact_limit"] = found.limit
    return {key: _plain(value, key) for key, value in fields.items()}


def _plain(value: Any, key: Any = "") -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {k if isinstance(k, str) else value_text(k): _plain(v, k) for k, v in value.items()}
    if isinstance(value, list):
        return [*map(_plain, value)]
    if key in ("exact", "exact_limit") and value is not None:
        return value_text(Fraction(value))
    return nearest_number(value) if isinstance(value, Fraction | Decimal) else value


def lines(found: Found) -> list[str]:
    match found:
        case Ordered():
            sections = [*_ordered(found)]
        case Minimal():
            sections = [*_minimal(found)]
        case Random():
            sections = [*_random(found)]
        case Capture():
            sections = [*_capture(found)]
        case Analysis():
            sections = [*_analysis(found)]
    sections += [wrap(found.note, _WIDTH)] if found.note else []
    return [line for section in sections for line in ("", *section)][1:]


def _ordered(found: Ordered) -> Iterator[list[str]]:
    depth, excess = found.game.depth, (found.value - found.limit) * 3 * 2**found.game.depth
    rows = [
        ("by formula", _fraction(found.value), f"{found.limit} + {excess}/(3 * 2^{depth})"),
        ("by search", _UNKNOWN if found.searched is None else _fraction(found.searched), ""),
        ("limit", _fraction(found.limit), f"{1 - found.limit} with the other player at the root"),
    ]
    root = "Min" if found.game.root else "Max"
    yield [f"The ordered tree of depth {depth}, with {root} at the root", *columns(rows, "<<<")]


def _minimal(found: Minimal) -> Iterator[list[str]]:
    depth, (a, b) = found.game.depth, found.game.branching
    up, down = (depth + 1) // 2, depth // 2
    shuffled = _UNKNOWN if found.random is None else f"{found.random:,.1f}"
    rows = [
        ("order", "formula", "searched", ""),
        ("best", _count(found.leaves), _count(found.searched), f"{b}^{down} + {a}^{up} - 1"),
        (
            "random",
            "",
            shuffled,
            f"the mean of {counted(found.trials, 'tree')}" * bool(found.trials),
        ),
        ("worst", _count(found.worst), _count(found.worst_searched), f"{a}^{up} * {b}^{down}"),
    ]
    title = f"The leaves that alpha-beta visits at depth {depth}, with branching {a} for Max"
    yield [f"{title} and {b} for Min", *columns(rows, "<>><")]
    union = ["In the best order they are two strategies, which share the first leaf"]
    for side, size in found.strategy_leaves.items():
        names = found.strategies[side] if found.strategies else []
        union += [f"  {side.title()}'s has {_count(size)}"]
        union += wrap(
            "  ".join(_first(names)), _WIDTH, initial_indent="    ", subsequent_indent="    "
        )
    yield union


def _random(found: Random) -> Iterator[list[str]]:
    tree, b = found.game, found.game.branching[0]
    limit = "alternates between P and 1 - P" if found.limit is None else f"tends to {found.limit}"
    side = {None: "at", 0: "below", 1: "above"}[found.limit]
    summary = [
        ("root is 1", _chance(found.probability), "by the recurrence"),
        ("threshold", _chance(found.threshold), f"P is {side} it, so the root {limit}"),
    ]
    if found.standard_error is not None:
        error = f"with a standard error of {found.standard_error:.2g}"
        summary += [
            ("simulated", _chance(found.simulated), f"{counted(found.trials, 'tree')}, {error}")
        ]
    if found.searched_trials:
        first = f"the first {counted(found.searched_trials, 'tree')}, by alpha-beta"
        summary += [("searched", _chance(found.searched), first)]
    title = f"The random tree of depth {tree.depth}, with branching {b} and P = {tree.p:.6g}"
    yield [title, *columns(summary, "<<<")]
    rows = [
        (
            str(level.height),
            (level.player or "leaf").title(),
            _chance(level.probability),
            _chance(level.simulated),
            _short(level.exact),
        )
        for level in found.levels
    ]
    if len(rows) > _ROWS:
        rows[_ROWS - 2 : -2] = [("...", "", "", "", "")]
    heads = "height", "node", "recurrence", "simulated", "exactly"
    yield ["The chance of a 1, level by level", *columns([heads, *rows], "><<<<")]


def _capture(found: Capture) -> Iterator[list[str]]:
    solved = _UNKNOWN if found.solved is None else value_text(found.solved)
    rows = [("value by formula", str(found.value)), ("value by solving", solved)]
    yield [f"The capture tree of depth {found.game.depth}", *columns(rows, "<>")]
    yield from _defenses(found)
    walked = found.conspiracy_counted or {}
    numbers = [
        (value_text(target), _count(number), _count(walked.get(target)))
        for target, number in found.conspiracy.items()
        if abs(int(target) - found.value) <= _ROWS // 2
    ]
    table = columns([("target", "formula", "counted"), *numbers], ">>>")
    yield ["Conspiracy numbers", *table, *_more(len(found.conspiracy) - len(numbers))]


def _analysis(found: Analysis) -> Iterator[list[str]]:
    yield [f"The value is {value_text(found.value)}"]
    yield from _defenses(found)
    nearest = sorted(found.conspiracy, key=found.conspiracy.__getitem__)[:_ROWS]
    rows = [(value_text(target), _count(found.conspiracy[target])) for target in sorted(nearest)]
    table = columns([("target", "leaves"), *rows], ">>")
    yield ["Conspiracy numbers", *table, *_more(len(found.conspiracy) - len(rows))]


def _defenses(found: Capture | Analysis) -> Iterator[list[str]]:
    if found.drawing:
        yield ["Backed-up values, where Max moves at ▲ and Min at ▼", *found.drawing]
    for side, names in (found.defenses or {}).items():
        rows: list[Sequence[str]] = [(name or "root",) for name in names[:_ROWS]]
        if found.conspiracy_depths:
            depths = map(str, found.conspiracy_depths[side])
            rows = [("leaf", "conspiracy depth"), *((*row, d) for row, d in zip(rows, depths))]
        yield [f"{side.title()}'s defense", *columns(rows, "<>"), *_more(len(names) - _ROWS)]


def _more(hidden: int) -> list[str]:
    return [f"  and {hidden:,} more, in --json"] if hidden > 0 else []


def _first(names: list[str]) -> list[str]:
    return [*names[:_ROWS], *map(str.strip, _more(len(names) - _ROWS))]


def _count(number: int | None) -> str:
    if number is None:
        return _UNKNOWN
    return f"{number:,}" if number < 10**18 else f"about {Decimal(number):.3e}"


def _chance(chance: float | None) -> str:
    if chance is None:
        return _UNKNOWN
    return f"{chance:.3e}" if 0 < chance < 1e-4 else f"{chance:.6f}"


def _short(exact: Fraction | None) -> str:
    return "" if exact is None or len(text := value_text(exact)) > _DIGITS else text


def _fraction(exact: Fraction) -> str:
    return " = ".join(filter(None, (_short(exact), f"{float(exact):.6f}")))
