import json
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import zermelo
from zermelo.cli.views.comparison import lines, record
from zermelo.games.tic_tac_toe import TicTacToe
from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.game import GraphGame
from zermelo.tools.comparing import compare_table

HEADER = "position,player,value,distance,move\n"


@pytest.fixture(scope="module")
def noughts():
    return zermelo.solve(TicTacToe())


@pytest.fixture
def compare(tmp_path):
    def compare(text, solution, relative=False):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return compare_table(tmp_path / "t.csv", solution, relative)

    return compare


def solved(arcs, payoffs):
    """A graph where the first player makes every move."""
    builder = GraphBuilder("test")
    for source, target in arcs:
        builder.arc(builder.node(source), builder.node(target))
        builder.owner(builder.node(source), 0)
    for name, payoff in payoffs.items():
        builder.payoff(builder.node(name), payoff)
    return zermelo.solve(GraphGame(builder.finish()))


def places(comparison):
    return [(fault.line, fault.column, fault.right) for fault in comparison.faults]


def test_our_own_table_is_right_and_covers_the_game(noughts, tmp_path):
    noughts.write_table(tmp_path / "t.csv")
    result = compare_table(tmp_path / "t.csv", noughts)
    assert (result.faults, result.rows, result.covered, result.unchecked) == ([], 765, 765, [])


def test_our_own_table_is_read_back_whatever_the_names_and_values(tmp_path):
    names = ["=1+1", "'=1+1", "'a", "a", " a", "a ", "a\nb", "a\r\nb", '"', ' "a"', "-1", "", " "]
    names += ["é", "e\u0301", "\t", "position", "a,b;c", "007", "7"]
    values = [0.1, Fraction(1, 3), 10**5000, -(10**30) - 1, 1e-320, Decimal("1.000"), 1.125, 1e300]
    payoffs = {f"end {n}": values[n % len(values)] for n in range(len(names))}
    arcs = [*zip(names, payoffs), *((f"to {n}", name) for n, name in enumerate(names))]
    solution = solved(arcs, payoffs)
    solution.write_table(tmp_path / "t.csv")
    result = compare_table(tmp_path / "t.csv", solution)
    assert (result.faults, result.covered) == ([], 3 * len(names))


def test_wrong_rows_are_listed_and_symmetric_rows_count_once(noughts, compare):
    result = compare("Mine\n\nVALUE; Position\n0,0; X../.../...\n+1;..X/.../...\n", noughts)
    assert (places(result), result.covered, result.is_right) == ([(5, "value", "0")], 1, False)
    assert "  line 5: ..X/.../... has the value +1, but the right one is 0" in lines(result)
    assert json.loads(json.dumps(record(result)))["faults"][0]["line"] == 5


@pytest.mark.parametrize("win", ["1", "Win"])
def test_values_from_the_movers_side_need_relative(win, noughts, compare):
    text = f"position,value\nXX./OO./X..,{win}\n"
    assert compare(text, noughts, relative=True).is_right
    assert places(result := compare(text, noughts)) == [(2, "value", "-1")]
    assert "Try --relative" in lines(result)[-1]


def test_values_that_satisfy_minimax_round_a_cycle_are_caught(compare):
    solution = solved(["ab", "ba", "ae"], {"e": 1})
    result = compare("position,value\na,5\nb,5\ne,1\n", solution)
    assert places(result) == [(2, "value", "1"), (3, "value", "1")]


def test_a_slower_win_passes_unless_play_can_go_round(compare):
    solution = solved(["ab", "ba", "ae", "be"], {"e": 1})
    assert compare("position,value,move\na,1,b\nb,1,e\n", solution).is_right
    result = compare("position,value,move\na,1,b\nb,1,a\n", solution)
    assert places(result) == [(2, "move", "e"), (3, "move", "e")]


def test_every_column_of_our_table_is_checked(noughts, compare):
    assert places(compare(f"{HEADER}XX./OO./...,second,1,3,a1\n", noughts)) == [
        (2, "player", "first"),
        (2, "distance", "1"),
        (2, "move", "c3"),
    ]


def test_another_authors_conventions_are_named_and_not_checked(noughts, compare):
    result = compare("position,value,distance,move\nXO./.../...,1,3,5\n", noughts)
    assert (result.is_right, result.unchecked) == (True, ["distance", "move"])


def test_a_position_that_cannot_be_reached_is_a_fault(compare):
    game = TicTacToe()
    solution = zermelo.solve(game, position=game.parse("X../.../..."))
    assert places(compare("position,value\n.../.../...,0\n", solution)) == [(2, "position", "")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("position,value\n", "t.csv:1: there is a header but no row"),
        ("position,score\nX,1\n", "t.csv:1: there is no header"),
        ("position,value\nXX,1\n", "t.csv:2: Cannot read the position"),
        ("position,value\n.../.../...\n", "t.csv:2: .* is not a number"),
    ],
)
def test_a_table_that_cannot_be_read_is_bad_input(text, message, noughts, compare):
    with pytest.raises(zermelo.ZermeloError, match=message):
        compare(text, noughts)


@pytest.mark.parametrize(
    ("row", "faults"),
    [
        ("s,0.5,flip", []),
        ("s,1/2,wait", ["move"]),
        ("coin,0.50004,", ["value"]),
        ("coin,0.5000000001,", []),
        ("s,0.4,flip", ["value"]),
    ],
)
def test_with_chance_a_value_must_be_near_and_a_move_must_not_wait_for_ever(tmp_path, row, faults):
    solution = zermelo.solve(Path(__file__).parents[1] / "cases" / "wait-or-flip.csv")
    (table := tmp_path / "t.csv").write_text(f"position,value,move\n{row}\n")
    assert [fault.column for fault in compare_table(table, solution).faults] == faults


