"""Control flow: paths split, carry their own variables, and meet again."""

import enum
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial, wraps
from itertools import filterfalse
from typing import Any, NamedTuple

from zermelo.compiler.core import ir, tables
from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context, Frame, Items, Variables
from zermelo.compiler.core.static_types import FORGOTTEN, NESTS_DEEPER, convert, join, join_all
from zermelo.compiler.core.values import (
    NONE,
    UNBOUND,
    Const,
    Opaque,
    Pick,
    Scalar,
    Union,
    Value,
    is_data,
    rebuild,
    scalars,
)

Path = Callable[[], Value | None]
Operation = Callable[..., Value | None]

_RESULT = "result"
_MOST_TRIALS = 12
_MOST_CARRIED = 4  # scalars of a list that a loop changes. With more it is read from memory
_NOT_PLAIN = frozenset([Opaque, Pick, Union])


class _Arrival(NamedTuple):
    block: ir.Block
    variables: Variables


class JoinPoint:
    """A place that several paths lead to, each with a value."""

    def __init__(self, c: Context) -> None:
        self._c, self._depth, self.function = c, len(c.unordered), c.function
        self._arrivals: list[_Arrival] = []

    def arrive(self, value: Value | None = None) -> DeadEnd:
        """End the current path here. Raise the result."""
        c = self._c
        if len(c.unordered) > self._depth:
            return c.unordered[-1].leave(self, value or NONE)  # type: ignore[no-any-return]
        self._arrivals.append(_Arrival(c.b.block, {**c.variables, _RESULT: value or NONE}))
        c.on_rollback(self._arrivals.pop)
        return DeadEnd()

    def follow(self, path: Path) -> None:
        """Compile a path, which arrives here unless it ends elsewhere."""
        with suppress(DeadEnd):
            self.arrive(path())

    def open(self) -> Value:
        """Go on from here, with the variables and the value of whichever path was taken."""
        c, arrivals = self._c, list(self._arrivals)
        if not arrivals:
            raise DeadEnd
        if len(arrivals) == 1:
            c.b.block = arrivals[0].block
            c.variables = dict(arrivals[0].variables)
        else:
            c.variables = self._merge(arrivals)
        return c.variables.pop(_RESULT)

    def _merge(self, arrivals: list[_Arrival]) -> Variables:
        c, merged, static_types = self._c, dict(arrivals[0].variables), {}
        for key in _differing([arrival.variables for arrival in arrivals]):
            values = [_held(arrival.variables, key) for arrival in arrivals]
            is_kept = key == _RESULT or _may_be_unbound(c, key)
            if is_kept or not any(value is UNBOUND for value in values):
                static_types[key] = join_all(c, values)
            else:
                merged.pop(key, None)
        block, incoming = c.block(), []
        for arrival in arrivals:
            c.b.block = arrival.block
            with suppress(DeadEnd):
                incoming.append(_leave_for(c, block, arrival.variables, static_types))
        c.b.block = block
        if not incoming:
            c.b.unreachable()
            raise DeadEnd
        rows, sources = zip(*incoming)
        leaves = (c.b.merge(column, sources) for column in zip(*rows))
        return merged | {key: rebuild(kind, leaves, block) for key, kind in static_types.items()}


def branch(c: Context, condition: Scalar, then: Path, otherwise: Path = lambda: None) -> Value:
    if condition.known is not None:
        return (then() if condition.known else otherwise()) or NONE
    blocks = c.block(), c.block()
    c.b.cbranch(condition, *blocks)
    return _follow_each(c, blocks, (then, otherwise))


def switch(c: Context, index: Scalar, paths: Sequence[Path]) -> Value:
    if index.known is not None:
        return paths[index.known]() or NONE
    blocks = [c.block() for _ in paths]
    c.b.switch(index, blocks)
    return _follow_each(c, blocks, paths)


