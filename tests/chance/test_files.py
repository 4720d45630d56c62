import csv
from fractions import Fraction

import pytest

import zermelo
from tests.rules.piglet import Piglet
from tests.support import chance
from zermelo.games import Pig, Ur
from zermelo.solvers.plan import IN_FLOATS


def facts(solution, positions):
    return [(solution.bounds(p), type(solution.value(p)), solution.moves(p)) for p in positions]


@pytest.mark.parametrize("game", [Piglet(3), Pig(7)], ids=["own", "built-in"])
def test_a_loaded_solution_gives_the_same_answers_and_verifies(solve, tmp_path, game):
    (solution := solve(game)).save(path := tmp_path / "dice.zml")
    loaded = zermelo.load(path, game) if isinstance(game, Piglet) else zermelo.load(path)
    positions, _ = chance.graph_of(game)
    assert facts(loaded, positions) == facts(solution, positions)
    assert (len(loaded), loaded.mover_counts, loaded.longest) == (len(solution), None, None)
    zermelo.verify(loaded)


def test_a_graphs_solution_needs_no_graph_file(solve, tmp_path):
    graph = chance.side_by_side([chance.small_graph(seed) for seed in range(20)])
    (source := tmp_path / "games.csv").write_text(chance.csv_of(graph))
    (solution := solve(source)).save(path := tmp_path / "games.zml")
    source.unlink()
    names = list(map(str, range(len(graph))))
    loaded = zermelo.load(path)
    assert facts(loaded, names) == facts(solution, names)
    zermelo.verify(loaded)


def test_a_file_does_not_serve_rules_with_another_coin(solve, tmp_path):
    class Bent(Piglet):
        def outcomes(self, p):
            for move, after, _ in super().outcomes(p):
                yield move, after, 2 if move == "heads" else 1

    solve(Piglet(2)).save(path := tmp_path / "piglet.zml")
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(path, Bent(2))


@pytest.mark.parametrize("game", [Piglet(3), Ur(1)], ids=["piglet", "ur"])
def test_the_table_has_each_representative_with_its_bounds_and_move(tmp_path, game):
    (solution := zermelo.solve(game, _plan=IN_FLOATS)).write_table(path := tmp_path / "table.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert len(rows) == len(solution)
    for row in rows:
        p = game.parse(row["position"])
        assert (float(row["lower"]), float(row["upper"])) == solution.bounds(p)
        assert (row["move"] or None, row["distance"]) == (solution.best_move(p), "")
        by_chance = game.payoff(p) is None and any(game.outcomes(p))
        assert row["player"] == ("chance" if by_chance else "first")


def test_an_exact_table_has_fractions(tmp_path):
    game = Piglet(2)
    zermelo.solve(game, exact=True).write_table(path := tmp_path / "table.csv")
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    values = {game.parse(row["position"]): Fraction(row["value"]) for row in rows}
    assert values[game.start()] == Fraction(1, 7)
