"""The table of results. A job's row waits for the yardstick's next run, which completes its Y."""

from measure import Run
from trial import Result

ROW = "{:<16} {:>9} {:>8} {:>8} {:>10} {:>10}  {}"
EXTRAS = {
    "size": "a file of {:.2f} bytes a position",
    "disk": "up to {:.2f} GB on disk",
    "median": "a median reply of {:.1f} ms",
    "reply": "a slowest reply of {:.1f} ms",
}


class Report:
    def __init__(self) -> None:
        self.passed = True
        self.waiting: list[Result] = []
        self.seconds: dict[str, float] = {}
        self.yardstick_times: list[float] = []
        print_row("job", "time", "ratio", "bound", "peak", "bound", "")

    def add_job(self, result: Result) -> None:
        self.waiting.append(result)
        self.seconds[result.job.name] = result.seconds

    def add_failure(self, name: str, cause: Exception) -> None:
        self.passed = False
        print(f"{name:<16} FAILED, {cause}", flush=True)

    def add_skipped(self, name: str, cause: Exception) -> None:
        print(f"{name:<16} SKIPPED, {cause}", flush=True)

    def add_yardstick(self, run: Run) -> None:
        self.yardstick_times.append(run.seconds)
        y = sum(self.yardstick_times[-2:]) / 2
        for result in self.waiting:
            self._print_job(result, y)
        remark = f"Y was {y:.2f} s for the jobs since its last run" if self.waiting else ""
        print_row(
            "yardstick", f"{run.seconds:.2f} s", "", "", f"{run.mebibytes:.0f} MiB", "", remark
        )
        self.waiting.clear()

    def _print_job(self, result: Result, y: float) -> None:
        job = result.job
        seconds = result.seconds - self.seconds.get(job.beyond, 0.0)
        figures = {"memory": result.mebibytes, **result.extras}
        remarks = [EXTRAS[key].format(figure) for key, figure in result.extras.items()]
        if missing := {job.beyond, job.against} - {None, *self.seconds}:
            remarks.append(f"TIME NOT JUDGED without {missing.pop()}")
        else:
            figures["time"] = seconds / self.seconds.get(job.against, y)
            if job.against:
                remarks.append(f"{figures['time']:.2f} x the time of {job.against}")
            if job.beyond:
                remarks.append(f"time beyond {job.beyond}")
        if job.cold:
            remarks.append("first run")
        if job.warm_up:
            remarks.append(f"after a first run of at most {job.warm_up:g} s")
        bounds = {key: getattr(job, key, None) for key in figures}
        over = [key for key, bound in bounds.items() if bound and figures[key] > bound]
        self.passed &= not over
        print_row(
            job.name,
            f"{seconds:.2f} s",
            f"{seconds / y:.2f} Y",
            f"{job.time:g} {'x' if job.against else 'Y'}" if job.time else "",
            f"{result.mebibytes:.0f} MiB",
            f"{job.memory} MiB" if job.memory else "",
            ", ".join([f"OVER in {' and '.join(over)}" if over else "ok", *remarks]),
        )


def print_row(*cells: str) -> None:
    print(ROW.format(*cells).rstrip(), flush=True)
