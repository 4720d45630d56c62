"""Build what is committed, install it as a user would, and use it from a read-only folder.

The sdist and the wheel are left in dist/.
"""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
import venv
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[1]
# Permissions do not bind root until it gives up its capabilities.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if IS_ROOT else []
NEEDS_EXTRA = {
    "plot": "tree random --depth 2 --plot tree.png",
    "cluster": "solve tic-tac-toe --cluster local:1",
    "openspiel": "solve openspiel:tic_tac_toe",
}


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
    return done


class User:
    """Someone with an empty home, an environment of their own, and no checkout."""

    def __init__(self, folder):
        self.home, self.venv = folder / "home", folder / "venv"
        self.home.mkdir()
        venv.create(self.venv, symlinks=os.name != "nt")
        self.python = self.venv / ("Scripts" if os.name == "nt" else "bin") / "python"
        theirs = ("PYTHON", "ZERMELO_", "XDG_")
        variables = {name: text for name, text in os.environ.items() if not name.startswith(theirs)}
        variables |= {"HOME": str(self.home), "PYTHONPROFILEIMPORTTIME": "1"}
        self.options = {"cwd": self.home, "env": variables}
        self.command = [*UNPRIVILEGED, self.python.with_name("zermelo")]

    def pip(self, *arguments):
        run(sys.executable, "-m", "pip", "--python", self.python, *arguments, cwd=self.home)

    def zermelo(self, arguments, status=0):
        return run(*self.command, *arguments.split(), status=status, **self.options)

    def package(self):
        (folder,) = self.venv.glob("**/site-packages/zermelo")
        return folder


@contextmanager
def read_only(user):
    modes = {path: path.stat().st_mode for path in (user.package(), *user.package().rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    try:
        attempt = "import zermelo; open(zermelo.__file__ + '.new', 'w')"
        refusal = run(*UNPRIVILEGED, user.python, "-c", attempt, status=1, **user.options)
        assert "PermissionError" in refusal.stderr, refusal.stderr
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def build(source):
    """`build` makes the sdist, and then the wheel from that."""
    run(sys.executable, "-m", "build", source)
    shutil.copytree(source / "dist", ROOT / "dist", dirs_exist_ok=True)
    (wheel,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    committed = set(run("git", "ls-files", cwd=source / "src").stdout.splitlines())
    assert packed == committed, f"in only one of the wheel and src: {packed ^ committed}"
    return wheel


def solve_compiled(user):
    """Gives the list of what it imported. The count is Tromp's."""
    done = user.zermelo("solve connect-four width=4 height=4 --no-symmetry --verify --json")
    answer = json.loads(done.stdout)
    assert (answer["value"], answer["positions"], answer["engine"]) == (0, 161_029, "compiled")
    return done.stderr


def check_cached(user):
    log = solve_compiled(user)
    assert "llvmlite" in log and "numba" not in log, "it compiled the kernels again"


def check_pages(user, source):
    user.zermelo("report tic-tac-toe --html report.html")
    style = (source / "zermelo/tools/report/page.css").read_text(encoding="utf-8")
    assert style.strip() in (user.home / "report.html").read_text(encoding="utf-8")

    command = [*user.command, "explore", "tic-tac-toe", "--no-browser", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes, **user.options) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            url, get = next(filter(None, found))[0], build_opener(ProxyHandler({})).open
            for file in (source / "zermelo/tools/explorer/static").iterdir():
                assert get(url + file.name, timeout=60).read() == file.read_bytes(), file.name
            assert len(json.load(get(url + "api/position", timeout=60))["moves"]) == 9
        finally:
            server.kill()


def check_missing_extras(user):
    for extra, arguments in NEEDS_EXTRA.items():
        message = user.zermelo(arguments, status=2).stderr
        assert f"the {extra} extra" in message, message


def main(folder):
    run("git", "clone", ROOT, source := folder / "source")
    wheel, user = build(source), User(folder)
    for origin in (wheel, f"git+{source.as_uri()}"):
        user.pip("install", "-c", source / "constraints.txt", origin)
        with read_only(user):
            version = wheel.name.split("-")[1]
            assert user.zermelo("--version").stdout == f"zermelo {version}\n"
            solve_compiled(user)
            check_cached(user)
            check_pages(user, source / "src")
            check_missing_extras(user)
        user.pip("uninstall", "--yes", "zermelo")
        print(f"Installed from {origin}, it works.", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="zermelo-wheel-") as scratch:
        main(Path(scratch).resolve())
