"""These tests run the command in a folder of their own, and most of them in this process."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

from tests.support.processes import run_here

# Take one or two stones, and lose if you cannot. A test adds methods to it, or replaces them.
NIM = """\
import zermelo

class Nim(zermelo.Game):
    def __init__(self, stones: int = 4):
        self.stones = stones

    def start(self):
        return (self.stones, 0)

    def turn(self, p):
        return p[1]

    def moves(self, p):
        for take in (1, 2):
            if take <= p[0]:
                yield take, (p[0] - take, 1 - p[1])

    def stuck(self, p):
        return self.loss(p)

"""


class Command:
    def __init__(self, folder):
        self.folder = folder

    def nim(self, methods="", top=""):
        source = top + "\n" + NIM + textwrap.indent(textwrap.dedent(methods), "    ")
        (self.folder / "nim.py").write_text(source, encoding="utf-8")
        return "nim.py"

    def start(self, *arguments, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(
            [sys.executable, "-m", "zermelo", *arguments],
            cwd=self.folder,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
            encoding="utf-8",
            **options,
        )

    def __call__(self, *arguments, status=0, **options):
        """Any option is for `Popen`. A memory limit is the whole process's, so it needs one too."""
        if options or "--memory" in arguments:
            found, out, err = self._in_another_process(arguments, options)
        else:
            found, out, err = run_here(self.folder, arguments)
        assert found == status, err
        assert "Traceback" not in err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def _in_another_process(self, arguments, options):
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=300)
            finally:
                process.kill()
        return process.returncode, out, err

    def json(self, *arguments, **options):
        return json.loads(self("solve", *arguments, "--json", **options).stdout)

    def error(self, *arguments, status=2, **options):
        run = self("solve", *arguments, "--json", status=status, **options)
        assert run.stdout == ""
        assert sum(line.startswith("Error: ") for line in run.stderr.splitlines()) == 1
        return run.stderr


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)
