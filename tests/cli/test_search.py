import json
import signal
from xml.etree import ElementTree

TREE = "[[[10,9],[11,12]],[[5,2],[4,1]]]"
TEXTBOOK = ("--algorithm", "alphabeta")


def records(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_json_has_the_answer_and_the_counts(cli):
    assert records(cli("search", "[[3,12,8],[2,4,6],[14,5,2]]", "--min", "--json")) == [
        {
            "position": "root", "value": 6, "distance": 2, "best_move": "1", "proved": True,
            "bounds": [6, 6], "nodes": 11, "leaves": 7, "line": ["1", "2"], "depth": None,
            "algorithm": "alphabeta", "note": None, "trusted": [], "convention": "players",
            "unreachable": 0, "winner": "first",
        }
    ]  # fmt: skip


def test_a_trace_is_shown_in_text_in_json_and_as_a_picture(cli):
    text = cli("search", TREE, "--trace", "--svg", "t.svg").stdout
    assert "1: ▲ ≥ 11  [-∞, 10]  cut" in text and "└┄ 1: 12  (not searched)" in text
    picture = ElementTree.parse(cli.folder / "t.svg").getroot()
    assert {"≥ 11", "≤ 5", "[10, ∞]"} <= {part.text for part in picture}
    assert len(picture.findall("{*}path[@stroke-dasharray]")) == 4
    (record,) = records(cli("search", TREE, "--trace", "--json"))
    cut = record["trace"]["children"][0]["children"][1]
    assert (cut["window"], cut["value"], cut["bound"]) == ([None, 10], 11, "lower")
    assert [child["searched"] for child in cut["children"]] == [True, False]


def test_an_estimate_is_labelled_and_an_infinite_bound_is_null(cli):
    game = cli.nim("def stuck(self, p): return sum(p)\ndef evaluate(self, p): return p[0]")
    arguments = "search", game, "stones=9", "--depth", "2", *TEXTBOOK
    assert "not proved. The estimate is 6, looking 2 plies ahead" in cli(*arguments).stdout
    (record,) = records(cli(*arguments, "--json"))
    assert (record["proved"], record["bounds"], record["depth"]) == (False, [None, None], 2)


def test_a_search_that_runs_out_of_time_gives_its_bounds(cli):
    (record,) = records(cli("search", "connect-four", "--seconds", "0.1", "--json", *TEXTBOOK))
    assert (record["proved"], record["bounds"]) == (False, [-1, 1])


def test_a_bad_line_gets_an_error_and_the_others_their_answers(cli):
    (cli.folder / "list").write_text("4455\n\n4485\n121212\n")
    arguments = "connect-four", "--positions", "list", "--depth", "3", "--json", *TEXTBOOK
    first, bad, last = records(run := cli("search", *arguments, status=2))
    assert (first["position"], first["value"], first["distance"]) == ("4455", 1, 3)
    assert bad.keys() == {"position", "error"} and "move 3 (8)" in bad["error"]
    assert (last["position"], last["best_move"], last["proved"]) == ("121212", "1", True)
    assert "list:3: " in run.stderr


def test_an_empty_list_inside_a_tree_is_named(cli):
    assert '"1.0" is an empty list' in cli("search", "[1,[[],2]]", status=2).stderr


def test_a_picture_may_not_overwrite_the_game(cli):
    assert "overwrite" in cli("search", cli.nim(), "--svg", "nim.py", status=2).stderr


def interrupted(cli, payoff, presses):
    def with_default_signals():  # a job in the background inherits SIGINT ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    game = cli.nim(payoff, "import sys, time")
    arguments = "search", game, "stones=99", "--json", "--algorithm", "minimax"
    with cli.start(*arguments, preexec_fn=with_default_signals) as process:
        try:
            for _ in range(presses):
                assert "going\n" in process.stderr
                process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
            return process.stdout.read(), process.stderr.read()
        finally:
            process.kill()


def test_ctrl_c_prints_the_bounds_that_are_proved(cli):
    payoff = "def payoff(self, p):\n    if p == (98, 1): print('going')"
    record = json.loads(interrupted(cli, payoff, presses=1)[0])
    assert (record["proved"], record["bounds"]) == (False, [-1, 1])


def test_ctrl_c_again_ends_a_search_that_does_not_answer(cli):
    payoff = "def payoff(self, p):\n    while True: print('going'); time.sleep(0.5)"
    answer, errors = interrupted(cli, payoff, presses=2)
    assert answer == "" and "No bound on the value is proved." in errors