def cases(c: Context, values: Sequence[Value], operation: Operation) -> Value:
    """Apply an operation to plain values: once for each variant of any Union among them."""

    def known(*values: Value) -> Value | None:
        for value in values:
            if isinstance(value, Opaque):
                raise needed(c, value)
        return operation(*values)

    if _NOT_PLAIN.isdisjoint(map(type, values)):
        return operation(*values) or NONE
    return each_variant(c, values, known)


def needed(c: Context, value: Opaque) -> DeadEnd:
    """A value that was not worked out is used after all. Raise the result."""
    if value.is_text and not c.facts.reads_text:
        c.facts.reads_text = c.facts.learnt = True
    return c.bail_out(value.reason, value.advice, value.place)


def by_cases(operation: Operation) -> Callable[..., Value]:
    """Decorates a function of the Context and values, so that it is only given plain ones."""

    @wraps(operation)
    def apply(c: Context, /, *values: Value, **named: Value) -> Value:
        return cases(c, values, partial(operation, c, **named))

    return apply


def cases_or_opaque(c: Context, values: Sequence[Value], operation: Operation) -> Value:
    """The same for an operation with no effects, which can be put off along with an operand."""

    def known(*values: Value) -> Value | None:
        return next((v for v in values if isinstance(v, Opaque)), None) or operation(*values)

    return each_variant(c, values, known)


def each_variant(c: Context, values: Sequence[Value], operation: Operation) -> Value:
    for place, value in enumerate(values):
        if isinstance(value, Pick) and _needs_branch_per_class(value):
            value = tables.by_class(c, value)
        if isinstance(value, Union):
            rows = [[*values[:place], variant, *values[place + 1 :]] for variant in value.variants]
            return switch(c, value.ir, [partial(each_variant, c, row, operation) for row in rows])
    return operation(*values) or NONE


def loop(c: Context, body: Callable[[], object], *counters: "Counter") -> DeadEnd:
    """Repeat `body`, which leaves by arriving at some JoinPoint. Raise the result.

    Which variables change, and what they come to hold, is found by trial: compile the body, and
    if what comes round to the top does not fit there, take it back and widen the top.
    Naming the counters that are sure to change saves a trial.
    """
    known = c.facts.loops.setdefault(site := c.site("loop"), {})
    for facts in (forgotten := c.facts.forgotten.setdefault(site, set())):
        c.forget_items(facts)
    carried = {key: known[name_of(key)] for key in c.variables if name_of(key) in known}
    carried |= {counter.key: counter.value for counter in counters}
    lost: set[Hashable] = set()  # such as a generator that the body uses up
    for _ in range(_MOST_TRIALS):
        mark = c.mark()
        carried = {k: join(c, t, c.variables.get(k, UNBOUND)) for k, t in carried.items()}
        try:
            header, phis = _enter(c, carried, lost)
            top = dict(c.variables)
            body()
        except DeadEnd:
            return DeadEnd()
        wider, newly_lost = _loop_changes(c, top, carried)
        if not wider and not newly_lost:
            known.update(
                {name_of(k): kind for k, kind in carried.items() if not isinstance(k, Items)}
            )
            with suppress(DeadEnd):
                leaves, source = _leave_for(c, header, c.variables, carried)
                for phi, scalar in zip(phis, leaves):
                    phi.add_incoming(scalar, source)
            return DeadEnd()
        c.rollback(mark)
        lost |= newly_lost
        forgotten |= {key.facts for key in newly_lost if isinstance(key, Items)}
        carried = {key: value for key, value in (carried | wider).items() if key not in lost}
    return c.bail_out(*NESTS_DEEPER)


class Counter:
    """A variable of the compiler's own, which follows paths as the user's do."""

    def __init__(self, c: Context, key: Hashable) -> None:
        self._c, self.key = c, key

    @property
    def value(self) -> Value:
        return self._c.variables[self.key]

    @value.setter
    def value(self, value: Value) -> None:
        self._c.variables[self.key] = value


