"""Every mistake in the rules gets one message, which names the cause and the position."""

import inspect
import math
import re
from decimal import Decimal

import numpy as np
import pytest

import zermelo
from tests.support.processes import run_python
from zermelo.solvers.plan import Plan


class Count(zermelo.Game):
    """Sound rules. Each subclass goes wrong at the position `bad`, and nowhere else."""

    def __init__(self, bad=-1):
        self.bad = bad

    def start(self):
        return 0

    def turn(self, p):
        return p % 2

    def payoff(self, p):
        return 1 if p > self.bad + 5 else None

    def moves(self, p):
        yield "one", p + 1
        yield "two", p + 2


class Gives(Count):
    def __init__(self, bad, answer):
        self.bad, self.answer = bad, answer


class BadTurn(Gives):
    def turn(self, p):
        return self.answer if p == self.bad else p % 2


class BadPayoff(Gives):
    def payoff(self, p):
        if p == self.bad:
            return self.answer
        return 1 if p > self.bad + 5 else None


class NoMove(Count):
    def moves(self, p):
        if p != self.bad:
            yield "one", p + 1


class BadStuck(Gives, NoMove):
    def stuck(self, p):
        return self.answer


class Unhashable(Count):
    def moves(self, p):
        if p == self.bad:
            yield "list", [p, 1]
        yield "one", p + 1


class FallingTier(Count):
    def tier(self, p):
        return p if p <= self.bad else 0


class Divides(Count):
    def share(self, p):
        return 1 // (self.bad - p)

    def moves(self, p):
        yield "one", p + 1
        yield "share", p + 1 + abs(self.share(p))


class Indexes(Count):
    def turn(self, p):
        return (0, 1)[2 if p == self.bad else p % 2]


class Raises(Count):
    def payoff(self, p):
        if p == self.bad:
            raise ValueError("not this one")
        return 1 if p > self.bad + 5 else None


@pytest.fixture(params=[3, 40_001], ids=["shallow", "deep"])
def bad(request):
    """The deep one lies past the point where the rules are compiled."""
    return request.param


def message_for(game, **options):
    with pytest.raises(zermelo.ZermeloError) as caught:
        zermelo.solve(game, **options)
    assert caught.type is zermelo.ZermeloError
    return str(caught.value)


@pytest.mark.parametrize("turn", [2, -1, 0.5, None, "X"])
def test_a_turn_must_be_0_or_1(bad, turn):
    assert f"BadTurn.turn() at position {bad} gave {turn!r}." in message_for(BadTurn(bad, turn))


@pytest.mark.parametrize("payoff", [math.nan, -math.inf, Decimal("NaN"), "X", True, (1, -1)])
def test_a_payoff_must_be_a_finite_number(bad, payoff):
    expected = f"BadPayoff.payoff() at position {bad} gave {payoff!r}. It must give a finite"
    assert expected in message_for(BadPayoff(bad, payoff))


def test_so_must_the_payoff_of_a_stuck_player(bad):
    assert f"stuck() at position {bad} gave nan" in message_for(BadStuck(bad, math.nan))


def test_a_position_with_no_move_needs_a_payoff(bad):
    message = message_for(NoMove(bad))
    assert f"position {bad} has no move and no payoff" in message
    assert "stuck()" in message


def test_a_position_must_be_hashable(bad):
    message = message_for(Unhashable(bad))
    assert f"moves() at position {bad} gave the position [{bad}, 1], which cannot be" in message


def test_no_move_may_lower_the_tier(bad):
    message = rf"tier\(\) at position ({bad - 1}|{bad}) is"
    with pytest.raises(zermelo.VerificationError, match=message):
        zermelo.solve(FallingTier(bad))


@pytest.mark.parametrize(
    ("cls", "method", "error"),
    [
        (Divides, Divides.share, "ZeroDivisionError"),
        (Indexes, Indexes.turn, "IndexError"),
        (Raises, Raises.payoff, "ValueError: not this one"),
    ],
)
def test_an_exception_shows_the_users_own_line_and_the_position(bad, cls, method, error):
    lines, first = inspect.getsourcelines(method)
    place = 2 if cls is Raises else 1
    message = message_for(cls(bad))
    assert f"() at position {bad} raised {error}" in message
    assert (
        f"{__file__}:{first + place}, in {method.__name__}\n    {lines[place].strip()}" in message
    )
    assert set(re.findall(r"(\S+\.py):\d", message)) == {__file__}


@pytest.mark.parametrize("method", ["start", "turn", "moves"])
def test_a_missing_method_is_named_with_its_likely_misspelling(method):
    methods = {name: getattr(Count, name) for name in ("start", "turn", "moves")}
    methods[method + "_"] = methods.pop(method)
    message = message_for(type("Mine", (zermelo.Game,), methods)())
    assert f"Mine has no method {method}()" in message
    assert f"misspelt as {method}_?" in message


