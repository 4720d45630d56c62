"""Compiled rules, with the interpreter behind them, give Python's answers and helpful notes."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest

import zermelo
from tests.compiler.operations.test_integers import Rooks
from tests.support.graphs import graph_of
from tests.support.oracles import by_thresholds
from tests.support.plans import COMPILED
from tests.support.tables import answers
from zermelo.compiler.operations import numbers
from zermelo.compiler.syntax import walk
from zermelo.keys import arrays
from zermelo.model.rules import Rules
from zermelo.steppers.compiled import CompiledStepper


class Heap(zermelo.Game):
    """Take one or two. Each test words `after` in its own way."""

    size = 200

    def start(self):
        return self.size, 0

    def turn(self, p):
        return p[1]

    def stuck(self, p):
        return self.loss(p)

    def after(self, heap, take):
        return heap - take

    def moves(self, p):
        for take in range(1, min(p[0], 2) + 1):
            yield take, (self.after(p[0], take), 1 - p[1])


def solved(game):
    """The solution, once it is seen to be that of a plain solver."""
    solution = zermelo.solve(game, _plan=COMPILED)
    positions, graph = graph_of(game)
    assert answers(solution, positions) == by_thresholds(graph)
    zermelo.verify(solution)
    return solution


def place(function, offset):
    code = function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno + offset}: "


class Needle(zermelo.Game):
    """A tree of a million leaves. At one a square passes 64 bits, and wrapped it would be 0."""

    def start(self):
        return 1

    def turn(self, node):
        return 0

    def tier(self, node):
        return node.bit_length()

    def moves(self, node):
        return [(0, 2 * node), (1, 2 * node + 1)]

    def payoff(self, node):
        if node < 1 << 20:
            return None
        side = 1 << 32 if node == 1_654_321 else node % 2
        return side * side // (1 << 60)


def test_an_integer_past_64_bits_at_one_position_in_a_million():
    solution = zermelo.solve(Needle(), _plan=COMPILED)
    assert (solution.engine, solution.note, len(solution)) == ("compiled", None, 2**21 - 1)
    assert (solution.value(), solution.value(1_654_321), solution.value(1_654_320)) == (16, 16, 0)


def test_bitboards_of_64_squares_end_up_with_no_refusals(work):
    stepper = CompiledStepper.for_examples(Rules(Rooks()), [], work)
    positions, _ = graph_of(Rooks())
    keys = arrays.from_ints(list(map(stepper.codec.key, positions)), stepper.codec.words)
    assert any(p[0] >> 63 for p in positions) and stepper.disagreements(keys) == []
    assert stepper._program.run(keys)[1] == 0
    assert solved(Rooks()).engine == "compiled"


def test_a_hash_with_a_modulus_is_compiled():
    class Hashed(Heap):
        def after(self, heap, take):
            return max(heap - take - (heap * 6364136223846793005 + 12345) % 10_000_019 % 2, 0)

    solution = solved(Hashed())
    assert (solution.engine, solution.note) == ("compiled", None)


def test_integers_too_wide_for_any_width_are_interpreted():
    class Vast(Heap):
        def after(self, heap, take):
            return (heap << 600 >> 600) - take

    assert "Keep integers under 570 bits" in solved(Vast()).note


def test_the_note_gives_the_file_the_line_the_reason_and_the_advice():
    class Printed(Heap):
        def after(self, heap, take):
            return heap - len(json.dumps([0] * take)) // 3

    solution = solved(Printed())
    assert (solution.engine, solution.note) == (
        "interpreted",
        f"The rules run interpreted, which is much slower. {place(Printed.after, 1)}"
        "dumps() is not compiled. Write that step in plain Python, or look its answers up in a "
        "table made in __init__.\n"
        "    return heap - len(json.dumps([0] * take)) // 3",
    )


def test_the_note_names_the_users_line_and_not_one_inside_an_idiom():
    class Tried(Heap):
        def after(self, heap, take):
            try:
                return heap - take + max((heap, 1)[2:])
            except ValueError:
                return heap - take

    assert solved(Tried()).note.endswith(
        f"{place(Tried.after, 2)}it raises an exception. This exception is left to the "
        "interpreter: test with `if` beforehand.\n    return heap - take + max((heap, 1)[2:])"
    )


def test_rules_that_partly_compile_say_how_much_did_not_and_why():
    class Partly(Heap):
        size = 9000

        def after(self, heap, take):
            if heap % 12 == 0:
                return json.loads(json.dumps(heap)) - take
            if heap % 12 == 1:
                return round(heap - take, 1)
            return heap - take

    solution = zermelo.solve(Partly(), _plan=COMPILED)
    assert (solution.engine, solution.value()) == ("compiled", -1)
    assert solution.note.startswith("17% of the positions ran interpreted, which is slower. ")
    assert f"{place(Partly.after, 2)}dumps() is not compiled" in solution.note
    assert f"{place(Partly.after, 4)}round() is not compiled with these" in solution.note


def test_a_rare_refusal_needs_no_note():
    class Rare(Heap):
        def after(self, heap, take):
            return (json.loads(json.dumps(heap)) if heap == 77 else heap) - take

    solution = solved(Rare())
    assert (solution.engine, solution.note) == ("compiled", None)


def test_rules_that_keep_a_cache_still_solve():
    class Cached(Heap):
        def __init__(self):
            self.last = None

        def after(self, heap, take):
            self.last = heap - take
            return self.last

    assert f"{place(Cached.after, 1)}it sets an attribute" in solved(Cached()).note


def test_a_fault_in_the_compiler_is_a_note_with_the_line(monkeypatch):
    monkeypatch.setitem(numbers._INTEGER, numbers.operator.sub, lambda *_: 1 / 0)
    note = solved(Heap()).note
    assert f"{place(Heap.after, 1)}the compiler failed with ZeroDivisionError" in note
    assert "Traceback" not in note


def test_a_wrong_compiler_is_caught_on_the_sample(monkeypatch):
    monkeypatch.setitem(numbers._INTEGER, numbers.operator.sub, lambda c, a, b: c.b.and_(a, b))
    assert "Compiled, they gave another answer" in solved(Heap()).note


def test_rules_too_long_to_compile_are_given_up(monkeypatch):
    monkeypatch.setattr(walk, "_MOST_STEPS", 20)
    assert "the rules grow too long to compile" in solved(Heap()).note


class Flagged(zermelo.Game):
    """The last field is False until it is a count, and a key cannot tell False from 0."""

    switch = 20

    def start(self):
        return 0, 0, False

    def turn(self, p):
        return p[1]

    def moves(self, p):
        yield "on", (p[0] + 1, 1 - p[1], p[2])
        if p[0] == self.switch:
            yield "count", (p[0] + 1, 1 - p[1], 5)

    def payoff(self, p):
        return None if p[0] < self.switch + 9 else self.score(p[2])

    def score(self, count):
        return 3 if count is False else -count


def test_a_bool_beside_ints_stays_a_bool():
    class Steady(Flagged):
        def moves(self, p):
            yield "on", (p[0] % 2 + 28 * p[1] + 1, 1 - p[1], p[2])

    solution = solved(Steady())
    assert (solution.engine, solution.value()) == ("compiled", 3)


@pytest.mark.parametrize("switch", [20, 2000], ids=["early", "late"])
@pytest.mark.parametrize(
    "score",
    [
        Flagged.score,
        lambda self, count: 3 if isinstance(count, bool) else -count,
        lambda self, count: 3 if repr(count) == "False" else -count,
    ],
    ids=["is", "isinstance", "repr"],
)
def test_rules_that_tell_false_from_0_in_one_field_are_interpreted(switch, score):
    solution = zermelo.solve(
        type("Telling", (Flagged,), {"switch": switch, "score": score})(), _plan=COMPILED
    )
    assert (solution.engine, solution.value()) == ("interpreted", 3)
    assert "Keep each field" in solution.note


@pytest.mark.parametrize("first", [False, np.int64(0)])
def test_rules_that_do_not_mind_are_compiled(first):
    class Careless(Flagged):
        def start(self):
            return 0, 0, first

        def score(self, count):
            return -count if count else 3

    assert solved(Careless()).engine == "compiled"


ENDLESS = """
import signal, numpy as np, zermelo
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers.compiled import CompiledStepper

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored

