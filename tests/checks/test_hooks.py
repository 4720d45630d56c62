import pytest

import zermelo


class Heap(zermelo.SearchHooks, zermelo.Game):
    def start(self):
        return 13, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        return [(take, (p[0] - take, 1 - p[1])) for take in (1, 2) if take <= p[0]]

    def stuck(self, p):
        return self.loss(p)

    def candidates(self, p):
        return [(take, q, 0) for take, q in self.moves(p) if q[0] % 3 == 0]

    def bounds(self, p):
        value = self.win(p) if p[0] % 3 else self.loss(p)
        return value, value


def hooked(**methods):
    return type("Hooked", (Heap, zermelo.SearchHooks), methods)()


FAULTS = {
    "candidates-legal": hooked(candidates=lambda self, p: [(3, (0, 1 - p[1]), 0)]),
    "candidates-best": hooked(candidates=lambda self, p: [(*m, 0) for m in self.moves(p)[:1]]),
    "bounds": hooked(bounds=lambda self, p: (None, (1, 3))),
}


def test_true_hooks_pass_and_give_the_solvers_answer():
    assert zermelo.check(Heap()).ok
    result = zermelo.search(Heap())
    assert (result.value, result.distance, result.best_move) == (1, 9, 1)


@pytest.mark.parametrize("name", FAULTS)
def test_a_false_hook_is_found_by_check_and_stops_a_search(name):
    game = FAULTS[name]
    assert name in [fault.check for fault in zermelo.check(game).faults]
    with pytest.raises(zermelo.VerificationError):
        zermelo.search(game)
    assert zermelo.search(game, hooks=False).distance == 9


def test_a_subclass_does_not_inherit_hooks():
    class Misere(Heap):
        def stuck(self, p):
            return self.win(p)

    assert zermelo.search(Misere()).value == zermelo.solve(Misere()).value() == -1


@pytest.mark.parametrize(
    "methods", [{"bounds": lambda self, p: 1}, {"candidates": lambda self, p: self.moves(p)}]
)
def test_a_malformed_hook_is_named_with_its_position(methods):
    with pytest.raises(zermelo.ZermeloError, match=rf"{next(iter(methods))}\(\) at position"):
        zermelo.search(hooked(**methods))
