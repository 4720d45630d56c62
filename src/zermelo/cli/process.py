"""Run the command so that Ctrl-C always stops it.

Python handles a signal on the main thread, and only between two of its own instructions. A native
kernel or the compiler could keep it waiting, so the main thread does nothing but wait.
"""

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_STACK_BYTES = 64 << 20  # compilers recurse deeply, and some systems give a thread 512 KiB
_PATIENCE = 5.0  # seconds for a command to say what it knows, after Ctrl-C
_ECHO = 0.05  # seconds: `timeout` sends one signal twice, to the process and to its group
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP")

_gentle_stop: threading.Event | None = None
_last_words: Callable[[], str] = str
_deadline = math.inf


def interrupt_with(stop: threading.Event, last_words: Callable[[], str]) -> None:
    """From now on the first Ctrl-C only sets `stop`, and gives the command a moment to end.

    If it does not end, as when it is compiling, its last words are said for it.
    """
    global _gentle_stop, _last_words
    _gentle_stop, _last_words = stop, last_words


def run(command: Callable[[], None]) -> None:
    for number in signal.Signals:
        if number.name in _STOPS and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _on_signal)
    raised: list[BaseException] = []

    def job() -> None:
        try:
            command()
        except BaseException as error:
            raised.append(error)

    thread = threading.Thread(target=job, name="zermelo-command", daemon=True)
    usual = threading.stack_size(_STACK_BYTES)
    thread.start()
    threading.stack_size(usual)
    while thread.is_alive() and time.monotonic() < _deadline:
        thread.join(0.1)  # not for ever: the signal may land on another thread
    if _deadline < math.inf:
        _stop(signal.SIGINT, _last_words() if thread.is_alive() else "")
    if raised:
        raise raised[0]


def _on_signal(number: int, _: object) -> None:
    global _deadline
    if number == signal.SIGINT and _gentle_stop and _deadline == math.inf:
        _deadline = time.monotonic() + _PATIENCE
        _gentle_stop.set()
    elif number != signal.SIGINT or abs(_deadline - _PATIENCE - time.monotonic()) > _ECHO:
        _stop(number, _last_words())


def _stop(number: int, words: str) -> None:
    try:
        # Nothing is imported here, and no buffered stream is used: the job may hold their locks.
        temporary = sys.modules.get("zermelo.formats.temporary")
        with suppress(AttributeError):  # not loaded, so it has written nothing
            temporary.discard_unfinished()  # type: ignore[union-attr]
        os.write(2, b"\n" * os.isatty(2) + f"{words}\nInterrupted.\n".lstrip().encode())
    finally:
        os._exit(128 + number)
