"""A kernel's arguments as a row of 64-bit words, in the order that Numba flattens them."""

import struct
from typing import Any

import numpy as np

_CONTIGUOUS, _WRITABLE = 0x1, 0x400  # among NumPy's flags


def flatten(value: Any, words: list[int]) -> Any:
    """Add the value's words, and return its type, in the form that `lowering` takes."""
    if isinstance(value, np.ndarray):
        words += 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
        flags = value.flags.num
        return value.dtype, value.ndim, bool(flags & _CONTIGUOUS), bool(flags & _WRITABLE)
    if isinstance(value, tuple):
        return type(value), *[flatten(item, words) for item in value]
    if isinstance(value, float | np.generic):
        data = struct.pack("d", value) if isinstance(value, float) else value.tobytes()
        words.append(int.from_bytes(data, "little", signed=True))
    else:
        words.append(value or 0)
    return type(value)
