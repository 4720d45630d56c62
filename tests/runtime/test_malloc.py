"""Memory that a thread has freed must not count against the limit."""

import platform
import subprocess
import sys

import pytest

FREE_ON_THREADS = """
import threading
import numpy as np
from zermelo.runtime import malloc, memory
from zermelo.runtime.work import with_fewer_threads_if_need_be

def fill_and_free(size):
    np.ones(size, np.uint8)
    together.wait()

def job(work):
    np.ones(30 << 20, np.uint8)  # after this, glibc keeps freed arrays that are smaller
    work.map(fill_and_free, [1 << 20] * 2)
    before = memory.resident()
    work.map(fill_and_free, [25 << 20] * 2)
    malloc.give_back()
    return (memory.resident() - before) >> 20

def report(limit=None):
    print(with_fewer_threads_if_need_be(job, 2, limit, None))

together = threading.Barrier(2)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc gives memory back")
@pytest.mark.parametrize(
    "start", ["report('2G')", "from zermelo import cli; cli._dispatch = report; cli.main()"]
)
def test_what_threads_have_freed_is_given_back(start):
    command = [sys.executable, "-c", FREE_ON_THREADS + start]
    assert int(subprocess.check_output(command)) < 10


RESERVE_AFTER_FREEING = """
import numpy as np
from zermelo.runtime import malloc, memory

np.ones(30 << 20, np.uint8)
before = memory.resident()
np.ones(25 << 20, np.uint8)
unused = memory.reserved(25 << 20, np.uint8)
malloc.give_back()
print((memory.resident() - before) >> 20)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc gives memory back")
def test_a_buffer_that_is_never_written_holds_no_memory():
    assert int(subprocess.check_output([sys.executable, "-c", RESERVE_AFTER_FREEING])) < 10
