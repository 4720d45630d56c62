"""The source that is found for a function is that of the code that runs."""

import ast
import contextlib
import doctest
import linecache
import os
import pty
import runpy
import subprocess
import sys
import textwrap

import pytest

import zermelo
from zermelo.model.source import source_of


@pytest.fixture
def load(tmp_path):
    def load_file(text):
        (tmp_path / "rules.py").write_text(textwrap.dedent(text), encoding="utf-8")
        return runpy.run_path(str(tmp_path / "rules.py"))["f"]

    return load_file


def first_line(function):
    source = source_of(function)
    return source.line(source.node.lineno)


FUNCTIONS = {
    "docstring": """
        def f(a):  # this
            '''Text.'''
            return a
        """,
    "recursive": """
        def f(a):  # this
            return a and f(a - 1)
        """,
    "imported module": """
        import math
        def f(a):  # this
            return math.gcd(a, 2), math.gcd(*a)
        """,
    "imported under a condition": """
        try:
            from os import path as math
        finally:
            import os.path
        def f(a):  # this
            return math.basename(a), os.getcwd()
        """,
    "defined twice": """
        def f(a):
            return a
        @(lambda function: function)
        @(lambda function: function)
        @(lambda function: function)
        def f(a):  # this
            return a
        def f(a, f=f):
            return a
        f, = f.__defaults__
        """,
    "wraps": """
        import functools
        def twice(function):
            @functools.wraps(function)
            def wrapper(*args):  # this
                return 2 * function(*args)
            return wrapper
        @twice
        def f(a):
            return a
        """,
    "private names and super": """
        class _A:
            def __f(self, __a):  # this
                return super().f(self.__b, lambda: __a)
        f = _A._A__f
        """,
    "closure": """
        def outer(a, b):
            def f():  # this
                nonlocal a
                a += b
                return f
            return f
        f = outer(1, 2)
        """,
    "annotations": """
        def f(a: int) -> int:  # this
            def g(b: list[int]) -> int:
                c: int = b[a]
                return c
            return g
        """,
    "postponed annotations": """
        from __future__ import annotations
        def f(a: Nothing):  # this
            def g(b: list[Nothing]) -> int:
                return b[a]
            return g
        """,
    "lambdas in defaults": """
        class A:
            def f(self, key=lambda x: -x, *, other=(g := lambda: 1)):  # this
                return key(1) + g()
        f = A.f
        """,
    "try": """
        def f(a):  # this
            try:
                return a[0]
            except IndexError:
                raise ValueError
        """,
    "form feed and accents": """
        é = "\u2028"
        \f
        def f(a):  # this
            return é
        """,
}


@pytest.mark.parametrize("text", FUNCTIONS.values(), ids=FUNCTIONS)
def test_a_function_is_found_in_its_file(load, text):
    assert first_line(load(text)).endswith("# this")


def test_lambdas_on_one_line_are_told_apart(load):
    texts = ["lambda a: a + 1", "lambda a: a + 1.0", "lambda b: b + 1", "lambda a: lambda: a + 1"]
    functions = load(f"f = [{', '.join(texts)}]")
    assert [ast.unparse(source_of(function).node) for function in functions] == texts
    assert ast.unparse(source_of(functions[-1](0)).node) == "lambda: a + 1"


@pytest.mark.parametrize(
    "edited",
    ["return g(a, low=2)", "return g(a, high=1)", "return g(a, low=True)", "return g(", ""],
)
def test_a_file_that_was_edited_after_loading_is_not_believed(load, tmp_path, edited):
    function = load("def f(a):\n    return g(a, low=1)")
    (tmp_path / "rules.py").write_text(f"def f(a):\n    {edited}")
    assert source_of(function) is None


def test_an_edit_that_only_moves_a_try_is_noticed(load, tmp_path):
    function = load("def f():\n a()\n try:\n  b()\n except E:\n  pass")
    (tmp_path / "rules.py").write_text("def f():\n try:\n  a()\n  b()\n except E:\n  pass")
    assert source_of(function) is None


