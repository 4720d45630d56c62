import signal
import threading

import pytest

import zermelo
from zermelo.steppers import roots


class Many(zermelo.Game):
    def start(self):
        return 0

    def turn(self, p):
        return 0

    def payoff(self, p):
        return 1

    def moves(self, p):
        return []

    def limits(self):
        return 0, 1_000_000

    def positions(self):
        return range(1_000_000)


def test_ctrl_c_while_compiled_positions_run_stops_the_solve_and_drops_none(monkeypatch):
    """Python raises it at its next line. In a callback from native code, it would be lost."""
    usual, threads = roots.Program, []

    def program(*arguments):
        made = usual(*arguments)
        call = made.native.call

        def interrupted(*words):
            threads.append(threading.current_thread())
            signal.raise_signal(signal.SIGINT)
            return call(*words)

        made.native.call = interrupted
        return made

    assert len(zermelo.solve(Many())) == 1_000_000
    monkeypatch.setattr(roots, "Program", program)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            zermelo.solve(Many())
    finally:
        signal.signal(signal.SIGINT, handler)
    assert threads and threading.main_thread() not in threads
