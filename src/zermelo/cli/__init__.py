"""The command line. A command parses its arguments, calls the library, and prints.

`app` lists the commands, `commands` has a file for each, and `views` puts their results in words.
"""

import gc
import os
import sys

from zermelo.cli import process
from zermelo.runtime import malloc


def main() -> None:
    # Compiling makes a great many objects that live to the end: looking them over is waste.
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on our cores
    malloc.use_one_arena()
    try:
        process.run(_dispatch)
    finally:
        gc.freeze()


def _dispatch() -> None:
    from zermelo.cli.app import app_for  # late, so that Ctrl-C is already in hand

    app_for(sys.argv[1:])(prog_name="zermelo")
