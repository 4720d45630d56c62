"""A function that calls itself cannot be compiled in place for ever: it becomes a native function.

Its parameters, and the variables that it shares with enclosing functions, go in and out through
memory. Their types are facts, which widen from pass to pass until every call fits. Functions
among them are not passed: there is a native function for each set of those.
"""

import ast
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from zermelo.compiler.core import arena, static_types
from zermelo.compiler.core.bailouts import ORDER, DeadEnd
from zermelo.compiler.core.code import Runtime
from zermelo.compiler.core.context import Context, Frame
from zermelo.compiler.core.ir import I16, I64, POINTER
from zermelo.compiler.core.values import (
    NONE,
    Cached,
    Closure,
    List,
    Site,
    Stream,
    Tuple,
    Value,
    children,
    is_data,
    parts,
    scalars,
)
from zermelo.compiler.operations import lists
from zermelo.compiler.operations.iteration import Body
from zermelo.compiler.syntax import replays, scopes
from zermelo.compiler.syntax.functions import Callee
from zermelo.compiler.syntax.replays import Key

_MOST_NESTED = 10  # a rewrite may be inside itself, as in any(any(...) ...), but is never recursive
_DEEPEST = 400  # deeper than this is left to the interpreter, which has a limit of its own
_MOST_STACK = 1 << 18  # bytes
_PASS_DATA = "Pass it only numbers, tuples and lists"


def outermost_call(c: Context, callee: Callee) -> Frame | None:
    """The frame where the recursion began, or None if this call is not recursive."""
    calls = [f for f in c.frames() if f.node is callee.node]
    if not callee.source.is_ours:
        whose = callee.enclosing, callee.source.function
        calls = [frame for frame in calls if (frame.enclosing, frame.source.function) == whose]
        return calls[-1] if calls else None
    if len(calls) >= _MOST_NESTED:
        reason = "the size of a product or a combination is large"
        raise c.bail_out(reason, "Write a loop for each item, or a recursive function")
    return None


def call_recursively(
    c: Context, callee: Callee, bound: dict[str, Value], root: Site, on_yield: Body | None
) -> Value:
    passed: dict[Key, Value] = dict([*bound.items(), *_shared_variables(c, callee, bound).items()])
    call = _Call(c, callee, root, passed, on_yield is not None)
    result, shared = call.emit()
    if on_yield is None:
        c.variables |= shared
        return result
    replays.replay(c, result, passed, on_yield)
    return NONE


