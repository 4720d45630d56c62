"""Send each node of the syntax tree to the function that compiles its kind."""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from zermelo.compiler.core.bailouts import CompilerError, DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import needed
from zermelo.compiler.core.values import NONE, Opaque, Value
from zermelo.compiler.operations import caching
from zermelo.compiler.syntax.scopes import current

F = TypeVar("F", bound=Callable[..., Any])
Handler = Callable[[Context, Any], Value | None]

TOO_LONG = "the rules grow too long to compile", "Call each large helper from one place, in a loop"
_MOST_STEPS = 300_000  # about half a minute

_HANDLERS: dict[type, Handler] = {}
_SHORTCUTS: defaultdict[type, list[Handler]] = defaultdict(list)
_NOT_COMPILED = {
    ast.With: ("`with` is not compiled", "Take it out: rules need no resources"),
    ast.ClassDef: ("`class` is not compiled", "Move it to the top level of the file"),
}


def compiles(*kinds: type[ast.AST]) -> Callable[[F], F]:
    """Register the handler for these kinds of node."""

    def register(handler: F) -> F:
        assert not _HANDLERS.keys() & kinds
        _HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def shortcut(kind: type[ast.AST]) -> Callable[[F], F]:
    """Register a way to compile some nodes of a kind. For the others it returns None."""

    def register(handler: F) -> F:
        _SHORTCUTS[kind].append(handler)
        return handler

    return register


def evaluate(c: Context, node: ast.AST) -> Value:
    frame = current(c)
    outer, frame.at = frame.at, node
    try:
        c.facts.steps += 1
        if c.facts.steps > _MOST_STEPS:
            raise CompilerError(*TOO_LONG, c.place())
        value = _dispatch(c, node)
        if isinstance(value, Opaque) and isinstance(node, ast.Call) and c.is_in_try():
            raise needed(c, replace(value, place=None))  # the call was skipped, but it might raise
        return caching.in_place_of(c, value) if c.facts.caches else value
    except DeadEnd:
        raise
    except Exception:
        c.failed_at = c.failed_at or c.place()
        raise
    finally:
        frame.at = outer


def execute(c: Context, statements: Sequence[ast.stmt]) -> None:
    for statement in statements:
        evaluate(c, statement)


def _dispatch(c: Context, node: Any) -> Value:
    kind = type(node)
    for attempt in _SHORTCUTS.get(kind, ()):
        if value := attempt(c, node):
            return value
    if kind not in _HANDLERS:
        unknown = f"{kind.__name__} is not compiled", "Write it with plain statements"
        raise c.bail_out(*_NOT_COMPILED.get(kind, unknown))
    return _HANDLERS[kind](c, node) or NONE
