"""Machine code asks little of the system that loads it."""

import re

import llvmlite.binding as llvm
import pytest

import zermelo
from tests.compiler.harness import check
from zermelo.games import ConnectFour
from zermelo.runtime import machine
from zermelo.solvers.plan import Plan

HELPERS = re.compile(rb"__[a-z]+(?:ti[234]|ti[sd]f|[sd]fti|ei4)")
PLAIN_DIVISION = "define i128 @step(i128 %a, i128 %b) { %c = sdiv i128 %a, %b\n ret i128 %c }"


@pytest.mark.parametrize("bits", [64, 128, 256])
def test_wide_arithmetic_calls_no_helper_that_another_system_may_lack(bits, monkeypatch, tmp_path):
    """LLVM may call __divti3, __multi3 and the like, which only some C libraries have."""

    def arithmetic(a, b):
        a = a << bits // 3
        return a * b, a // b, a % b, a >> b, a.bit_count(), a.bit_length(), b**2, int(b / 2)

    monkeypatch.setenv("ZERMELO_CACHE_DIR", str(tmp_path))
    seen, usual = [], machine._compile
    monkeypatch.setattr(machine, "_compile", lambda text: seen.append(text) or usual(text))
    check(arithmetic, [-77, 5, 1000], [3, 20], bits=bits)
    processor = llvm.get_process_triple().partition("-")[0]
    for system in ("apple-darwin", "pc-windows-msvc", "unknown-linux-musl"):
        monkeypatch.setattr(machine, "_host", lambda s=system: (f"{processor}-{s}", "", ""))
        assert HELPERS.findall(usual(PLAIN_DIVISION)) == [b"__divti3"]
        assert HELPERS.findall(usual(seen[-1])) == []


@pytest.mark.parametrize("engine", ["compiled"], indirect=True)
def test_rules_are_interpreted_with_a_note_where_machine_code_cannot_be_linked(engine, monkeypatch):
    def refuse():
        raise RuntimeError("no JIT on this system")

    expected = zermelo.solve(ConnectFour(3, 3), _plan=Plan(engine))
    monkeypatch.setattr(machine, "_linker", refuse)
    solution = zermelo.solve(ConnectFour(3, 3), _plan=Plan(engine))
    assert solution.engine == "interpreted" and solution.note
    assert (len(solution), solution.mover_counts) == (len(expected), expected.mover_counts)
