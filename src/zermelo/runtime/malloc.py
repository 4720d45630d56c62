"""Getting freed memory back from the C library. Only glibc can be asked; others are left alone."""

import ctypes
import sys

_M_ARENA_MAX = -8


def give_back() -> None:
    _call("malloc_trim", 0)


def use_one_arena() -> None:
    """For threads that start from now on.

    The top of a thread's own arena is never given back, and up to 64 MiB of it would count against
    the memory limit.
    """
    _call("mallopt", _M_ARENA_MAX, 1)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