@pytest.mark.parametrize("method", ["start", "turn", "moves", "payoff", "positions", "show"])
def test_an_attribute_that_hides_a_method_is_named(method):
    game = Count()
    setattr(game, method, [1, 2])
    assert f"Count.{method} is [1, 2], which hides the method {method}()" in message_for(game)


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        ("positions", [{1}], "Count.positions() gave the position {1}, which cannot be hashed"),
        ("canonical", [0], "Count.canonical() at position 0 gave the position [0]"),
        ("canonical", None, "Count.canonical() at position 0 gave None"),
        ("tier", 0.5, "Count.tier() at position 0 gave 0.5"),
        ("tier", 2**63, "It must give an int of 64 bits"),
        ("moves", None, "Count.moves() at position 0 gave None. It must yield"),
        ("moves", [1, 2], "gave 1. It must give (move, next position) pairs"),
        ("moves", [("a", 1, 2, 3)], "It must give (move, next position) pairs"),
        ("moves", {(0, 9): 1}, "Count.moves() at position 0 gave {(0, 9): 1}. It must yield"),
        ("outcomes", [("a", 1)], "It must give (move, next position, weight)"),
    ],
)
def test_an_answer_of_the_wrong_kind_is_refused(method, answer, message):
    game = Count()
    setattr(game, method, lambda *_: answer)
    assert message in message_for(game)


def test_a_faulty_show_does_not_hide_the_first_fault():
    game = BadTurn(3, 2)
    game.show = lambda p: 1 / 0
    assert "turn() at position 3 gave 2" in message_for(game)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threads": 0}, "threads must be from 1"),
        ({"threads": "2"}, "threads must be from 1"),
        ({"memory": "plenty"}, "Cannot read 'plenty'"),
        ({"position": [1]}, "You gave the position [1], which cannot be hashed"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    assert message in message_for(Count(), **options)


def test_what_is_not_a_game_or_a_solution_is_refused():
    assert "Write Count()" in message_for(Count)
    assert "subclass of zermelo.Game" in message_for(7)
    with pytest.raises(zermelo.ZermeloError, match="needs a Solution"):
        zermelo.verify(Count())


@pytest.mark.parametrize("stranger", [99, -1, 2**70, "a", None, [0], (0,), np.zeros(2)], ids=str)
def test_a_position_that_was_not_solved_is_refused(solve, stranger):
    with pytest.raises(zermelo.ZermeloError, match=r"is not in this solution|and not a position"):
        solve(Count()).value(stranger)


ENDLESS = {
    "compiled": "yield 0, (p[0] + 1, p[1]); yield 1, (p[0], p[1] + 1)",
    "interpreted": "yield 0, (p[0] + 0.5, p[1]); yield 1, (p[0], bytes(9999) + str(p[0]).encode())",
    "one position": "yield from ((n, (n, 0)) for n in range(9_000_000))",
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_game_stops_within_its_memory_and_says_how_far_it_got(tmp_path, kind):
    limit = 330 if kind == "compiled" else 150
    script = f"""
        import pathlib, resource, sys, zermelo

        class Endless(zermelo.Game):
            def start(self):
                return 0, 0

            def turn(self, p):
                return 0

            def moves(self, p):
                {ENDLESS[kind]}

        try:
            zermelo.solve(Endless(), memory="{limit}M")
        except zermelo.ResourceError as error:
            print(error)
        if sys.platform == "linux":  # there, getrusage counts the parent's memory too
            print(int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]))
        else:
            print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
    """
    message, peak = run_python(tmp_path, script).stdout.splitlines()
    assert re.match(rf"Out of memory while .*, after [\d,]+ positions: .* {limit} MiB", message)
    assert ("Endless.moves() at position (0, 0) had given" in message) == (kind == "one position")
    assert int(peak) <= limit << 10


class Lopsided(zermelo.Game):
    """One end, far from the start, breaks the symmetry that `canonical` claims."""

    def start(self):
        return 0, 0

    def turn(self, p):
        return 0

    def payoff(self, p):
        return 5 if p == (150, 3) else 0 if max(p) == 160 else None

    def moves(self, p):
        return [("x", (p[0] + 1, p[1])), ("y", (p[0], p[1] + 1)), ("swap", p[::-1])]

    def canonical(self, p):
        return min(p), max(p)


def test_a_canonical_that_changes_one_payoff_is_found_wherever_that_is(engine):
    with pytest.raises(zermelo.VerificationError, match=r"canonical\(\) at position \(150, 3\)"):
        zermelo.solve(Lopsided(), _plan=Plan(engine))


def test_a_misspelt_optional_method_is_not_passed_over():
    class Typo(Lopsided):
        def Tier(self, p):
            return 0

    assert "has Tier(), and no tier()" in message_for(Typo())


def test_a_number_that_is_squared_for_ever_stops_the_solving():
    class Squares(zermelo.Game):
        def start(self):
            return 3

        def turn(self, p):
            return 0

        def moves(self, p):
            yield "square", p * p

    with pytest.raises(zermelo.ResourceError, match="grows without end"):
        zermelo.solve(Squares())
