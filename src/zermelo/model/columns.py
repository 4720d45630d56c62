"""The fields of many positions, as named columns."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from zermelo.model import records
from zermelo.model.frozen.forms import Frozen, Kind
from zermelo.model.types import Position

Step = int | str  # a place in a record, or a key in the pairs of a frozen dict
_WRAPPED = "position"  # the field in which a variant keeps its game's own


class Field(NamedTuple):
    name: str
    path: tuple[Step, ...]

    def of(self, position: Position) -> Any:
        for step in self.path:
            position = _part(position, step)
        return position

    def column(self, positions: list[Position]) -> list[Any]:
        for step in self.path:
            is_quick = isinstance(step, int) and all(
                getattr(cls, "__getitem__", None) is tuple.__getitem__
                for cls in set(map(type, positions))
            )
            positions = list(
                map(itemgetter(step) if is_quick else partial(_part, step=step), positions)
            )
        return positions

    def put(self, position: Position, value: Any) -> Position:
        if not self.path:
            return value
        step, *rest = self.path
        part = Field("", tuple(rest)).put(_part(position, step), value)
        if isinstance(step, str):
            return tuple((key, part if key == step else old) for key, old in position)
        parts = records.fields(position) or ()
        return records.build(type(position), (*parts[:step], part, *parts[step + 1 :]))


def common_fields(positions: Sequence[Position], cells: bool = False) -> list[Field]:
    """Those that all of them have. A row inside a position is one field, or else its `cells`.

    A named field has its name, as in `turn` or `hand.size`. Others are numbered: `p0`, `board.3`.
    """

    def fields(values: list[Any], name: str, path: tuple[Step, ...]) -> Iterator[Field]:
        alike = {tuple(_steps(value)) for value in _one_of_each(values)}
        steps = alike.pop() if len(alike) == 1 else ()
        if not steps or (name and not cells and isinstance(steps[0][0], int)):
            yield Field(name or _WRAPPED, path)
            return
        for label, more in steps:
            parts = Field("", more).column(values)
            own = f"{name}.{label}" if name else f"p{label}" if isinstance(label, int) else label
            yield from fields(parts, "" if own == _WRAPPED else own, (*path, *more))

    found = list(fields(list(positions), "", ()))
    names = [field.name for field in found]
    return [
        field._replace(name=f"{field.name}.{names[:place].count(field.name)}")
        if field.name in names[:place]
        else field
        for place, field in enumerate(found)
    ]


def _one_of_each(values: list[Any]) -> list[Any]:
    """Enough of the values to show every way in which they are built."""
    classes = set(map(type, values))
    if any(issubclass(cls, Frozen) for cls in classes):
        return values
    if tuple in classes:
        return list({type(v) if type(v) is not tuple else len(v): v for v in values}.values())
    return list(dict(zip(map(type, values), values)).values())


def _steps(value: Any) -> Iterator[tuple[Step, tuple[Step, ...]]]:
    """Each part's name or number, and the way to it."""
    cls: type = type(value)
    if not isinstance(value, Frozen):
        labels: Sequence[Step] = records.field_names(cls) or range(len(records.fields(value) or ()))
        yield from ((label, (place,)) for place, label in enumerate(labels))
        return
    if value.form.kind is Kind.DICT and all(type(key) is str for key, _ in value[1]):
        yield from ((key, (1, key)) for key in sorted(key for key, _ in value[1]))
    elif value.form.kind in (Kind.SEQUENCE, Kind.ARRAY):
        yield from ((place, (1, place)) for place in range(len(value[1])))
    elif value.form.kind is not Kind.OBJECT:
        return
    yield from ((name, (2, place)) for place, name in enumerate(value.form.names))


def _part(value: Any, step: Step) -> Any:
    return dict(value)[step] if isinstance(step, str) else (records.fields(value) or ())[step]
