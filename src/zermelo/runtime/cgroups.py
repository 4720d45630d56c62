"""What a container allows: the limits of the process's control groups, and of those above them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

ROOT, MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")

# The files of versions 2 and 1: a limit, the use, and the prefix of the names in memory.stat.
_MEMORY = (
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),  # past this, the process is all but stopped
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
_CPU = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def free_memory() -> Iterator[int]:
    """The bytes left under each limit. The page cache counts as free, since it gives way."""
    for folder in _groups("memory"):
        for limit, used, prefix in _MEMORY:
            with suppress(OSError, ValueError):  # no such file here, or no limit
                left = int(_text(folder / limit)) - int(_text(folder / used))
                stats = dict(map(str.split, _text(folder / "memory.stat").splitlines()))
                cache = (stats.get(f"{prefix}{kind}_file", 0) for kind in ("active", "inactive"))
                yield max(0, left + sum(map(int, cache)))


def cores() -> Iterator[int]:
    """Each quota of processor time, in whole cores, rounded up."""
    for folder in _groups("cpu"):
        for names in _CPU:
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join(_text(folder / n) for n in names).split())
                if quota > 0:
                    yield -(-quota // period)


def _groups(controller: str) -> Iterator[Path]:
    with suppress(OSError):
        for line in _text(MEMBERSHIP).splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                base, ours = ROOT / controller if controllers else ROOT, Path(path.lstrip("/"))
                yield from (base / group for group in (ours, *ours.parents))


def _text(path: Path) -> str:
    """A group's name is a file's name, which need not be text in the locale's encoding."""
    return os.fsdecode(path.read_bytes())
