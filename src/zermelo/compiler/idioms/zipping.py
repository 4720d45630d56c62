"""zip. One row drives the loop, and the others are indexed."""

import operator
from collections import deque
from collections.abc import Sequence

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch, cases, counter
from zermelo.compiler.core.values import Const, List, Scalar, Site, Stream, Tuple, Value, Vec
from zermelo.compiler.operations import comparison, iteration, numbers, operators, sequences
from zermelo.compiler.operations.inheritance import as_built_in
from zermelo.compiler.operations.iteration import Body
from zermelo.compiler.operations.rewrites import primitive

_FALSE = Const(False)
_TWO = "zip() is given two generators", "Make a list of one of them"


@primitive(zip)
def zip_(c: Context, *rows: Value, strict: Value = _FALSE) -> Value:
    rows = tuple(c.call(Const(iter), [row]) if _is_deque(row) else row for row in rows)
    streams = [place for place, row in enumerate(rows) if isinstance(row, Stream)]
    lazy = [place for place in streams if not iteration.is_steady(rows[place])]
    if len(lazy) > 1:
        raise c.bail_out(*_TWO)
    lead, site = [*lazy, *streams, 0][0], c.site()

    def run(body: Body, strict: Value, *rows: Value) -> None:
        if rows:
            others = [_random_access(c, row, (site, i)) for i, row in enumerate(rows) if i != lead]
            cases(c, others, lambda *plain: _zip(c, rows[lead], lead, plain, strict, body))

    pure = all(map(iteration.is_steady, rows))
    return iteration.new_stream(c, iteration.watching(c, Stream((strict, *rows), run, pure)))


def _is_deque(row: Value) -> bool:
    """One that the rules have built. It may change during the loop, so it has to lead."""
    return isinstance(row, List) and row.cls is deque


def _random_access(c: Context, row: Value, site: Site) -> Value:
    def plain(row: Value) -> Value:
        row = as_built_in(c, row, "__iter__") if isinstance(row, Tuple | Vec) else row
        if _is_deque(row) or not (sequences.is_sequence(row) or iteration.is_steady(row)):
            raise c.bail_out("zip() is given a set, a dict or a generator", "Make a list of it")
        return iteration.indexable(c, row, site)

    return cases(c, [row], plain)


def _zip(
    c: Context, leader: Value, lead: int, others: Sequence[Value], strict: Value, body: Body
) -> None:
    done = JoinPoint(c)
    with counter(c, "zip", Const(0)) as place:

        def is_used_up(row: Value) -> Scalar:
            length = numbers.int_value(sequences.length(c, row))
            return operators.truth(c, comparison.compare(c, operator.ge, place.value, length))

        def leave() -> None:
            c.require(c.b.not_(operators.truth(c, strict)), "zip() is uneven")
            raise done.arrive()

        def stop_at_end_of(rows: Sequence[Value]) -> None:
            for row in rows:
                branch(c, is_used_up(row), leave)

        def each(item: Value) -> None:
            stop_at_end_of(others)
            items = [sequences.item(c, row, numbers.as_index(c, place.value)) for row in others]
            place.value = operators.binary(c, operator.add, place.value, Const(1))
            body(sequences.make(c, [*items[:lead], item, *items[lead:]]))
            stop_at_end_of(asked_first)

        def whole() -> None:
            stop_at_end_of(asked_first)
            iteration.iterate(c, leader, each)
            for row in others if strict != _FALSE else ():
                branch(c, is_used_up(row), lambda: None, leave)

        # Python takes nothing more from a generator once a row before it has run out.
        asked_first = others[:lead] if strict == _FALSE else ()
        done.follow(whole)
        done.open()
