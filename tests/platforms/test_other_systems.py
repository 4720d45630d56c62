"""What Windows and macOS lack or do otherwise, as far as it can be imitated here."""

import errno
import io
import json
import os
import re
import subprocess
import sys
import types
from pathlib import Path

import llvmlite.binding as llvm
import psutil
import pytest

import zermelo
from tests.compiler.harness import check
from zermelo.cli import output
from zermelo.disk import folder
from zermelo.games import ConnectFour, TicTacToe
from zermelo.runtime import machine, memory

HELPERS = re.compile(rb"__[a-z]+(?:ti[234]|ti[sd]f|[sd]fti|ei4)")
PLAIN_DIVISION = "define i128 @step(i128 %a, i128 %b) { %c = sdiv i128 %a, %b\n ret i128 %c }"

# The command, where the libraries have loaded and then all that only Unix has is taken away.
WITHOUT_UNIX = """
import mmap, os, signal, sys, warnings
import numba, psutil, rich.console, typer

for name in ("fcntl", "grp", "pwd", "readline", "resource", "termios"):
    sys.modules[name] = None
for module, prefixes in {
    os: "fork sched_ posix_ pread pwrite fdatasync getuid geteuid getloadavg sysconf statvfs uname "
        "killpg nice fchmod mkfifo O_DIRECT O_CLOEXEC O_NOFOLLOW O_NONBLOCK",
    mmap: "MADV_ MAP_ PROT_",
    signal: "SIGKILL SIGHUP SIGPIPE SIGALRM SIGUSR SIGQUIT alarm setitimer pthread_",
}.items():
    for name in [name for name in vars(module) if name.startswith(tuple(prefixes.split()))]:
        delattr(module, name)
warnings.filterwarnings("error", category=EncodingWarning, module="zermelo")

from zermelo.cli import main
main()
"""


def test_the_commands_need_nothing_of_unix_nor_a_utf_8_locale(tmp_path):
    def command(arguments):
        python = [sys.executable, "-X", "warn_default_encoding", "-c", WITHOUT_UNIX]
        locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
        variables = os.environ | locale | {"PYTHONIOENCODING": "cp437"}
        done = subprocess.run(
            python + arguments.split(), cwd=tmp_path, env=variables, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode("cp437")
        return done.stdout

    (tmp_path / "game.csv").write_bytes("source,target\r\n始,終\r\n".encode())
    assert rb"\u7d42" in command("solve game.csv --table table.csv -o game.zml")
    assert "始,first,1,1,終" in (tmp_path / "table.csv").read_text(encoding="utf-8")
    command("explore game.zml --export page.html")
    command("report game.csv --html report.html")
    command("search [[1,2],[3,4]] --trace")
    answer = json.loads(command("solve connect-four width=4 height=4 --no-symmetry --json"))
    assert (answer["positions"], answer["engine"]) == (161_029, "compiled")


def test_a_file_is_saved_over_where_an_open_one_cannot_be_replaced(tmp_path, monkeypatch):
    def replace(draft, target, usual=Path.replace):
        if str(target) in (file.path for file in psutil.Process().open_files()):
            raise PermissionError(errno.EACCES, "Access is denied")
        return usual(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    zermelo.solve(TicTacToe()).save(path := tmp_path / "game.zml")
    first = zermelo.load(path)
    first.save(path)
    second = zermelo.load(path)
    zermelo.solve(TicTacToe(2)).save(path)
    for earlier in (first, second):
        zermelo.verify(earlier)
        assert (len(earlier), earlier.value()) == (765, 0)
    assert zermelo.load(path).value() == 1
    with path.open("rb"), pytest.raises(zermelo.ZermeloError, match="Access is denied"):
        first.save(path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_closed_pipe_is_no_error_where_it_is_an_invalid_argument(tmp_path, monkeypatch):
    class ClosedPipe(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe((tmp_path / "pipe").open("wb")) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "platform", "win32")
        output.result("a draw")
        patch.setattr(sys, "platform", "linux")
        with pytest.raises(zermelo.ResourceError, match="Invalid argument"):
            output.result("a draw")


def test_a_work_directory_is_locked_without_fcntl(tmp_path, monkeypatch):
    def locking(descriptor, mode, size):
        if locks:
            raise PermissionError(errno.EACCES, "Permission denied")
        locks.append(descriptor)

    locks, msvcrt = [], types.SimpleNamespace(locking=locking, LK_NBLCK=2)
    with (tmp_path / "lock").open("ab") as file, monkeypatch.context() as patch:
        patch.setitem(sys.modules, "fcntl", None)
        patch.setitem(sys.modules, "msvcrt", msvcrt)
        patch.setattr(sys, "platform", "win32")
        assert [folder._lock(file), folder._lock(file)] == [True, False]


def test_memory_is_managed_without_glibc_or_control_groups(tmp_path, monkeypatch):
    assert list(memory._free_in_containers(tmp_path / "sys", tmp_path / "proc")) == []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(memory.ctypes, "CDLL", None)
        memory.give_back()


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

    expected = zermelo.solve(ConnectFour(3, 3))
    monkeypatch.setattr(machine, "_linker", refuse)
    solution = zermelo.solve(ConnectFour(3, 3))
    assert solution.engine == "interpreted" and solution.note
    assert (len(solution), solution.mover_counts) == (len(expected), expected.mover_counts)
