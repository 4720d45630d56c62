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
    def with_default_signals():  # a job in the background inherits SIGINT ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with cli.start("solve", *arguments, preexec_fn=with_default_signals) as process:
        try:
            assert "stalled\n" in process.stderr
            files = {path.name for path in cli.folder.iterdir()}
            process.send_signal(number)
            assert process.wait(timeout=60) == 128 + number
            assert process.stderr.read().splitlines()[-1] == "Interrupted."
            assert process.stdout.read() == ""
        finally:
            process.kill()
    return files


def test_ctrl_c_stops_native_code(cli):
    stop_when_stalled(cli, signal.SIGINT, cli.nim("def payoff(self, p): stall()", STALL))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_leaves_no_half_written_table(cli, number):
    game = cli.nim("def show(self, p): return str(p) if p[0] else stall()", STALL)
    (cli.folder / "t.csv").write_text("earlier")
    during = stop_when_stalled(cli, number, game, "--table", "t.csv")
    assert len(during) == 3
    assert {path.name for path in cli.folder.iterdir()} == {"nim.py", "t.csv"}
    assert (cli.folder / "t.csv").read_text() == "earlier"


def test_solve_loads_no_other_command_and_no_library_that_it_does_not_use(cli):
    run = cli("solve", "pig", "goal=5", "--json", env={"PYTHONVERBOSE": "1"})
    loaded = set(re.findall(r"^import '([\w.]+)'", run.stderr, re.MULTILINE))
    commands = {name for name in loaded if name.startswith("zermelo.cli.commands.")}
    assert commands == {"zermelo.cli.commands.solve"}
    assert not loaded & {"rich", "networkx", "numba", "starlette", "zermelo.web", "zermelo.disk"}
