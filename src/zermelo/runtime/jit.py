"""The policy for compiling kernels.

A kernel is a plain function on arrays and ints. Compiling it takes longer than solving a small
game, so on small arrays a kernel runs as it is written, on memoryviews. On large ones it runs as
machine code, without the GIL.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from zermelo.runtime.frames import flatten

Array: TypeAlias = NDArray[Any]
P = ParamSpec("P")
R = TypeVar("R")

NUMBA_BYTES = 150 << 20  # what loading Numba and compiling the kernels adds to the process
_SMALL_ARRAY = 70_000
_PATIENCE_SECONDS = 0.5  # many small calls add up to a large one

_lock = threading.RLock()
new_helpers: list[Callable[..., Any]] = []  # those that Numba has not been told of
_always_compile = False


def compile_from_now_on() -> None:
    """Say that the work ahead is large, though its first arrays may be small."""
    global _always_compile
    _always_compile = True


def is_compiling() -> bool:
    return _always_compile


class kernel(Generic[P, R]):
    """It returns nothing, a bool, an int or a few ints, as its annotation says."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._calls: dict[object, Callable[[list[int], Any], R]] = {}  # by the arguments' types
        self._seconds_interpreted = 0.0
        self.__doc__ = function.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        assert not kwargs
        patient = not _always_compile and self._seconds_interpreted < _PATIENCE_SECONDS
        if patient and _largest(args) <= _SMALL_ARRAY:
            began = time.perf_counter()
            result = self._function(*_as_views(args), **kwargs)
            self._seconds_interpreted += time.perf_counter() - began
            return result
        words: list[int] = []
        if (types := flatten(args, words)) not in self._calls:
            with _lock:
                self._calls[types] = self._calls.get(types) or self._compile(types, len(words))
        return self._calls[types](words, args)

    def _compile(self, types: object, count: int) -> Callable[[list[int], Any], R]:
        from zermelo.runtime.kernel_code import KernelCode

        compile_from_now_on()
        try:
            code = KernelCode(self._function, types, count)
        except RuntimeError:  # Numba has a linker of its own, which may do better on this system
            from zermelo.runtime.lowering import dispatcher

            slow = dispatcher(self._function)
            return lambda _, args: cast(R, slow(*args))
        return lambda words, _: cast(R, code.call(words))


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call."""
    new_helpers.append(function)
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


def tagged_or_empty(entries: Array, start: int, tag: int, shift: int) -> int:
    """A bit for each of the 8 entries from `start` that is 0, or has the tag above `shift` bits."""
    group = entries[start : start + 8]
    return sum((entry == 0 or entry >> shift == tag) << bit for bit, entry in enumerate(group))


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
