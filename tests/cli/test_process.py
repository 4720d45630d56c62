import json
import re
import signal

import pytest

# Hours of native work, which never looks at a signal.
STALL = """\
import hashlib, sys

def stall():
    print("stalled", file=sys.stderr, flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1, 4096)
"""


def stop_when_stalled(cli, number, *arguments):
    """What it had printed by then."""

    def with_default_signals():  # a job in the background inherits some ignored
        for ignored in (signal.SIGINT, signal.SIGHUP):
            signal.signal(ignored, signal.SIG_DFL)

    with cli.start("solve", *arguments, preexec_fn=with_default_signals) as process:
        try:
            assert "stalled\n" in process.stderr
            process.send_signal(number)
            if number == signal.SIGKILL:
                assert process.wait(timeout=60) == -number
            else:
                assert process.wait(timeout=60) == 128 + number
                assert process.stderr.read().splitlines()[-1] == "Interrupted."
            return process.stdout.read()
        finally:
            process.kill()


def test_ctrl_c_stops_native_code(cli):
    game = cli.nim("def payoff(self, p): stall()", STALL)
    assert stop_when_stalled(cli, signal.SIGINT, game) == ""


@pytest.mark.parametrize(
    ("number", "system"),
    [
        (signal.SIGINT, ""),
        (signal.SIGKILL, ""),
        (signal.SIGTERM, "import os; del os.O_TMPFILE"),
        (signal.SIGHUP, "import os; del os.O_TMPFILE"),
    ],
)
def test_a_stop_during_a_table_leaves_the_value_printed_and_no_draft(cli, number, system):
    game = cli.nim("def show(self, p): return str(p) if p[0] else stall()", STALL + system)
    (cli.folder / "t.csv").write_text(earlier := "position,player,value,distance,move\n")
    printed = stop_when_stalled(cli, number, game, "--table", "t.csv", "--json")
    assert json.loads(printed)["value"] == 1
    assert {path.name for path in cli.folder.iterdir()} == {"nim.py", "t.csv"}
    assert (cli.folder / "t.csv").read_text() == earlier


def test_solve_loads_no_other_command_and_no_library_that_it_does_not_use(cli):
    run = cli("solve", "pig", "goal=5", "--json", env={"PYTHONVERBOSE": "1"})
    loaded = set(re.findall(r"^import '([\w.]+)'", run.stderr, re.MULTILINE))
    commands = {name for name in loaded if name.startswith("zermelo.cli.commands.")}
    assert commands == {"zermelo.cli.commands.solve"}
    assert not loaded & {
        "rich",
        "networkx",
        "numba",
        "starlette",
        "zermelo.tools.explorer",
        "zermelo.solvers.external.disk",
    }
