"""The memory limit holds, and what cannot end is refused."""

from pathlib import Path

import pytest

import zermelo
from zermelo.formats.rules_file import game_in
from zermelo.model import calls
from zermelo.model.rules import Rules
from zermelo.runtime import memory
from zermelo.runtime.work import BYTES_A_THREAD, Work, with_fewer_threads_if_need_be
from zermelo.solvers.plan import Plan
from zermelo.steppers.compiled import CompiledStepper

WIDE = Path(__file__).parents[1] / "cases" / "scale" / "wide.py"


def test_many_threads_do_not_make_a_job_too_large(cli):
    answer = cli.json("connect-four", "width=5", "height=4", "--memory", "400M", "--threads", "128")
    assert (answer["value"], answer["positions"]) == (0, 1_974_174)


@pytest.mark.parametrize(("needed", "tried"), [(1, [7]), (10, [7, 1])])
def test_a_job_that_runs_out_of_memory_is_tried_with_fewer_threads(needed, tried, monkeypatch):
    monkeypatch.setattr(memory, "resident", lambda: 0)
    threads = []

    def job(work):
        threads.append(work.threads)
        work.require((needed + work.threads) * BYTES_A_THREAD)

    with_fewer_threads_if_need_be(job, 32, 15 * BYTES_A_THREAD, None)
    assert threads == tried


@pytest.mark.parametrize(
    "command", [["solve"], ["check"], ["search", "--seconds", "1"], ["search", "--trace"]], ids=str
)
def test_moves_that_never_end_are_named(cli, command):
    said = cli(command[0], f"{WIDE}:Endless", *command[1:], status=2).stderr
    assert "Endless.moves() at position (1000, 0)" in said and "Does it end?" in said


class EndlessLate(zermelo.Game):
    def start(self):
        return 0, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        if p[0] < 20_000:
            yield 1, (p[0] + 1, 1 - p[1])
            yield 2, (p[0] + 2, 1 - p[1])
        while p[0] == 19_999:
            yield 0, p

    def stuck(self, p):
        return self.loss(p)


def test_compiled_moves_that_never_end_are_named(engine, monkeypatch):
    monkeypatch.setattr(calls, "MOST_ANSWERS", 100_000)
    with pytest.raises(
        zermelo.ZermeloError, match=r"moves\(\) at position \(19999, \d\) gives more"
    ):
        zermelo.solve(EndlessLate(), _plan=Plan(engine))


def test_a_wide_position_does_not_make_the_batches_small():
    with Work(1) as work:
        stepper = CompiledStepper.for_examples(Rules(game_in(WIDE, "Wide")(20_000)), [], work)
    assert stepper.batch_size > 1000


def test_a_long_table_of_moves_is_clipped(cli):
    text = cli("solve", f"{WIDE}:Wide", "n=1500").stdout
    assert text.count("first player wins at once") == 1000 and "... and 500 more." in text


def test_a_list_that_is_too_long_for_the_memory_is_searched_in_parts(cli):
    heaps = [0 if n % 100 else n % 7 for n in range(10_000)]
    (cli.folder / "list.txt").write_text("".join(f"({heap}, 0)\n" for heap in heaps))
    command = "search", cli.nim(), "--positions", "list.txt", "--json"
    cli(*command)  # there is no room to compile under the limit, so this fills the cache
    found = cli(*command, "--memory", "200M").stdout
    values = [line.partition('"value": ')[2].partition(",")[0] for line in found.splitlines()]
    assert values == ["1" if heap % 3 else "-1" for heap in heaps]


def test_the_explorer_keeps_to_its_limit(cli):
    said = cli("explore", "connect-four", "--no-browser", "--memory", "250M", status=3).stderr
    assert "the limit is 250 MiB" in said