@contextmanager
def counter(c: Context, name: str, start: Value) -> Iterator[Counter]:
    key = (object(), c.site(name))
    c.variables[key] = start
    try:
        yield Counter(c, key)
    finally:
        c.variables.pop(key, None)


def _needs_branch_per_class(choice: Pick) -> bool:
    """Whether it is worth a branch for each class. None among strings or enums is not."""
    classes = choice.options.classes
    return len(classes) > 1 and not all(issubclass(k, str | enum.Enum | None) for k in classes)


def _differing(paths: list[Variables]) -> Iterable[Hashable]:
    """The variables that are not the very same on all paths."""
    first, keys = paths[0], []
    for other in paths[1:]:
        keys += [key for key, value in first.items() if other.get(key) is not value]
        keys += filterfalse(first.__contains__, other)
    return dict.fromkeys(keys)


def _held(variables: Variables, key: Hashable) -> Value:
    """A Stream's `run` is the key of whether it is still unused."""
    return variables.get(key) or (Const(False) if callable(key) else UNBOUND)


def _follow_each(c: Context, blocks: Sequence[ir.Block], paths: Sequence[Path]) -> Value:
    join_point, variables = JoinPoint(c), c.variables
    for block, path in zip(blocks, paths):
        c.b.block = block
        c.variables = dict(variables)
        join_point.follow(path)
    return join_point.open()


def _leave_for(
    c: Context, block: ir.Block, variables: Variables, static_types: Variables
) -> tuple[list[Scalar], ir.Block]:
    leaves = _leaves(c, variables, static_types)
    c.b.branch(block)
    return leaves, c.b.block


def _leaves(c: Context, variables: Variables, static_types: Variables) -> list[Scalar]:
    values = [
        convert(c, _held(variables, key), static_type) for key, static_type in static_types.items()
    ]
    return [scalar for value in values for scalar in scalars(value)]


def _enter(c: Context, carried: Variables, lost: set[Hashable]) -> tuple[ir.Block, list[Scalar]]:
    leaves = _leaves(c, c.variables, carried)
    source, header = c.b.block, c.block()
    c.b.branch(header)
    c.b.block = header
    phis = [c.b.phi(scalar.type) for scalar in leaves]
    for phi, scalar in zip(phis, leaves):
        phi.add_incoming(scalar, source)
    rest = iter(phis)
    c.variables = {key: value for key, value in c.variables.items() if key not in lost}
    c.variables |= {key: rebuild(static_type, rest, header) for key, static_type in carried.items()}
    return header, phis


def _loop_changes(
    c: Context, top: Variables, carried: Variables
) -> tuple[Variables, set[Hashable]]:
    wider = {}
    for key, value in c.variables.items():
        if key not in top:
            if _may_be_unbound(c, key) and _is_running(c, key):
                wider[key] = value if is_data(value) else FORGOTTEN
        elif key in carried or not is_unchanged(value, top[key]):
            # Each trial makes its functions afresh, so no type would ever hold them.
            static_type = join(c, top[key], value) if is_data(value) else FORGOTTEN
            if key not in carried or static_type != carried[key]:
                wider[key] = static_type
    boards = {
        k for k, v in wider.items() if isinstance(k, Items) and len(scalars(v)) > _MOST_CARRIED
    }
    return wider, top.keys() - c.variables.keys() | boards


def is_unchanged(value: Value | None, before: Value) -> bool:
    return value is before or (isinstance(value, Const) and value == before)


def name_of(key: Any) -> Any:
    """A variable's name in a form that outlasts its frame."""
    if not isinstance(key, tuple):
        return key
    return (key[0].path, key[1]) if isinstance(key[0], Frame) else key[1]


def _may_be_unbound(c: Context, key: Any) -> bool:
    """A variable set on some paths only is dropped, unless an earlier pass saw it read."""
    is_users = isinstance(key, tuple) and isinstance(key[0], Frame)
    return is_users and (key[0].node, key[1]) in c.facts.maybe_unbound


def _is_running(c: Context, key: Any) -> bool:
    return any(frame is key[0] for frame in c.frames())