@dataclass
class _Call:
    c: Context
    callee: Callee
    root: Site
    passed: dict[Key, Value]
    is_generator: bool

    def __post_init__(self) -> None:
        self._data = [key for key, value in self.passed.items() if is_data(value)]
        self._shared = [key for key in self._data if isinstance(key, tuple)]
        self._fixed = {key: value for key, value in self.passed.items() if key not in self._data}
        self._name = self.root, tuple(k if isinstance(k, str) else k[1] for k in self._data)

    def emit(self) -> tuple[Value, dict[Hashable, Value]]:
        """The result, and the shared variables as the call leaves them."""
        c = self.c
        inside = [part for value in self._fixed.values() for part in parts(value)]
        if any(scalars(part) or isinstance(part, Stream) for part in inside):
            reason = "a recursive function is given a generator, or a function that holds a value"
            raise c.bail_out(reason, _PASS_DATA)
        self._note_lists()
        given = self._conform("in", Tuple(tuple(self.passed[key] for key in self._data)))
        function = self._function(given)
        if (returned := c.facts.signatures.get((self._name, "out"))) is None:
            raise c.raises("a function calls itself for ever")
        memory = c.b.local(c.int_type, max(len(scalars(given)), len(scalars(returned)), 1))
        arena.write(c, given, memory)
        depth = c.b.add(c.function.depth or I64(0), I64(1))
        bailout = c.b.call(function, I16, *c.function.runtime, depth, memory)
        c.forget_items()
        c.require_else(c.b.icmp_signed("==", bailout, I16(0)), bailout)
        result, *after = children(arena.read(c, returned, memory))
        return result, dict(zip(self._shared, after))

    def _note_lists(self) -> None:
        """A loop over a set cannot follow what the function does with those that it is given."""
        c = self.c
        inside = (part for value in self.passed.values() for part in lists.parts_within(c, value))
        for items in (part for part in inside if c.unordered and isinstance(part, List)):
            lists.note(c, items, "items")
            facts = c.facts.lists[items.site]
            is_older = not all(loop.has_made(facts) for loop in c.unordered)
            if facts.changes_in_recursion and is_older and not isinstance(items.site, Cached):
                raise c.bail_out(*ORDER)

    def _conform(self, side: str, value: Value) -> Value:
        c, name = self.c, (self._name, side)
        static_type = c.facts.signatures[name] = static_types.widened(
            c, c.facts.signatures.get(name), value
        )
        return static_types.convert(c, value, static_type)

    def _function(self, given: Value) -> str:
        c = self.c
        key = self._name, tuple(self._shared), tuple(self._fixed.items())
        if key in c.outlined:
            return c.outlined[key]
        if sum(frame.node is self.callee.node for frame in c.frames()) > _MOST_NESTED // 2:
            raise c.bail_out("a recursive function makes a new function for each call", _PASS_DATA)
        outer, mark = (c.function, c.b, c.variables, c.unordered), c.mark()
        c.unordered = []
        kinds = [POINTER, POINTER, I64, POINTER, I64, POINTER]
        *runtime, depth, memory = c.begin_function(I16, kinds, f"recursive{len(c.outlined)}")
        c.function.runtime, c.function.depth = Runtime(*runtime), depth
        c.outlined[key] = c.b.function.name
        try:
            with suppress(DeadEnd):
                self._limit_depth(memory)
                outcome = self._body(children(arena.read(c, given, memory)))
                arena.write(c, self._conform("out", outcome), memory)
                c.b.ret(I16(0))
            c.b.ret(c.begin_bailout())
        finally:
            c.keep_since(mark)
            c.function, c.b, c.variables, c.unordered = outer
        return c.outlined[key]

    def _limit_depth(self, memory: Any) -> None:
        c = self.c
        bottom, top = (
            c.b.cast("ptrtoint", place, I64) for place in (c.function.runtime.fuel, memory)
        )
        has_room = c.b.icmp_signed("<", c.b.sub(bottom, top), I64(_MOST_STACK))
        is_shallow = c.b.icmp_signed("<", c.function.depth, I64(_DEEPEST))
        advice = "Write it as a loop, with a list for the stack"
        c.require(c.b.and_(has_room, is_shallow), "it recurses very deep", advice)
        c.burn_fuel()

    def _body(self, data: tuple[Value, ...]) -> Value:
        c, values = self.c, self._fixed | dict(zip(self._data, data))
        c.variables = {key: value for key, value in values.items() if isinstance(key, tuple)}
        bound = {key: value for key, value in values.items() if isinstance(key, str)}
        if self.is_generator:
            result = replays.record(c, self.callee, bound, (self.root, "again"), values)
        else:
            result = self.callee.inline(c, bound, (self.root, "again"))
        after = [c.variables.get(key, static_types.FORGOTTEN) for key in self._shared]
        outcome = Tuple((result, *after))
        fixed = {key: value for key, value in self._fixed.items() if isinstance(key, tuple)}
        if not is_data(outcome) or any(c.variables.get(k) is not v for k, v in fixed.items()):
            raise c.bail_out(
                "a recursive function makes a function or a generator", "Return a list"
            )
        return outcome


def _shared_variables(c: Context, callee: Callee, bound: dict[str, Value]) -> dict[Key, Value]:
    """The variables of other functions that it names, or that functions within its reach do."""
    shared: dict[Key, Value] = {}
    waiting: list[tuple[ast.AST, Frame | None]] = [(callee.node, callee.enclosing)]

    def look_inside(value: Value) -> None:
        waiting.extend((p.node, p.frame) for p in parts(value) if isinstance(p, Closure))

    for value in bound.values():
        look_inside(value)
    for node, enclosing in waiting:
        names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
        for name in sorted(names - scopes.local_names(node)):
            owner = scopes.owner_of(enclosing, name)
            if owner and (owner, name) in c.variables and (owner, name) not in shared:
                shared[owner, name] = c.variables[owner, name]
                look_inside(shared[owner, name])
    return shared
