"""The policy for compiling kernels.

A kernel is a plain function on arrays and ints. Compiling it takes longer than solving a small
game, so on small arrays a kernel runs as it is written, on memoryviews. On large ones it runs as
machine code, without the GIL.
"""

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Generic, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from zermelo.runtime.frames import flatten

Array: TypeAlias = NDArray[Any]
P = ParamSpec("P")
R = TypeVar("R")

_SMALL_ARRAY = 70_000
_PATIENCE_SECONDS = 0.5  # many small calls add up to a large one

_lock = threading.RLock()


@dataclass
class Policy:
    """One job's. Its threads `follow` it."""

    compiles: bool = False  # the work ahead is large, though its first arrays may be small
    before_numba: Callable[[], None] = lambda: None  # for a kernel that is not in the cache


_policy: ContextVar[Policy | None] = ContextVar("policy", default=None)


def follow(policy: Policy | None) -> Policy | None:
    """On this thread, from now on. Returns the policy that it followed before."""
    before = _policy.get()
    _policy.set(policy)
    return before


def is_compiling() -> bool:
    return bool((policy := _policy.get()) and policy.compiles)


class kernel(Generic[P, R]):
    """It returns nothing, a bool, an int or a few ints, as its annotation says."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._calls: dict[object, Callable[[list[int], Any], R]] = {}  # by the arguments' types
        self._seconds_interpreted = 0.0
        self.__doc__ = function.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        assert not kwargs
        patient = not self._calls and self._seconds_interpreted < _PATIENCE_SECONDS
        if patient and not is_compiling() and _largest(args) <= _SMALL_ARRAY:
            began = time.perf_counter()
            result = self.in_python(*args, **kwargs)
            self._seconds_interpreted += time.perf_counter() - began
            return result
        words: list[int] = []
        if (types := flatten(args, words)) not in self._calls:
            with _lock:
                self._calls[types] = self._calls.get(types) or self._compile(types, len(words))
        return self._calls[types](words, args)

    def exactly(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """For where an array may hold Python's own ints, of any size. Then it is not compiled."""
        return self.in_python(*args, **kwargs) if _has_objects(args) else self(*args, **kwargs)

    def in_python(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*_as_views(args), **kwargs)

    def _compile(self, types: object, count: int) -> Callable[[list[int], Any], R]:
        from zermelo.runtime.kernel_code import KernelCode

        if policy := _policy.get():
            policy.compiles = True
        try:
            code = KernelCode(self._function, types, count, _lowering)
        except RuntimeError:  # Numba has a linker of its own, which may do better on this system
            slow = _lowering().dispatcher(self._function)
            return lambda _, args: cast(R, slow(*args))
        return lambda words, _: cast(R, code.call(words))


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call."""
    vars(function)["is_inline"] = True
    return function


def _lowering() -> ModuleType:
    if policy := _policy.get():
        policy.before_numba()
    from zermelo.runtime import lowering

    return lowering


def _largest(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


def _has_objects(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_objects, value))
    return isinstance(value, np.ndarray) and value.dtype.hasobject


def _as_views(value: Any) -> Any:
    """Memoryviews give Python's ints, which do not wrap as NumPy's narrow scalars do."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_as_views, value))
    return value.data if isinstance(value, np.ndarray) and not value.dtype.hasobject else value
