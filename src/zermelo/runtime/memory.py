"""How much memory the process holds, and how much it may have."""

import mmap
import os
import re
from functools import cache
from typing import Any

import numpy as np
import psutil
from numpy.typing import DTypeLike, NDArray

from zermelo.model.errors import ZermeloError
from zermelo.runtime import cgroups

_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}
_SHARE_OF_FREE = 0.85


def resident() -> int:
    return int(_process(os.getpid()).memory_info().rss)


_process = cache(psutil.Process)


def reserved(shape: int | tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    """An array that costs nothing until it is written. One from the heap may get pages in use."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    try:
        return np.ndarray(shape, kind, mmap.mmap(-1, size or 1, access=mmap.ACCESS_COPY))
    except OSError as error:
        raise MemoryError from error


def aligned_zeros(count: int, kind: DTypeLike) -> NDArray[Any]:
    """An array that starts on a cache line. Its pages are only used as they are written."""
    room = np.zeros(count + 64, kind)
    return room[-room.ctypes.data % 64 // room.itemsize :][:count]


def default_limit() -> int:
    """Most of what the machine, or its container, has free."""
    free = min([psutil.virtual_memory().available, *cgroups.free_memory()])
    return resident() + int(free * _SHARE_OF_FREE)


def parse_size(size: int | str) -> int:
    """Bytes from a number, or from text such as 500M, 1.5G or 4GiB."""
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(?:([KMGT])I?)?B?", str(size).strip().upper())
    total = int(float(match[1]) * _UNITS[match[2] or ""]) if match else 0
    if total <= 0 or (match and not match[2] and total < _UNITS["M"]):
        raise ZermeloError(
            f"Cannot read {size!r} as an amount of memory. Write it like 500M or 4G."
        )
    return total


def format_size(size: float) -> str:
    unit = next((unit for unit in "TG" if size >= _UNITS[unit]), None)
    return f"{size / _UNITS[unit]:,.1f} {unit}iB" if unit else f"{size / _UNITS['M']:.0f} MiB"
