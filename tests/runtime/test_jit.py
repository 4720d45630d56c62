from typing import NamedTuple

import numpy as np
import pytest

from tests.support.processes import run_python
from zermelo.runtime import machine
from zermelo.runtime.jit import kernel
from zermelo.runtime.primitives import prefetch


@kernel
def doubled_total(items):
    total = 0
    for i in range(len(items)):
        prefetch(items, i + 10**9)
        total += items[i] * 2
    return total


def test_a_kernel_does_not_wrap_narrow_numbers(kernels, work):
    items = np.arange(252, 256, dtype=np.uint8).repeat(500)
    totals = work.map(lambda _: doubled_total(items), range(8))
    assert totals == [1000 * (252 + 253 + 254 + 255)] * 8


class Parts(NamedTuple):
    grid: np.ndarray
    scale: float
    pair: tuple


@kernel
def mixed(parts, flag, small, big) -> tuple[int, int, int]:
    total = 0
    for row in range(parts.grid.shape[0]):
        total += parts.grid[row, 1]
    return int(total * parts.scale), parts.pair[flag + 0] + small, int(big >> np.uint64(60))


@pytest.mark.parametrize("flag", [False, True])
def test_a_compiled_kernel_gets_each_kind_of_argument(flag, work):
    work.compile_kernels()
    grid, others = np.arange(24).reshape(4, 6), (flag, np.int8(-3), np.uint64(2**64 - 1))
    for view in (grid, grid[::-2, 1::2], grid.T, grid.astype(np.int16)):
        expected = int(-2.5 * view[:, 1].sum()), 2**40 - 3 if flag else -10, 15
        assert mixed(Parts(view, -2.5, (-7, 2**40)), *others) == expected


def test_numba_runs_a_kernel_that_our_linker_cannot(monkeypatch, work):
    def refuse():
        raise RuntimeError("no JIT on this system")

    work.compile_kernels()
    monkeypatch.setattr(machine, "_linker", refuse)
    assert doubled_total(np.arange(5, dtype=np.int16)) == 20


KERNEL = """
import sys, numpy as np
from helper import bonus
from zermelo.runtime import jit

@jit.kernel
def total(items) -> int:
    return items[0] + bonus()

jit.follow(jit.Policy(compiles=True))
print(total(np.array([5])), "numba" in sys.modules)
"""


def test_a_later_run_needs_no_numba_until_a_helper_changes(tmp_path, monkeypatch):
    def run(bonus):
        helper = f"import zermelo.runtime.jit as j\n@j.inline\ndef bonus():\n    return {bonus}\n"
        (tmp_path / "helper.py").write_text(helper)
        return run_python(tmp_path, KERNEL).stdout.split()

    monkeypatch.setenv("ZERMELO_CACHE_DIR", str(tmp_path / "cache"))
    assert [run(1), run(1), run(20)] == [["6", "True"], ["6", "False"], ["25", "True"]]


def test_the_memory_for_numba_is_asked_for_only_if_it_must_be_loaded(tmp_path, monkeypatch):
    script = """
        import zermelo
        from zermelo.games import ConnectFour
        from zermelo.runtime import work
        work._NUMBA_BYTES = NEED
        try:
            print(len(zermelo.solve(ConnectFour(4, 4), symmetry=False)))
        except zermelo.ResourceError as error:
            print(error)
    """
    monkeypatch.setenv("ZERMELO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # which is not meant for us
    needs = ("2**60", "0", "2**60")
    cold, ample, warm = (run_python(tmp_path, script.replace("NEED", n)).stdout for n in needs)
    assert "compiling the solver needs" in cold
    assert ample == warm == "161029\n"
