"""What we ask of Numba: a kernel as LLVM assembly."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any, get_args

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types

from zermelo.runtime import intrinsics

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for debugging the user's own code."""
    numba.config.reload_config()
    was, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = was


@_jit_enabled()
def dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    _register_helpers(function)
    return numba.njit(**_OPTIONS, **options)(function)


def _register_helpers(function: Callable[..., Any]) -> None:
    """Tell Numba of each `inline` function that it calls. Taking the mark off makes that once."""
    for used in map(function.__globals__.get, function.__code__.co_names):
        if isinstance(used, FunctionType) and vars(used).pop("is_inline", False):
            intrinsics.register_inline(used)
            _register_helpers(used)


@_jit_enabled()
def kernel_assembly(function: Callable[..., Any], kinds: Any, words: int, result: Any) -> str:
    """With a function `step`, of the addresses of the result, of an exception and of the words."""
    arguments = tuple(map(_type, kinds[1:]))
    compiler = dispatcher(function, no_cpython_wrapper=True)
    results = types.UniTuple(types.int64, count) if (count := len(get_args(result))) else None
    compiler.compile((results or (types.int64 if result else types.none))(*arguments))
    (compiled,) = compiler.overloads.values()
    assembly, name = compiler.inspect_llvm(arguments), compiled.fndesc.llvm_func_name
    module = llvm.parse_assembly(assembly)
    parameters = [str(parameter.type) for parameter in module.get_function(name).arguments][2:]
    assert len(parameters) == words, "Numba flattens arguments in another way than `flatten`"
    return f"{assembly}\n{_entry(name, parameters)}"


def _entry(name: str, parameters: list[str]) -> str:
    """It loads each parameter from its word, and returns 1 if the kernel raised."""
    lines = ["define i64 @step(ptr %result, ptr %exception, ptr %words) {"]
    for n, kind in enumerate(parameters):
        lines.append(f"%at{n} = getelementptr i64, ptr %words, i64 {n}")
        lines.append(f"%word{n} = load {kind}, ptr %at{n}")
    given = "".join(f", {kind} %word{n}" for n, kind in enumerate(parameters))
    lines.append(f'%status = call i32 @"{name}"(ptr %result, ptr %exception{given})')
    lines += [
        "%raised = icmp sgt i32 %status, 0",
        "%word = zext i1 %raised to i64",
        "ret i64 %word",
    ]
    return "\n".join([*lines, "}"])


def _type(kind: Any) -> Any:
    if not isinstance(kind, tuple):
        return types.none if kind is type(None) else numba.from_dtype(np.dtype(kind))
    if isinstance(kind[0], np.dtype):
        dtype, dimensions, is_contiguous, is_writable = kind
        layout = "C" if is_contiguous else "A"
        return types.Array(numba.from_dtype(dtype), dimensions, layout, readonly=not is_writable)
    return types.BaseTuple.from_types(list(map(_type, kind[1:])), kind[0])
