import io
import os
import pty
import re
import sys
import threading

import pytest

from zermelo.runtime.progress import Display, describe
from zermelo.runtime.work import Progress

# The game cannot end until its standard input does.
WAITS = "def stuck(self, p): return sys.stdin.read() or self.loss(p)"
LINE = r"\[\d+ s\] finding positions: .*\d+ MiB"


def test_a_line_has_the_phase_the_positions_the_rate_and_the_memory():
    progress = Progress("solving", 1_200_000, 3_945_711, 0.5, 310 << 20, None)
    assert describe(progress) == "solving: 1,200,000 of 3,945,711 positions, 2.4M/s, 310 MiB"


@pytest.mark.parametrize(("done", "left"), [(500, ", about 10 s left"), (1000, "")])
def test_the_time_left_is_not_guessed_once_every_position_has_been_counted(done, left):
    line = describe(Progress("solving", done, 1000, 10.0, 310 << 20, None))
    assert line.endswith(f"/s{left}, 310 MiB")


def test_a_note_is_shown_at_once_and_only_once(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    display = Display()
    for positions in range(3):
        display(Progress("solving", positions, None, 0.0, 0, "why\x1b"))
        assert sys.stderr.getvalue() == "Note: why\\x1b\n"


def test_long_work_logs_plain_lines_to_a_pipe(cli):
    reader, writer = os.pipe()
    with cli.start("solve", cli.nim(WAITS, "import sys"), stdin=reader) as process:
        line = process.stderr.readline()
        os.close(writer)
        assert process.wait(timeout=60) == 0
    os.close(reader)
    assert re.fullmatch(LINE + "\n", line)


def test_long_work_redraws_one_line_on_a_terminal(cli):
    (screen, terminal), (reader, writer) = pty.openpty(), os.pipe()
    options = {"stdin": reader, "stderr": terminal, "env": {"TERM": "xterm"}}
    with cli.start("solve", cli.nim(WAITS, "import sys"), **options) as process:
        os.close(terminal)
        drawn = ""
        try:
            while drawn.count("MiB") < 2:
                drawn += os.read(screen, 4096).decode()
        finally:
            os.close(writer)
        assert process.wait(timeout=60) == 0
    os.close(screen)
    os.close(reader)
    assert re.match(f"{LINE}\r +\r{LINE}", drawn)


def test_work_can_report_while_its_answer_is_being_written(capsys):
    with Display() as display, display.aside():
        worker = threading.Thread(target=display.note, args=["compiling"], daemon=True)
        worker.start()
        worker.join(10)
        assert not worker.is_alive()
    assert capsys.readouterr().err == "Note: compiling\n"
