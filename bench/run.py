"""Time the jobs in jobs.toml against the yardstick. Name some jobs to run only those.

The long jobs run only if they are named.

The exit status is 1 if a job fails, gives a wrong answer or passes a bound.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pons

HERE = Path(__file__).resolve().parent
ZERMELO = [sys.executable, "-m", "zermelo"]
YARDSTICK_ANSWER = "positions 94910577, value -1, plies 24"
THREADS = 2  # the bounds are for two, whatever the machine has
TOLERANCE = 1e-9
ROW = "{:<16} {:>8} {:>8} {:>8} {:>10} {:>10}  {}"


@dataclass
class Job:
    command: str
    answer: dict[str, Any]
    time: float | None = None
    figure: float | None = None
    rounding: float = 0.0
    memory: int | None = None
    cold: bool = False
    beyond: str | None = None
    against: str | None = None
    graph: str | None = None
    solved: str | None = None
    size: float | None = None
    reply: float | None = None
    peer: str | None = None
    pons: str | None = None
    disk: float | None = None
    long: bool = False


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: str


class RunError(Exception):
    pass


def measure(command: list[str], environment: dict[str, str] | None = None) -> Run:
    """The wall time and the peak resident memory of a whole process."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        try:
            process = subprocess.Popen(
                command, stdout=output, stderr=errors, env=environment, cwd=HERE.parent
            )
        except OSError as error:
            raise RunError(f"cannot run {command[0]}: {error.strerror}") from None
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RunError(f"exit status {process.returncode}: {errors.read()[-1000:].strip()}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Run(seconds, usage.ru_maxrss * unit / 2**20, output.read())


def run_yardstick(scratch: Path) -> Run:
    program = str(scratch / "yardstick")
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-O3", "-march=native", "-DW=6", "-DH=4"]
    measure([*compiler, *flags, str(HERE / "yardstick.c"), "-o", program])
    run = measure([program])
    if run.output.strip() != YARDSTICK_ANSWER:
        raise RunError(f"wrong answer: {run.output.strip()}")
    return run


@contextmanager
def work_directory(scratch: Path, gigabytes: float | None) -> Iterator[Path]:
    """A new folder. With a bound, the most that it holds is measured twice a second."""
    sizes, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            with suppress(OSError):  # a piece was renamed meanwhile
                sizes.append(sum(path.stat().st_size for path in Path(folder).rglob("*")))

    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        if gigabytes:
            threading.Thread(target=watch, daemon=True).start()
        try:
            yield Path(folder)
        finally:
            done.set()
    if gigabytes:
        print(f"{'':<16} the job below had up to {max(sizes) / 1e9:.2f} GB on disk", flush=True)
        if max(sizes) > gigabytes * 1e9:
            raise RunError(f"that is over {gigabytes:g}")


def run_job(job: Job, scratch: Path) -> Run:
    caches = Path(tempfile.mkdtemp(dir=scratch))
    environment = os.environ | {
        "NUMBA_CACHE_DIR": str(caches / "numba"),
        "ZERMELO_CACHE_DIR": str(caches / "zermelo"),
    }
    command = [*ZERMELO, *shlex.split(job.command), "--json"]
    if job.peer:
        command = [sys.executable, str(HERE / job.peer), *shlex.split(job.command)]
    if job.pons:
        if not pons.SETS.is_dir():
            raise RunError(f"it needs the positions in {pons.SETS}")
        listed = scratch / "positions.txt"
        listed.write_text("".join(f"{played}\n" for played, _ in pons.cases(job.pons.split())))
        command = [str(listed) if word == "LIST" else word for word in command]
    if job.graph:
        nodes, file = job.graph.split()
        measure([sys.executable, str(HERE / "graphs.py"), nodes, str(scratch / file)])
        command = [str(scratch / file) if word == file else word for word in command]
    if job.solved:
        file = scratch / "solution.zml"
        solve = [*ZERMELO, "solve", *shlex.split(job.solved), "-o", str(file), "--json"]
        positions = json.loads(measure(solve, environment).output)["positions"]
        size = file.stat().st_size / positions
        print(f"{'':<16} the file below has {size:.2f} bytes a position", flush=True)
        if job.size is not None and size > job.size:
            raise RunError(f"that is over {job.size:g}")
        command = [str(file) if word == "FILE" else word for word in command]
    if job.command.startswith(("solve ", "search ")) and "--cluster" not in job.command:
        command += ["--threads", str(THREADS)]
    for _ in range(1 if job.cold else 2):
        with work_directory(scratch, job.disk) as folder:
            run = measure([str(folder) if word == "DIR" else word for word in command], environment)
        if job.pons:
            answer = {"right": pons.count_right(job.pons.split(), run.output)}
        else:
            answer = json.loads(run.output)
        for key, right in job.answer.items():
            if answer.get(key) != right:
                raise RunError(f"wrong answer: {key} is {answer.get(key)}, not {right}")
        if job.figure is not None:
            check_bounds(*answer["bounds"], job.figure, job.rounding)
    if job.reply is not None:
        replies = "a median reply of {median:.1f} ms, and a slowest of {slowest:.1f} ms"
        print(f"{'':<16} the job below had {replies.format(**answer)}", flush=True)
        if answer["slowest"] > job.reply:
            raise RunError(f"that is over {job.reply:g}")
    return run


def check_bounds(lower: float, upper: float, figure: float, rounding: float) -> None:
    if not lower - rounding <= figure <= upper + rounding:
        raise RunError(f"wrong answer: {figure} is not within the bounds, {lower} to {upper}")
    if upper - lower > TOLERANCE:
        raise RunError(f"the bounds are {upper - lower:g} apart, which is over {TOLERANCE:g}")


def report(name: str, job: Job, run: Run, times: dict[str, float], y: float) -> bool:
    """Print the job's row, and say whether it kept its bounds."""
    seconds = run.seconds - times.get(job.beyond, 0.0)
    unit, symbol = (times[job.against], "x") if job.against else (y, "Y")
    over = ["time"] * (job.time is not None and seconds > job.time * unit)
    over += ["memory"] * (job.memory is not None and run.mebibytes > job.memory)
    remarks = [f"OVER in {' and '.join(over)}" if over else "ok"]
    remarks += ["first run"] * job.cold + [f"time beyond {job.beyond}"] * bool(job.beyond)
    remarks += [f"x is the time of {job.against}"] * bool(job.against)
    bound = "" if job.time is None else f"{job.time:g} {symbol}"
    timing = (f"{seconds:.2f} s", f"{seconds / unit:.2f} {symbol}", bound)
    memory = (f"{run.mebibytes:.0f} MiB", f"{job.memory} MiB" if job.memory else "")
    print(ROW.format(name, *timing, *memory, ", ".join(remarks)), flush=True)
    return not over


def chosen_jobs() -> dict[str, Job]:
    tables = tomllib.loads((HERE / "jobs.toml").read_text(encoding="utf-8"))
    jobs = {name: Job(**table) for name, table in tables.items()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="JOB", help=", ".join(jobs))
    names = set(parser.parse_args().names or (n for n, job in jobs.items() if not job.long))
    if unknown := names - jobs.keys():
        parser.error(f"there is no job {min(unknown)}. The jobs are: {', '.join(jobs)}")
    names |= {other for name in names for other in (jobs[name].beyond, jobs[name].against)}
    return {name: job for name, job in jobs.items() if name in names}


def main() -> int:
    jobs, seconds, passed = chosen_jobs(), {}, True
    with tempfile.TemporaryDirectory() as scratch:
        print(ROW.format("job", "time", "ratio", "bound", "peak", "bound", "").rstrip(), flush=True)
        try:
            y, peak, _ = run_yardstick(Path(scratch))
        except RunError as error:
            sys.exit(f"The yardstick, which needs a C compiler, failed: {error}")
        row = ROW.format("yardstick", f"{y:.2f} s", "1.00 Y", "", f"{peak:.0f} MiB", "", "")
        print(row.rstrip(), flush=True)
        for name, job in jobs.items():
            try:
                if missing := {job.beyond, job.against} - {None, *seconds}:
                    raise RunError(f"it needs the time of {missing.pop()}")
                run = run_job(job, Path(scratch))
            except RunError as error:
                print(f"{name:<16} FAILED, {error}", flush=True)
                passed = False
                continue
            seconds[name] = run.seconds
            passed &= report(name, job, run, seconds, y)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
