"""An exception whose class is known for sure jumps to its handler. Any other bails out."""

import ast

from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch
from zermelo.compiler.core.values import Scalar


def throw(c: Context, error: type | None, reason: str) -> DeadEnd:
    """Raise the result."""
    return handler.arrive() if (handler := handler_of(c, error)) else c.raises(reason)


def demand(c: Context, condition: Scalar, error: type | None, reason: str) -> None:
    """Throw unless the condition holds."""

    def fail() -> None:
        raise throw(c, error, reason)

    if handler_of(c, error):
        branch(c, condition, lambda: None, fail)
    else:
        c.require(condition, reason)


def in_users_code(c: Context, error: type | None) -> type | None:
    """What fails inside a rewrite need not be what Python's own code would raise."""
    return None if c.is_in_rewrite() else error


def handler_of(c: Context, error: type | None) -> JoinPoint | None:
    for frame in c.frames() if error else ():
        for classes, handler in (pair for clauses in frame.tries[::-1] for pair in clauses):
            if issubclass(error or object, classes):
                return handler if handler.function is c.function else None
        if error is StopIteration and (frame.on_yield or isinstance(frame.node, ast.GeneratorExp)):
            break  # a generator turns it into another
    return None
