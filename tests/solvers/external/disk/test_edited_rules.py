"""A work directory, finished or half done, that is taken up with rules that may be others."""

import pytest

import zermelo
from tests.cases.mistakes.shared_slot import Stones
from tests.support.pieces import assert_same, pieces_in
from zermelo.formats.solution_file.identity import Identity
from zermelo.proof import sample
from zermelo.solvers import driver
from zermelo.solvers.external.disk.tasks import Find, Solve
from zermelo.solvers.external.disk.worker import Worker
from zermelo.solvers.proving import tables

STOPS = {"finding": Find, "solving": Solve, "finished": None}


class Heap(zermelo.Game):
    takes, rare = (1, 2, 3), 0

    def start(self):
        return 24, 0

    def turn(self, p):
        return p[1]

    def tier(self, p):
        return -p[0]

    def moves(self, p):
        for take in self.takes:
            if take <= p[0] and (p[0] != self.rare or take == 1):
                yield take, (p[0] - take, 1 - p[1])

    def stuck(self, p):
        return self.loss(p)


def edited(**attributes):
    return type("Heap", (Heap,), attributes)()


def another():
    """With other positions at the start, and other values at the end."""
    return edited(takes=(1, 2, 4), start=lambda self: (24, 1))


@pytest.fixture(params=STOPS)
def begun(request, tmp_path, monkeypatch):
    """A directory of Heap's work, with a piece for each heap."""
    kind, make, left = STOPS[request.param], Worker.make, iter(range(12))

    def make_some(self, task):
        if type(task) is kind and next(left, None) is None:
            raise KeyboardInterrupt
        return make(self, task)

    monkeypatch.setattr(driver, "_SMALL_TIER", 0)
    with monkeypatch.context() as patch:
        patch.setattr(Worker, "make", make_some)
        try:
            zermelo.solve(Heap(), workdir=tmp_path)
        except KeyboardInterrupt:
            assert pieces_in(tmp_path, "keys")
    return tmp_path


def kept(folder):
    return {p: p.read_bytes() for kind in ("keys", "values") for p in pieces_in(folder, kind)}


def assert_refused_and_kept(game, folder):
    before = kept(folder)
    with pytest.raises(zermelo.ZermeloError, match="holds the work on Heap, with other rules"):
        zermelo.solve(game, workdir=folder)
    assert kept(folder) == before


@pytest.mark.parametrize("engine", ["compiled"], indirect=True)
class TestWithEitherHash:
    def test_the_same_rules_in_other_words_go_on_from_it(self, begun, solve):
        before = kept(begun)
        assert_same(solve(edited(rare=99), workdir=begun), solve(Heap()))
        assert before.items() <= kept(begun).items()

    def test_other_rules_are_refused_and_the_work_is_still_good(self, begun, solve, monkeypatch):
        with monkeypatch.context() as patch:
            patch.setattr(Worker, "make", lambda *_: pytest.fail("the sample should refuse it"))
            assert_refused_and_kept(another(), begun)
        monkeypatch.setattr(tables, "prove", lambda *_: pytest.fail("the hash should do"))
        assert_same(solve(Heap(), workdir=begun), solve(Heap()))


@pytest.mark.parametrize("rare", [6, 23])
def test_an_edit_to_one_position_gives_no_stale_answer(begun, rare, monkeypatch):
    """Where the earlier work had not come to that position, it is right for the new rules too."""
    monkeypatch.setattr(sample, "_MOST", 0)
    game, before = edited(rare=rare), kept(begun)
    expected = zermelo.solve(game)
    try:
        solution = zermelo.solve(game, workdir=begun)
    except zermelo.ZermeloError as error:
        assert "with other rules" in str(error)
        assert kept(begun) == before
        assert zermelo.solve(Heap(), workdir=begun).moves() == zermelo.solve(Heap()).moves()
    else:
        assert (solution.moves(), len(solution)) == (expected.moves(), len(expected))
        assert_refused_and_kept(Heap(), begun)


def test_the_sample_refuses_what_even_the_hash_has_missed(begun, monkeypatch):
    monkeypatch.setattr(Identity, "fingerprint", Identity(Heap()).fingerprint)
    assert_refused_and_kept(another(), begun)


def test_work_that_trusted_a_faulty_slot_is_not_taken_as_proved(tmp_path, monkeypatch):
    monkeypatch.setattr(Stones, "tier", lambda self, p: 0)
    monkeypatch.setattr(sample, "_MOST", 0)
    game = Stones(goal=12)
    for _ in range(2):
        assert "slot" in zermelo.solve(game, workdir=tmp_path, trust=True).trusted
    with pytest.raises(zermelo.ZermeloError, match=r"slot\("):
        zermelo.solve(game, workdir=tmp_path)
