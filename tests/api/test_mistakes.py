"""With default settings, mistaken rules get the right answer, or an error that names the cause."""

import functools
import random
import re
from pathlib import Path

import pytest

import zermelo
from tests.rules.mistaken import MISTAKEN, Stones
from zermelo.checks import witness
from zermelo.formats.games import open_game
from zermelo.solvers.plan import Plan

CASES = Path(__file__).parents[1] / "cases" / "mistakes"
A_POSITION = re.compile(r"position \S*\(|\(\d+, \d+|\d+ stones")


def case(name, *parameters):
    return open_game(f"{CASES}/{name}", parameters).game


def answer(job, game, **options):
    found = job(game, **options)
    if job is zermelo.solve:
        return found.value(), found.distance()
    assert found.proved
    return found.value, found.distance


@pytest.mark.parametrize("job", [zermelo.solve, zermelo.search])
@pytest.mark.parametrize(
    ("name", "parameters", "right", "culprit"),
    [
        ("symmetry_late_rule.py", ["heaps=8,1000"], (1, 505), r"Nim.canonical\(\)"),
        ("symmetry_sign.py", [], (-1, 667), r"Stones.canonical\(\)"),
        ("equality_omits_turn.py", ["heap=13"], (1, 7), r"Stones.turn\(\).*player.*__eq__"),
        ("false_equals_zero.py", [], (0, None), r"Noughts.\w+\(\).*(False == 0|0 == False)"),
        ("memo_short_key.py:Stones", [], (-1, 8), r"Stones.moves\(\).*self.memo"),
    ],
)
def test_a_mistake_that_changes_the_answer_is_named(job, name, parameters, right, culprit):
    with pytest.raises(zermelo.VerificationError, match=culprit) as raised:
        job(case(name, *parameters))
    assert A_POSITION.search(str(raised.value))
    if "symmetry" in name:
        assert answer(job, case(name, *parameters), symmetry=False) == right


def test_a_symmetry_that_fails_off_the_best_line_is_refused():
    game = case("symmetry_one_square.py", "w=41", "h=60")
    with pytest.raises(zermelo.VerificationError, match=r"Race.canonical\(\).*--no-symmetry"):
        zermelo.solve(game)
    assert zermelo.solve(game, symmetry=False).value((39, 4, 0)) == -1
    trusting = zermelo.solve(game, trust=True)
    assert (trusting.value((39, 4, 0)), trusting.trusted) == (1, ["canonical"])


@pytest.mark.parametrize(
    ("name", "hook", "right", "wrong"),
    [
        ("candidates_heuristic.py", "candidates", (1, 27), (1, 15)),
        ("bounds_outdated.py", "bounds", (1, 19), (-1, 20)),
    ],
)
def test_a_false_search_hook_changes_the_answer_only_if_it_is_trusted(name, hook, right, wrong):
    found = zermelo.search(case(name))
    assert (found.value, found.distance, found.proved, found.trusted) == (*right, True, [])
    found = zermelo.search(case(name), trust=True)
    assert (found.value, found.distance, found.trusted) == (*wrong, [hook])


def test_a_slot_that_two_positions_share_is_named():
    game = case("shared_slot.py", "goal=12")
    with pytest.raises(zermelo.VerificationError, match=r"slot\(\) at position \(\d+, 12, 1\)"):
        zermelo.solve(game)
    assert answer(zermelo.solve, game, hooks=False) == (1, 23)


def test_the_memo_with_its_whole_key_is_right():
    assert answer(zermelo.solve, case("memo_short_key.py:Plain")) == (-1, 8)


@functools.cache
def right_answer(right, job):
    return answer(zermelo.solve, sized(right, job))


def sized(cls, job):
    """A search deepens by a ply at a time, so it gets a shorter game."""
    game = cls()
    if job is zermelo.search and isinstance(game, Stones):
        game.heap = 60
    return game


@pytest.mark.parametrize(
    ("cls", "job"),
    [(cls, zermelo.solve) for cls in MISTAKEN]
    + [(cls, zermelo.search) for cls in MISTAKEN if not issubclass(cls, zermelo.DenseTables)],
)
def test_an_honest_mistake_gives_no_wrong_answer(job, cls):
    right, culprit = MISTAKEN[cls]
    is_unused = job is zermelo.solve and culprit in ("candidates", "bounds")
    try:
        found = answer(job, sized(cls, job), _plan=Plan(solver="unmoves"))
    except zermelo.ZermeloError as error:
        assert not is_unused
        assert culprit in str(error) and A_POSITION.search(str(error))
    else:
        is_unused |= cls.__name__ == "ComparedAsText"  # compiled, it is known by its content
        assert job is zermelo.search or is_unused, "a whole table has the mistake somewhere"
        assert found == pytest.approx(right_answer(right, job))


class Memo(Stones):
    def __init__(self):
        super().__init__()
        self.memo, self.calls = {}, 0

    def takes(self, heap, last):
        self.calls += 1
        if (key := (min(heap, 4), last)) not in self.memo:
            self.memo[key] = super().takes(heap, last)
        return self.memo[key]


class Cached(Stones):
    @functools.cache  # noqa: B019
    def takes(self, heap, last):
        return super().takes(heap, last)


class Scratch(Stones):
    def takes(self, heap, last):
        self.found = []
        self.found += super().takes(heap, last)
        return self.found[:]


class Shuffled(Stones):
    def takes(self, heap, last):
        return random.sample(takes := super().takes(heap, last), len(takes))


class Labelled:
    """Its == rightly leaves out a field that the rules never read."""

    def __init__(self, fields, came_by):
        self.fields, self.came_by = fields, came_by

    def __eq__(self, other):
        return self.fields == other.fields

    def __hash__(self):
        return hash(self.fields)


class WithLabels(Stones):
    def start(self):
        return Labelled(super().start(), None)

    def turn(self, p):
        return p.fields[2]

    def moves(self, p):
        return [(k, Labelled(q, p.fields[1])) for k, q in super().moves(p.fields)]


@pytest.mark.parametrize("job", [zermelo.solve, zermelo.search])
@pytest.mark.parametrize("cls", [Memo, Cached, Scratch, Shuffled, WithLabels])
def test_state_that_changes_no_answer_is_welcome(job, cls, monkeypatch):
    monkeypatch.setattr(witness, "_FOR_EQUALITY", (100.0, 100.0))  # the machine may be busy
    game = sized(cls, job)
    assert answer(job, game) == answer(job, game) == right_answer(Stones, job)
    assert job(game).trusted == []


def test_a_memo_is_left_as_the_rules_filled_it():
    zermelo.solve(game := Memo())
    assert game.memo[4, 2] == [1, 3, 4]


@pytest.mark.parametrize(
    ("name", "parameters", "check"),
    [
        ("bounds_outdated.py", [], "bounds"),
        ("candidates_heuristic.py", ["heaps=20,4,1", "most=6"], "candidates-best"),
        ("false_equals_zero.py", [], "equality"),
        ("memo_short_key.py:Stones", [], "unsteady"),
    ],
)
def test_check_finds_what_shows_only_in_the_whole_game(name, parameters, check):
    report = zermelo.check(case(name, *parameters))
    assert [fault.check for fault in report.faults] == [check]
