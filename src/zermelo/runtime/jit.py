"""The policy for compiling kernels.

A kernel is a plain function on arrays and ints. Importing Numba takes longer than solving a small
game, so on small arrays a kernel runs as it is written, on memoryviews. On large ones Numba
compiles it, without the GIL, and keeps it on disk.
"""

import ctypes
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any, Generic, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
P = ParamSpec("P")
R = TypeVar("R")

NUMBA_BYTES = 150 << 20  # what loading Numba and compiling the kernels adds to the process
_SMALL_ARRAY = 70_000
_PATIENCE_SECONDS = 0.5  # many small calls add up to a large one

_lock = threading.RLock()
_helpers: list[Callable[..., Any]] = []
_always_compile = False


def compile_from_now_on() -> None:
    """Say that the work ahead is large, though its first arrays may be small."""
    global _always_compile
    _always_compile = True


def is_compiling() -> bool:
    return _always_compile


class kernel(Generic[P, R]):
    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._compiled: Callable[P, R] | None = None
        self._seconds_interpreted = 0.0
        self.__doc__ = function.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._compiled is None:
            patient = not _always_compile and self._seconds_interpreted < _PATIENCE_SECONDS
            if patient and _largest(args) <= _SMALL_ARRAY:
                began = time.perf_counter()
                result = self._function(*_as_views(args), **kwargs)
                self._seconds_interpreted += time.perf_counter() - began
                return result
            with _lock:
                self._compiled = self._compiled or _compile(self._function)
        return self._compiled(*args, **kwargs)


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call."""
    _helpers.append(function)
    return function


def unwrapped(arrays: R) -> R:
    """An array, or a tuple of some, that gets no negative index. It saves a test on each."""
    return arrays


def prefetch(array: Array, index: int) -> None:
    """Start to fetch `array[index]` from memory. The index may be out of range."""


def count_less(rows: Array, start: int, keys: Array, at: int, width: tuple[int, ...]) -> int:
    """How many of the 16 rows from `rows[start]` are less than the row at `keys[at]`.

    Both arrays are flat, and a row is `len(width)` unsigned words, the most significant first.
    """
    words, key = len(width), list(keys[at : at + len(width)])
    return sum(list(rows[i : i + words]) < key for i in range(start, start + 16 * words, words))


def call_native(address: int, first: int, second: int, third: int) -> int:
    """Call machine code that takes three 64-bit words and returns one."""
    word = ctypes.c_int64
    return int(ctypes.CFUNCTYPE(word, word, word, word)(address)(first, second, third))


def bit_count(number: int) -> int:
    """Of one that is not negative."""
    return number.bit_count()


def low_product(a: int, b: int) -> int:
    """The low 63 bits of the product. Numba takes it that its own products never overflow."""
    return a * b % 2**63


def fence() -> None:
    """Keep reads in order across this point, and writes too, as other threads see them."""


def swap_if(array: Array, index: int, expected: int, new: int) -> bool:
    """Set `array[index]` if it is as expected, in one indivisible step. Says whether it was."""
    if was := array[index] == expected:
        array[index] = new
    return bool(was)


def _largest(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


def _as_views(value: Any) -> Any:
    """Memoryviews give Python's ints, which do not wrap as NumPy's narrow scalars do."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_as_views, value))
    return value.data if isinstance(value, np.ndarray) else value


def _ingredients(function: Any, seen: set[Any]) -> Iterator[object]:
    """The code and the numbers that a kernel is made of, with those of its helpers."""
    seen.add(function)
    code = function.__code__
    yield _contents(code)
    for used in map(function.__globals__.get, code.co_names):
        if isinstance(used, FunctionType) and used not in seen:
            yield from _ingredients(used, seen)
        elif isinstance(used, int | float | tuple):
            yield used


def _contents(code: CodeType) -> object:
    """The same in every process. The repr of code within it would hold an address."""
    constants = [_contents(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_code, code.co_names, constants


def _compile(function: Callable[P, R]) -> Callable[P, R]:
    import numba

    from zermelo.runtime import intrinsics

    compile_from_now_on()
    while _helpers:
        intrinsics.register_inline(_helpers.pop())
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    # Numba's cache would not notice a change to a helper in another file, but it does a new name.
    recipe = repr(list(_ingredients(function, set()))).encode()
    function.__qualname__ = f"{function.__name__}_{zlib.crc32(recipe):08x}"
    compiled: Callable[P, R]
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # there is nowhere to write the cache
        compiled = numba.njit(**options)(function)
    return compiled
