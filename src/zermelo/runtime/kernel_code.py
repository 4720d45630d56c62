"""A kernel's machine code, which is called without Numba.

Numba turns a kernel into LLVM assembly, once for each set of its arguments' types. The machine code
is kept in our own cache, so that later runs need not load Numba: that would take half a second.
"""

import hashlib
import os
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, get_args

import numpy as np

from zermelo.runtime.machine import NativeFunction

_WORDS_BACK = 8  # a frame begins with room for the result
_LOWERING = [str(Path(__file__).with_name(f"{name}.py")) for name in ("lowering", "intrinsics")]


class KernelCode:
    """For arguments of these types. Raises RuntimeError if it cannot be linked."""

    def __init__(
        self, function: Callable[..., Any], types: Any, words: int, lowering: Callable[[], Any]
    ) -> None:
        self._result = function.__annotations__.get("return", int)
        self._count = len(get_args(self._result))

        def assembly() -> str:
            return str(lowering().kernel_assembly(function, types, words, self._result))

        self._native = NativeFunction(recipe(function, types), assembly)

    def call(self, words: list[int]) -> Any:
        frame = array("q", [0] * _WORDS_BACK + words)
        address = frame.buffer_info()[0]
        if self._native.call(address, address + 8 * (_WORDS_BACK - 1), address + 8 * _WORDS_BACK):
            raise RuntimeError("A kernel raised an exception.")
        if self._count:
            return tuple(frame[: self._count])
        return self._result(frame[0]) if self._result else None


def recipe(function: Callable[..., Any], types: Any) -> str:
    """What the machine code is made from, the same in every process. Any Numba's code will do."""
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return repr([_named(types), settings, *map(_digest, _LOWERING), *_ingredients(function, set())])


def _named(types: Any) -> Any:
    """A named tuple stands for its fields."""
    if isinstance(types, tuple):
        return tuple(map(_named, types))
    return getattr(types, "_fields", types)


def _ingredients(function: Any, seen: set[Any]) -> Iterator[object]:
    """The code and the numbers that a kernel is made of, with those of its helpers."""
    seen.add(function)
    code = function.__code__
    yield _contents(code), _digest(code.co_filename)
    for used in map(function.__globals__.get, code.co_names):
        if isinstance(used, FunctionType) and used not in seen:
            yield from _ingredients(used, seen)
        elif isinstance(used, int | float | tuple):
            yield used
        elif isinstance(used, np.ndarray):
            yield used.dtype, used.tolist()
        elif isinstance(used, type):
            yield getattr(used, "_fields", None)


def _contents(code: CodeType) -> object:
    """The repr of code within it would hold an address."""
    constants = [_contents(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_code, code.co_names, constants


@cache
def _digest(path: str) -> str | None:
    with suppress(OSError):
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return None
