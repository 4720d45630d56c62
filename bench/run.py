"""Time the jobs in jobs.toml against the yardstick. It needs a POSIX system and a C compiler.

The yardstick runs first, last, and between jobs about once a minute. A job's Y is the mean of the
runs before and after it. The exit status is 1 if a job fails, gives a wrong answer or passes a
bound. A job that needs what this machine lacks, such as a peer, is skipped, and its row says why.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import machine
from jobs import Job, choose, load_jobs
from measure import IS_SUPPORTED, RunError
from report import Report
from trial import Trial, UnavailableError
from yardstick import Yardstick, YardstickError


def parse_arguments() -> tuple[list[Job], int]:
    jobs = load_jobs()
    parser = argparse.ArgumentParser(description=__doc__)
    names = f"by default, all but the long ones: {', '.join(jobs)}"
    parser.add_argument("names", nargs="*", metavar="JOB", help=names)
    repeats = "give the median time of N runs of each job"
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help=repeats)
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - jobs.keys():
        parser.error(f"there is no job {min(unknown)}. The jobs are: {', '.join(jobs)}")
    if options.repeat < 1:
        parser.error(f"--repeat must be at least 1, not {options.repeat}")
    if not IS_SUPPORTED:
        parser.error("measuring needs a POSIX system, such as Linux or macOS. On Windows, use WSL")
    return choose(jobs, options.names), options.repeat


def run_jobs(jobs: list[Job], repeat: int, scratch: Path) -> bool:
    """Print their rows, and say whether all were right and kept their bounds."""
    yardstick, report = Yardstick(scratch), Report()

    def refresh_yardstick() -> None:
        if yardstick.is_stale():
            report.add_yardstick(yardstick.run())

    for job in jobs:
        try:
            trial = Trial(job, scratch)
            trial.prepare()
            refresh_yardstick()
            report.add_job(trial.time(repeat))
            refresh_yardstick()
        except UnavailableError as error:
            report.add_skipped(job.name, error)
        except RunError as error:
            report.add_failure(job.name, error)
    if report.waiting:
        report.add_yardstick(yardstick.run())
    return report.passed


def main() -> int:
    jobs, repeat = parse_arguments()
    print(machine.describe())
    print(f"Each time is the median of {repeat} runs.\n" if repeat > 1 else "", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return 0 if run_jobs(jobs, repeat, Path(scratch)) else 1
        except YardstickError as error:
            sys.exit(f"The yardstick failed: {error}")


if __name__ == "__main__":
    sys.exit(main())
