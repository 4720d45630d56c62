"""OpenSpiel's games, against walks of their whole trees, which need no key."""

import sys

import pytest

import zermelo
from zermelo.formats.games import open_game
from zermelo.formats.openspiel.keys import KEYED_BY_TEXT, text_key

pyspiel = pytest.importorskip("pyspiel", reason="the openspiel extra is not installed")

SMALL = [
    "breakthrough(rows=3,columns=2)",
    "clobber(rows=3,columns=3)",
    "connect_four(rows=3,columns=3,x_in_row=3)",
    "dots_and_boxes(num_rows=1,num_cols=2)",
    "dots_and_boxes(num_rows=2,num_cols=1,utility_margin=True)",
    "hex(num_rows=2,num_cols=3)",
    "hex(board_size=2,swap=True)",
    "mnk(m=3,n=2,k=2)",
    "nim(pile_sizes=2;3;3)",
    "nim(pile_sizes=1;2;3,is_misere=False)",
]
EFG = """EFG 2 R "" { "A" "B" } ""
c "" 1 "" { "h" 1/4 "t" 3/4 } 0
p "" 1 1 "" { "a" "b" } 0
t "" 1 "" { 8 2 }
t "" 2 "" { 4 6 }
p "" 2 1 "" { "a" "b" } 0
t "" 3 "" { 4 6 }
t "" 4 "" { 9 1 }
"""


def walk(state, visit):
    """The state's value. `visit` is given each state of the tree with its own."""
    if state.is_terminal():
        value = state.returns()[0]
    elif state.is_chance_node():
        value = sum(odds * walk(state.child(a), visit) for a, odds in state.chance_outcomes())
    else:
        best = min if state.current_player() else max
        value = best([walk(state.child(action), visit) for action in state.legal_actions()])
    visit(state, value)
    return value


def assert_solved(spiel):
    solution = zermelo.solve(spiel)

    def compare(state, value):
        assert abs(solution.value(solution.game.position(state)) - value) < 1e-9

    walk(spiel.new_initial_state(), compare)
    zermelo.verify(solution)
    return solution


@pytest.mark.parametrize(
    "name",
    [
        *SMALL,
        "pig(winscore=4,horizon=5,diceoutcomes=3)",
        "pig(winscore=2,horizon=7,piglet=True)",
        "misere(game=mnk(m=2,n=2,k=2))",
    ],
)
def test_every_history_has_the_value_that_its_own_tree_gives(name):
    assert_solved(pyspiel.load_game(name))


@pytest.mark.parametrize(
    "name", [*SMALL, "tic_tac_toe", "dots_and_boxes", "hex(board_size=3,swap=True)"]
)
def test_states_with_one_key_have_the_same_moves_to_the_same_keys(name):
    """Each way into a position is compared with the first."""
    known, waiting = {}, [pyspiel.load_game(name).new_initial_state()]
    while waiting:
        state = waiting.pop()
        children = {action: state.child(action) for action in state.legal_actions()}
        future = state.returns(), {action: text_key(child) for action, child in children.items()}
        if text_key(state) not in known:
            waiting += children.values()
        assert known.setdefault(text_key(state), future) == future


def test_every_game_that_is_keyed_by_its_text_is_tried():
    assert {name.partition("(")[0] for name in SMALL} | {"tic_tac_toe"} == set(KEYED_BY_TEXT)


def test_a_constant_sum_game_is_worth_the_first_players_return():
    assert assert_solved(pyspiel.load_efg_game(EFG)).value() == 5


def test_pig_with_a_far_horizon_is_worth_what_the_built_in_game_is():
    solution = zermelo.solve(open_game("openspiel:pig", ["winscore=5", "horizon=200"]).game)
    assert solution.value() == pytest.approx(zermelo.solve(zermelo.games.Pig(5)).value(), abs=1e-8)
    assert (solution.engine, solution.note) == ("compiled", None)


def test_the_policy_of_tic_tac_toe_cannot_be_exploited():
    from open_spiel.python.algorithms.exploitability import nash_conv

    spiel = pyspiel.load_game("tic_tac_toe")
    solution = zermelo.solve(spiel)
    assert len(solution) == 5478
    assert nash_conv(spiel, solution.to_openspiel()) == 0


@pytest.mark.parametrize("name", ["nim(pile_sizes=2;3)", "pig(winscore=3,horizon=6)"])
def test_a_solution_file_knows_its_game(name, tmp_path):
    solution = zermelo.solve(f"openspiel:{name}")
    solution.save(tmp_path / "saved")
    loaded = zermelo.load(tmp_path / "saved", f"openspiel:{name}")
    zermelo.verify(loaded)
    for move in solution.moves():
        assert loaded.value(loaded.game.parse(solution.game.show(move.position))) == move.value
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(tmp_path / "saved", f"openspiel:{name.replace('3', '4')}")


def test_parameters_are_written_either_way():
    names = [
        open_game("openspiel:mnk(m=2,n=3,k=2)").game.name,
        open_game("openspiel:mnk(m=2)", ["n=3", "k=2"]).game.name,
        open_game("openspiel:mnk", ["m=2", "n=3", "k=2"]).game.name,
    ]
    assert names == ["mnk(k=2,m=2,n=3)"] * 3


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("kuhn_poker", "hidden information"),
        ("oshi_zumo", "do not take turns"),
        ("catch", "it has 1 player"),
        ("pig players=3", "it has 3 players"),
        ("checkers", "each sequence of actions"),
        ("tictactoe", "Did you mean tic_tac_toe?"),
        ("mnk width=3", "no parameter 'width'"),
        ("mnk m=wide", "m must be a whole number"),
        ("connect_four rows=0", "rows must be 1 at least"),
        ("hex num_rows=2 num_cols=3 swap=true", "square board"),
        ("pig", "winscore=40 at most"),
        ("mnk(m=3", "Cannot read"),
        ("mnk(m=3) m=4", "given twice"),
    ],
)
def test_a_refusal_gives_the_reason(text, reason):
    name, *parameters = text.split()
    with pytest.raises(zermelo.ZermeloError, match=reason):
        open_game(f"openspiel:{name}", parameters)


def test_a_general_sum_game_is_refused():
    with pytest.raises(zermelo.ZermeloError, match="do not add up to a constant"):
        zermelo.solve(pyspiel.load_efg_game(EFG.replace("9 1", "9 9")))


def test_a_missing_extra_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(zermelo.ZermeloError, match="pip install open_spiel"):
        zermelo.solve("openspiel:tic_tac_toe")
