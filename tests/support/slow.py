"""A pytest plugin. `--fast` leaves out the tests in slow.txt, and `--list-slow` rewrites it."""

from collections import defaultdict
from pathlib import Path

LIST = Path(__file__).parents[1] / "slow.txt"
MOST_FOR_A_CASE, MOST_FOR_A_TEST = 0.25, 2.0  # seconds


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="leave out the slow tests")
    parser.addoption("--list-slow", action="store_true", help="note which tests were slow")


def name_of(nodeid):
    return nodeid.partition("[")[0]


def pytest_collection_modifyitems(config, items):
    if config.getoption("fast"):
        slow = set(LIST.read_text(encoding="utf-8").split())
        config.hook.pytest_deselected(items=[i for i in items if name_of(i.nodeid) in slow])
        items[:] = [item for item in items if name_of(item.nodeid) not in slow]


def pytest_terminal_summary(terminalreporter, config):
    if config.getoption("list_slow"):
        reports = (report for reports in terminalreporter.stats.values() for report in reports)
        times = [(r.nodeid, r.duration) for r in reports if hasattr(r, "duration")]
        LIST.write_text("".join(f"{name}\n" for name in slow_among(times)), encoding="utf-8")


def slow_among(times):
    seconds, cases = defaultdict(float), defaultdict(set)
    for nodeid, duration in times:
        seconds[name_of(nodeid)] += duration
        cases[name_of(nodeid)].add(nodeid)
    allowed = {name: min(MOST_FOR_A_CASE * len(cases[name]), MOST_FOR_A_TEST) for name in cases}
    return sorted(name for name in cases if seconds[name] > allowed[name])
