"""What the figures were measured on."""

import os
import platform
import re
import tomllib
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import psutil
from measure import HERE


def describe() -> str:
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{processor()}, {cores()} cores, {memory:.0f} GiB, {platform.system()}\n"
        f"Python {platform.python_version()}, {versions(['zermelo', 'numba', 'numpy'])}\n"
        f"{versions(bench_extra())}"
    )


def processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or platform.machine()


def cores() -> int | None:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def bench_extra() -> list[str]:
    """The names of its packages."""
    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [re.split(r"[^\w.-]", line)[0] for line in project["optional-dependencies"]["bench"]]


def versions(packages: list[str]) -> str:
    return ", ".join(f"{package} {version(package)}" for package in packages)


def version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"