@pytest.mark.parametrize("exact", [False, True])
def test_our_own_table_of_a_game_with_chance_passes(tmp_path, exact):
    solution = zermelo.solve(zermelo.games.Pig(9), exact=exact)
    solution.write_table(table := tmp_path / "t.csv")
    comparison = compare_table(table, zermelo.solve(zermelo.games.Pig(9)))
    assert (comparison.faults, comparison.covered) == ([], len(solution))


def test_a_rows_own_bounds_are_checked_and_allowed_for(tmp_path):
    close = zermelo.solve(zermelo.games.Pig(12))
    zermelo.solve(zermelo.games.Pig(12), tolerance=0.5).write_table(table := tmp_path / "t.csv")
    assert compare_table(table, close).faults == []
    table.write_text(f"position,value,lower,upper\n0+0 v 0,{close.value()},0.5,0.7\n")
    assert [fault.column for fault in compare_table(table, close).faults] == ["lower"]


@pytest.mark.parametrize("heading", ["best_move", "Best Move", "bestMove", "optimal action"])
def test_a_column_of_best_moves_is_checked_whatever_it_is_called(heading, noughts, compare):
    text = f"position,value,{heading}\nXX./OO./...,1,"
    assert compare(f"{text}c3\n", noughts).checked == ["value", "move"]
    assert places(compare(f"{text}a1\n", noughts)) == [(2, "move", "c3")]


def test_each_move_of_a_list_must_keep_the_value(noughts, compare):
    text = "position,value,best_moves\nX../.../...,0,b2\n.../.../...,0,a1 b2\nX../.../...,0,b2 a1\n"
    assert places(compare(text, noughts)) == [(4, "move", "b2")]


def test_a_move_that_is_legal_only_elsewhere_is_wrong_and_not_another_notation(noughts, compare):
    text = "position,value,move\n.../.../...,0,a3\nX../.../...,0,a3\nX../.O./...,0,b2\n"
    assert [fault.line for fault in compare(text, noughts).faults] == [3, 4]


@pytest.mark.parametrize(
    ("heading", "cell", "message"),
    [
        ("best_move", "5", 't.csv:2: the column "best_move" cannot be checked'),
        ("strategy", "5", 't.csv:1: the column "strategy" seems to hold moves'),
        ("move_to_play", "a1", 't.csv:1: the column "move_to_play" seems to hold moves'),
        ("", "a1", 't.csv:1: the column "column3" seems to hold moves'),
        ("zug", "a1", 't.csv:1: the column "zug" seems to hold moves'),
    ],
)
def test_moves_that_cannot_be_checked_are_refused(heading, cell, message, noughts, compare):
    with pytest.raises(zermelo.ZermeloError, match=message):
        compare(f"position,value,{heading}\nXX./OO./...,1,{cell}\n", noughts)


def test_na_is_an_empty_cell_and_a_count_of_moves_is_no_move(noughts, compare):
    rows = "XX./OO./...,1,NA,NA\nX../.../...,0,NA,b2\n"
    assert compare(f"position,value,distance,move\n{rows}", noughts).is_right
    assert compare("position,value,moves\nXX./OO./...,1,5\n", noughts).ignored == ["moves"]


def test_other_columns_are_named_as_ignored(noughts, compare):
    result = compare("position,value,note,last move\nXX./OO./...,1,easy,b2\n", noughts)
    assert (result.is_right, record(result)["ignored"]) == (True, ["note", "last move"])
    assert lines(result)[0].endswith("none is wrong in the columns that were checked.")


@pytest.fixture
def rolling(tmp_path):
    """Rolling at s keeps the value and gets nowhere. Trying at t may fail, but gets there."""
    (tmp_path / "g.csv").write_text(
        "from,to,player,payoff,probability\ns,roll,max\ns,t,max\nroll,s,chance,,1/2\n"
        "roll,again,chance,,1/2\nagain,s,min\nt,win,max,1\nt,try,max\n"
        "try,s,chance,,1/2\ntry,win,chance,1,1/2\n"
    )
    return zermelo.solve(tmp_path / "g.csv", exact=True)


def test_moves_that_circle_through_a_roll_are_caught(rolling, compare):
    assert places(compare("position,value,move\ns,1,roll\n", rolling)) == [(2, "move", "t")]
    assert compare("position,value,move\ns,1,t\nt,1,try\n", rolling).is_right


def test_ranks_must_show_progress(rolling, compare, tmp_path):
    rolling.write_table(tmp_path / "ours.csv")
    ours = (tmp_path / "ours.csv").read_text()
    assert compare(ours, rolling).is_right
    result = compare(re.sub(r",\d+,0$", ",0,0", ours, flags=re.MULTILINE), rolling)
    assert {(f.position, f.column) for f in result.faults} == {
        (name, "lower_rank") for name in ("s", "roll", "again", "t", "try")
    }
    assert "does not show that play makes progress" in lines(result)[1]


def test_a_no_break_space_counts_as_a_space_unless_a_name_has_it(compare):
    arcs = [("the start", "far end"), ("the start", "far\xa0off")]
    solution = solved(arcs, {"far end": 2, "far\xa0off": 1})
    rows = "the\xa0start,first,2,1,far\xa0end\nfar\xa0off,first,1,0,\n"
    assert compare(HEADER + rows, solution).is_right
