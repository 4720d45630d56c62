"""Machine code, and its cache on disk."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from tests.compiler.harness import check
from zermelo.runtime import machine

RULES = """
import zermelo
from helper import most

class Heap(zermelo.Game):
    def start(self):
        return 300, 0

    def turn(self, p):
        return p[1]

    def stuck(self, p):
        return self.loss(p)

    def moves(self, p):
        for take in range(1, min(most(), p[0]) + {extra}):
            yield take, (p[0] - take, 1 - p[1])
"""
SCRIPT = """
import zermelo
from rules import Heap
from zermelo.runtime import machine
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers.compiled import CompiledStepper
import numpy as np

compile, compiled = machine._compile, []
machine._compile = lambda assembly: compiled.append(1) or compile(assembly)
stepper = CompiledStepper.for_examples(Rules(Heap()), [], Work(1))
batch = stepper.step(np.array([[stepper.codec.key((300, 0))]], np.uint64))
print(len(batch.keys), "moves,", "compiled" if compiled else "cached")
"""


def answering(number):
    return f"define i64 @step(i64 %a, i64 %b, i64 %c) {{ ret i64 {number} }}"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZERMELO_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compilations(monkeypatch):
    done, usual = [], machine._compile
    monkeypatch.setattr(machine, "_compile", lambda text: done.append(text) or usual(text))
    return done


def test_another_process_uses_the_cache_until_the_rules_or_a_helper_change(cache, tmp_path):
    def run(most, extra, hash_seed):
        (tmp_path / "helper.py").write_text(f"def most():\n    return {most}\n")
        (tmp_path / "rules.py").write_text(RULES.format(extra=extra))
        command = [sys.executable, "-B", "-c", textwrap.dedent(SCRIPT)]
        environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert run(most=3, extra=1, hash_seed=1) == "3 moves, compiled"
    assert run(most=3, extra=1, hash_seed=2) == "3 moves, cached"
    assert run(most=4, extra=1, hash_seed=1) == "4 moves, compiled"
    assert run(most=3, extra=0, hash_seed=1) == "2 moves, compiled"


def test_the_same_rules_are_the_same_code_whatever_lists_and_sets_they_use(cache, compilations):
    def mixed(n):
        rows = [[n], [None], ["a"], [(n, n)], [0.5]]
        other = [n > 0]
        other.append(n)
        (rows[n % 5] if n else other).append(True)
        return rows

    for _ in range(4):
        check(mixed, range(6))
    assert len(compilations) == 1


@pytest.mark.parametrize("size", [4, 200, 100_000], ids=["tiny", "small", "large"])
@pytest.mark.parametrize("kind", [list, np.array, lambda items: dict(enumerate(items))])
def test_a_table_that_has_changed_is_never_stale(cache, kind, size):
    table = kind([n * n % 101 for n in range(size)])
    for number in (5, 6):
        table[2] = number
        check(lambda i: table[i], range(4))


def test_a_parameter_that_has_changed_is_never_stale(cache):
    for step in (2, 3, 2.0, True):
        check(lambda n, step=step: n + step, range(4))


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:100], lambda data: data[:-9] + b"corrupted"]
)
def test_a_damaged_entry_is_compiled_again(cache, compilations, damage):
    machine.NativeFunction(answering(7))
    (entry,) = cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    functions = [machine.NativeFunction(answering(7)) for _ in range(2)]
    assert ([f.call(0, 0, 0) for f in functions], len(compilations)) == ([7, 7], 2)


def test_one_entry_does_not_pass_for_another(cache):
    machine.NativeFunction(answering(1))
    (first,) = cache.iterdir()
    machine.NativeFunction(answering(2))
    (second,) = set(cache.iterdir()) - {first}
    second.write_bytes(first.read_bytes())
    function = machine.NativeFunction(answering(2))
    assert function.call(0, 0, 0) == 2


@pytest.mark.parametrize("obstacle", ["read-only", "a file", "a folder for the entry"])
def test_a_cache_that_cannot_be_written_is_done_without(cache, obstacle):
    if obstacle == "read-only":
        cache.mkdir(0o500)
    elif obstacle == "a file":
        cache.write_text("not a folder")
    else:
        machine.NativeFunction(answering(7))
        (entry,) = cache.iterdir()
        entry.unlink()
        entry.mkdir()
    function = machine.NativeFunction(answering(7))
    assert function.call(0, 0, 0) == 7
    assert not list(cache.glob("tmp*"))


def test_old_entries_make_way_and_other_files_stay(cache, monkeypatch):
    monkeypatch.setattr(machine, "_MOST_ENTRIES", 4)
    cache.mkdir()
    (cache / "mine.o").write_text("")
    for number in range(9):
        machine.NativeFunction(answering(number))
    assert 2 <= len(list(cache.iterdir())) - 1 <= 4 and (cache / "mine.o").exists()


@pytest.mark.parametrize(
    "assembly",
    [
        "declare i64 @absent()\ndefine i64 @step() { %x = call i64 @absent()\n ret i64 %x }",
        "define i64 @step() { ret i64 %undefined }",
    ],
)
def test_code_that_cannot_run_is_an_error_and_not_a_crash(cache, capfd, assembly):
    with pytest.raises(RuntimeError):
        machine.NativeFunction(assembly)
    assert capfd.readouterr() == ("", "")
