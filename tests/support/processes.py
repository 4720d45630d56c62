"""Running code in a fresh interpreter, and the command as if it were in one."""

import io
import subprocess
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from zermelo.cli import output, process
from zermelo.cli.app import app_for

ROOT = Path(__file__).parents[2]


def run_python(folder, source):
    """Runs `source` as a file. It must succeed."""
    script = folder / "script.py"
    script.write_text(textwrap.dedent(source))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done


def run_here(folder, arguments):
    """The command's exit status, output and errors. What it does to the process is undone."""
    arguments, out, err = list(map(str, arguments)), io.StringIO(), io.StringIO()
    modules, digits = set(sys.modules), sys.get_int_max_str_digits()

    def reserve_stdout():
        output._reserved, sys.stdout = out, err

    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.chdir(folder)
        patch.setattr(sys, "path", [*sys.path])
        patch.setattr(output, "_reserved", None)
        patch.setattr(output, "reserve_stdout", reserve_stdout)
        patch.setattr(process, "interrupt_with", lambda stop, last_words: None)
        with pytest.raises(SystemExit) as ended:
            app_for(arguments)(arguments, prog_name="zermelo")
    sys.set_int_max_str_digits(digits)
    for name in sys.modules.keys() - modules:
        if str(folder) in str(getattr(sys.modules[name], "__file__", "")):
            del sys.modules[name]
    return ended.value.code, out.getvalue(), err.getvalue()
