"""`try` and `raise`. See `core/exceptions.py`."""

import ast
from functools import partial
from typing import Any

from zermelo.compiler.core import exceptions
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint
from zermelo.compiler.core.values import UNBOUND, Const, Opaque
from zermelo.compiler.operations.special import is_users, member
from zermelo.compiler.syntax import scopes
from zermelo.compiler.syntax.walk import compiles, evaluate, execute

_RAISES = "it raises an exception"
_EXCEPTION = Opaque("it looks at an exception that it has caught", "Test with `if` beforehand")


@compiles(ast.Raise)
def _raise(c: Context, node: ast.Raise) -> None:
    if node.exc is None or not c.is_in_try():
        raise c.raises(_RAISES)
    call = node.exc if isinstance(node.exc, ast.Call) else ast.Call(node.exc, [], [])
    error = found.obj if isinstance(found := evaluate(c, call.func), Const) else None
    is_plain = isinstance(error, type) and not is_users(member(error, "__init__"))
    if not is_plain or call.keywords or not exceptions.handler_of(c, error):
        raise c.raises(_RAISES)
    for argument in call.args:
        evaluate(c, argument)
    raise exceptions.throw(c, error, _RAISES)


@compiles(ast.Try)
def _try(c: Context, node: ast.Try) -> None:
    if node.finalbody:
        raise c.bail_out("`finally` is not compiled", "Put its lines after the others")
    frame, after = scopes.current(c), JoinPoint(c)
    handlers = [(_caught_by(c, clause), JoinPoint(c)) for clause in node.handlers]

    def attempt() -> None:
        frame.tries.append(handlers)
        try:
            execute(c, node.body)
        finally:
            frame.tries.pop()
        execute(c, node.orelse)

    def handle(clause: ast.ExceptHandler, start: JoinPoint) -> None:
        start.open()
        if clause.name:
            scopes.write(c, clause.name, _EXCEPTION)
        execute(c, clause.body)
        if clause.name:
            scopes.write(c, clause.name, UNBOUND)

    after.follow(attempt)
    for clause, (_, start) in zip(node.handlers, handlers):
        after.follow(partial(handle, clause, start))
    after.open()


def _caught_by(c: Context, clause: ast.ExceptHandler) -> Any:
    found = evaluate(c, clause.type) if clause.type else Const(BaseException)
    classes = found.obj if isinstance(found, Const) else None
    if not all(isinstance(cls, type) for cls in (classes if type(classes) is tuple else [classes])):
        raise c.bail_out("`except` is given classes that are not constant", "Name them")
    return classes