def test_a_file_that_is_loaded_again_is_read_again(load):
    assert first_line(load("def f(): return 1  # old")).endswith("# old")
    assert first_line(load("def f(): return 22  # new")).endswith("# new")


def test_a_notebook_cell_is_found(monkeypatch):
    name, cell, names = "<cell-1>", "x = 1\ndef f(a):  # this\n    return a + x\n", {}
    monkeypatch.setitem(linecache.cache, name, (len(cell), None, cell.splitlines(True), name))
    exec(compile(cell, name, "exec"), names)
    assert first_line(names["f"]) == "def f(a):  # this"


def test_a_doctest_is_found():
    text = ">>> def f(a): return a  # this\n>>> first_line(f)\n'def f(a): return a  # this'"
    test = doctest.DocTestParser().get_doctest(text, {"first_line": first_line}, "rules", None, 0)
    assert tuple(doctest.DocTestRunner(verbose=False).run(test)) == (0, 2)


@pytest.mark.parametrize("options", [[], ["-O"], ["-OO"], ["-X", "no_debug_ranges"]], ids=str)
def test_a_command_is_found(options):
    command = (
        "from zermelo.model.source import source_of\n"
        "def f(a):  # this\n"
        "    'Text.'\n"
        "    assert all(x < a for x in a)\n"
        "print(source_of(f).line(2))"
    )
    done = subprocess.run([sys.executable, *options, "-c", command], capture_output=True, text=True)
    assert done.stdout == "def f(a):  # this\n", done.stderr


RULES = """
import math
import zermelo

class Subtraction(zermelo.Game):
    def start(self):
        return 30_001, 0
    def turn(self, p):
        return p[1]
    def stuck(self, p):
        return self.loss(p)
    def moves(self, p):
        for take in range(1, min(p[0], math.isqrt(4)) + 1):
            yield take, (p[0] - take, 1 - p[1])

"""
REPORT = """solution = zermelo.solve(Subtraction())
print("solved", solution.value(), solution.engine, solution.note)
"""


def test_rules_with_no_source_run_interpreted_and_their_files_open(tmp_path):
    exec(RULES, names := {"__name__": "nowhere"})
    solution = zermelo.solve(names["Subtraction"]())
    assert (solution.value(), solution.engine) == (1, "interpreted")
    assert "source" in solution.note and "Put the rules in a file" in solution.note
    solution.save(tmp_path / "rules.zml")
    exec(RULES, names := {"__name__": "nowhere"})
    assert zermelo.load(tmp_path / "rules.zml", names["Subtraction"]()).value() == 1


def test_rules_typed_at_the_prompt_compile_where_python_keeps_them():
    typed = {"input": RULES + REPORT, "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, "-i"], **typed)
    engine = "compiled None" if sys.version_info >= (3, 13) else "interpreted"
    assert f"solved 1 {engine}" in done.stdout, done.stderr


@pytest.mark.parametrize("basic", ["", "1"], ids=["usual", "basic"])
def test_a_function_typed_at_a_terminal_is_found_where_python_keeps_it(tmp_path, basic):
    keys = (
        "import os; from zermelo.model.source import source_of\n"
        "f = lambda a: a + 1\n"
        "os._exit(10 + bool(source_of(f)))\n"
    )
    settings = {"TERM": "xterm", "PYTHON_BASIC_REPL": basic, "HOME": str(tmp_path)}
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen([sys.executable, "-q"], **streams, env=os.environ | settings) as python:
        os.close(terminal)
        with open(keyboard, "r+b", buffering=0) as screen, contextlib.suppress(OSError):
            screen.read(1)
            screen.write(keys.encode())
            screen.readall()  # it raises once Python has ended
    assert python.returncode == 10 + (sys.version_info >= (3, 13))
