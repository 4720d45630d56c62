"""Syntax that came after Python 3.11. Each case is run on the Pythons that have it."""

import runpy
import sys

import pytest
from tests.compiler.harness import ROWS, check, check_bails_out

# The Python that brought it, the body of a function of `row`, and what a bailout must say.
CASES = {
    "the oldest": ((3, 11), "def g(x): return x\nreturn g(row)", None),
    "generic": ((3, 12), "def g[T](x: T) -> T: return x\nreturn g(row)", None),
    "hidden by a type parameter": (
        (3, 12),
        "T = 5\ndef g[T](): return T == 5\nreturn g()",
        "type parameter",
    ),
    "type statement": ((3, 12), "row = 1\ntype row = int\nreturn row == 1", "TypeAlias"),
    "annotations that are not run": ((3, 14), "def g(x: row[9]): return x\nreturn g(1)", None),
    "template": ((3, 14), "return len(t'{row}'.strings)", "not compiled"),
    "unpacking in a comprehension": ((3, 15), "return [*(x, x) for x in row]", "not compiled"),
}


@pytest.mark.parametrize("name", [name for name in CASES if sys.version_info >= CASES[name][0]])
def test_it_means_what_it_does_in_python_or_is_refused(tmp_path, name):
    _, body, bailout = CASES[name]
    (path := tmp_path / "rules.py").write_text(f"def f(row):\n{body}".replace("\n", "\n    "))
    function = runpy.run_path(str(path))["f"]
    if bailout:
        check_bails_out(function, ROWS, saying=bailout)
    else:
        check(function, ROWS)
