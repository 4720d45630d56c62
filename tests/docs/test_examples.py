"""Runs the examples in README.md and docs/, each page from the top in an empty folder.

The pages of the guide are run as one text, in the order of the index, as a reader follows them.

```python    If its first line is `# name.py`, it is saved under that name. If not, it is a
             fragment, and need only be valid syntax.
```pycon     A doctest. The blocks of a page share their names, and can import its files.
```console   Each line that starts with `$ ` is run by the shell, where `zermelo` and `python` are
             those under test. What follows is its output, standard error and standard output
             together. It must succeed, unless the next command is `echo $?`.

In any output, `...` stands for any text, and spaces at the ends of lines do not count. Other
blocks, such as ```sh and ```text, are not run.
"""

import ast
import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
INDEX = (DOCS / "README.md").read_text(encoding="utf-8")
GUIDE = [DOCS / path for path in re.findall(r"\]\((guide/[^)#]+)\)", INDEX)]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def tidy(output):
    return "\n".join(line.rstrip() for line in output.strip().splitlines())


def run_console(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "COLUMNS": "100", "PYTHONUNBUFFERED": "1"}
    before, *steps = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert steps and not before, f"a console block must start with a command:\n{block}"
    status = 0
    for command, _, expected in (step.partition("\n") for step in steps):
        if command == "echo $?":
            output, status = str(status), 0
        else:
            assert status == 0, f"a command failed:\n{block}"
            status, output = run_command(command, environment)
        pattern = ".*?".join(map(re.escape, re.split(r"\.\.\.", tidy(expected))))
        assert re.fullmatch(pattern, tidy(output), re.DOTALL), f"$ {command}\n{output}"
    assert status == 0, f"a command failed:\n{block}"


def run_command(command, environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    done = subprocess.run(command, shell=True, env=environment, timeout=600, **pipes)
    # Long work reports its progress, and on a slow machine any work may be long.
    return done.returncode, re.sub(r"^\[\d+ s\] .*\n", "", done.stdout, flags=re.MULTILINE)


def run_doctest(block, names):
    test, report = doctest.DocTestParser().get_doctest(block, names, "pycon", None, 0), []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    result = runner.run(test, out=report.append, clear_globs=False)
    assert result.attempted and not result.failed, "".join(report)
    names.update(test.globs)


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def run(text):
        names = {}
        for language, block in BLOCK.findall(text):
            if language == "python":
                ast.parse(block)
                if named := re.match(r"# (\w+\.py)\n", block):
                    Path(named[1]).write_text(block, encoding="utf-8")
                    monkeypatch.syspath_prepend(tmp_path)  # which also refreshes import's caches
            elif language == "pycon":
                run_doctest(block, names)
            elif language == "console":
                run_console(block)

    yield run
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in GUIDE], ids=lambda p: str(p.relative_to(ROOT))
)
def test_the_examples_do_what_the_page_says(page, run_page):
    run_page(page.read_text(encoding="utf-8"))


def test_the_guide_can_be_followed_in_order(run_page):
    run_page("\n".join(page.read_text(encoding="utf-8") for page in GUIDE))


@pytest.mark.parametrize(
    "text",
    [
        "```pycon\n>>> 1 + 1\n3\n```",
        "```console\n$ echo one two\none ... three\n```",
        "```console\n$ exit 2\n```",
        "```console\n$ exit 2\n$ echo $?\n3\n```",
    ],
)
def test_a_wrong_example_fails(text, run_page):
    with pytest.raises(AssertionError):
        run_page(text)
