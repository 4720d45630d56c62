"""Whether two pieces of bytecode are the same program.

They are if their steps can be paired so that partners do the same and lead to partners: a
bisimulation. So it does not matter whether CPython copied an exit, or a loop's test.
"""

import inspect
from operator import attrgetter
from types import CodeType
from typing import Any

from zermelo.compiler.decompiler.steps import Step, read

_STARS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_KINDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_BYTECODE = attrgetter(
    "co_code", "co_exceptiontable", "co_names", "co_varnames", "co_cellvars", "co_freevars"
)


def same_program(a: CodeType, b: CodeType) -> bool:
    """Apart from their own names, their docstrings and their line numbers."""
    if _signature(a) != _signature(b):
        return False
    return _same_bytecode(a, b) or same_future(read(a), read(b))


def same_future(first: Step, second: Step) -> bool:
    """Hopcroft and Karp's test: partners are joined in one class, so it takes near linear time."""
    leaders: dict[Step, Step] = {}

    def leader(step: Step) -> Step:
        while step in leaders:
            leaders[step] = leaders.get(leaders[step], leaders[step])
            step = leaders[step]
        return step

    waiting = [(first, second)]
    while waiting:
        a, b = map(leader, waiting.pop())
        if a is b:
            continue
        if _shape(a) != _shape(b) or not (_names_class(a) or _same_argument(a.arg, b.arg)):
            return False
        leaders[a] = b
        waiting += zip(a.next, b.next)
        if a.handler and b.handler:
            waiting.append((a.handler, b.handler))
    return True


def _same_bytecode(a: CodeType, b: CodeType) -> bool:
    """The usual case, which is far quicker to see."""
    if _BYTECODE(a) != _BYTECODE(b) or len(a.co_consts) != len(b.co_consts):
        return False
    return all(map(_same_argument, a.co_consts, b.co_consts))


def _shape(step: Step) -> tuple[str, int, bool]:
    return step.op, len(step.next), step.handler is None


def _names_class(step: Step) -> bool:
    """A class's body holds the names of the scopes round it."""
    stores = [(following.op, following.arg) for following in step.next]
    return step.op == "LOAD_CONST" and stores == [("STORE_NAME", "__qualname__")]


def _signature(code: CodeType) -> tuple[Any, ...]:
    count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & _STARS).bit_count()
    flags = code.co_flags & (_STARS | _KINDS)
    return code.co_varnames[:count], code.co_posonlyargcount, code.co_argcount, flags


def _same_argument(a: Any, b: Any) -> bool:
    if isinstance(a, CodeType) and isinstance(b, CodeType):
        return same_program(a, b)
    return bool(_exact(a) == _exact(b))


def _exact(value: Any) -> Any:
    """Tells 1 from 1.0 and True, and 0.0 from -0.0."""
    if isinstance(value, tuple | frozenset):
        return type(value)(map(_exact, value))
    return type(value), value if isinstance(value, int) else repr(value)