class Endless(zermelo.Game):
    def start(self):
        return 0
    def turn(self, p):
        return 0
    def payoff(self, p):
        while p:
            p = p * 5 % 7 + 1
        return 0
    def moves(self, p):
        return []

stepper = CompiledStepper(Rules(Endless()), Layout().holding([1]), Work(1))
try:
    print("stepping", flush=True)
    stepper.step(np.ones((30_000, 1), np.uint64))
except KeyboardInterrupt:
    print("interrupted")
"""


def test_ctrl_c_stops_a_compiled_loop_that_never_ends(tmp_path):
    (script := tmp_path / "endless.py").write_text(ENDLESS)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "stepping\n"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)  # let it get into the loop
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "interrupted\n"
        finally:
            process.kill()


class Pairs(zermelo.Game):
    """Its positions look like moves, and its tiers are negative."""

    def start(self):
        return 0, 0

    def positions(self):
        for n in range(200_000):
            yield n % 2, n

    def turn(self, p):
        return p[0]

    def payoff(self, p):
        return 0

    def moves(self, p):
        return ()

    def tier(self, p):
        return -1 - p[1] % 3

    def limits(self):
        return (0, 0), (1, 200_000)


def test_many_positions_to_solve_from_are_listed_in_machine_code(work):
    tiers = []
    stepper = CompiledStepper.for_examples(Rules(Pairs()), [], work)
    assert stepper.stream_roots(lambda keys, given: tiers.extend(given.tolist()))
    assert tiers == [-1 - n % 3 for n in range(200_000)]


def test_a_buffer_that_grows_asks_only_for_the_memory_that_it_adds(work, monkeypatch):
    program, asked = CompiledStepper.for_examples(Rules(Heap()), [], work)._program, []
    program.buffers(1, 1 << 16)
    monkeypatch.setattr(work, "require", asked.append)
    program.buffers(1, 2 << 16)
    program.buffers(1, 3 << 16)
    assert asked[0] == asked[1] > 0
