import resource

import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Missing argument"),
        (["tictactoe"], "Did you mean tic-tac-toe?"),
        (["nim"], "Did you mean nim.py?"),
        (["nmi.py"], "There is no file nmi.py. Did you mean nim.py?"),
        (["nim.py:Nimm"], "Did you mean Nim?"),
        (["connect-four", "widht=4"], "Did you mean width?"),
        (["connect-four", "--width", "4"], "write width=VALUE"),
        (["connect-four", "--width=4"], "write width=VALUE"),
        (["connect-four", "width=wide"], "width must be a whole number, not 'wide'"),
        (["connect-four", "width=0"], "connect-four width=0: width and height must be at least 1"),
        (["tic-tac-toe", "--position", "XX"], "Cannot read the position 'XX': write 3 rows"),
        (["tic-tac-toe", "--threads", "0"], "threads must be from 1"),
        (["tic-tac-toe", "--memory", "lots"], "Write it like 500M or 4G"),
        (["tic-tac-toe", "--jsno"], "--jsno"),
        (["nim.py", "--table", "nim.py"], "would overwrite the game"),
        (["nim.py", "--table", "."], "It is a folder"),
    ],
)
def test_a_bad_argument_is_named(cli, arguments, message):
    cli.nim()
    assert message in cli.error(*arguments)


@pytest.mark.parametrize(
    ("method", "messages"),
    [
        ("def turn(self, p): return 2", ["turn()", "(4, 0)", "0 or 1"]),
        ("def stuck(self, p): return float('nan')", ["stuck()", "(0, ", "finite number"]),
        ("def stuck(self, p): pass", ["(0, ", "no move and no payoff"]),
        ("def moves(self, p): yield 1, [0, 0]", ["(4, 0)", "cannot be hashed"]),
        ("def __init__(self): self.moves = [1, 2]", ["hides the method moves()"]),
        ("del moves", ["has no method moves()"]),
        ("def payoff(self, p): 1 // (p[0] - 3)", ["(3, 1)", "nim.py:22", "1 // (p[0] - 3)"]),
        ("def __init__(self): {}['key']", ["KeyError", "nim.py:22", "{}['key']"]),
        ("def payoff(self, p): raise SystemExit(0)", ["tried to end the program", "nim.py:22"]),
        ("def payoff(self, p) return 1", ["nim.py:22: SyntaxError", "def payoff(self, p) return"]),
    ],
)
def test_a_fault_in_the_rules_is_shown_at_the_users_own_place(cli, method, messages):
    error = cli.error(cli.nim(method))
    assert [message for message in messages if message not in error] == []
    assert "src/zermelo" not in error


def test_the_tables_path_is_checked_before_any_solving(cli):
    game = cli.nim("def moves(self, p): raise RuntimeError('solving began')")
    assert "There is no folder" in cli.error(game, "--table", "missing/t.csv")


def test_a_failed_proof_exits_1(cli):
    # An end pays one thing when it is solved, and another when it is checked.
    game = cli.nim(
        """
        def stuck(self, p):
            proving = any("certificate" in frame.filename for frame in traceback.extract_stack())
            return self.win(p) if proving else self.loss(p)
    """,
        top="import traceback",
    )
    assert "position (0, " in cli.error(game, "--verify", status=1).lower()


def test_an_endless_game_exits_3_and_says_how_far_it_got(cli):
    game = cli.nim("""
        def moves(self, p):
            for digit in range(4):
                yield digit, (4 * p[0] + digit, 1 - p[1])
    """)
    error = cli.error(game, "--memory", "300M", status=3)
    assert "positions" in error
    assert "the limit is 300 MiB" in error


def test_no_room_for_the_table_exits_3_and_keeps_the_earlier_one(cli):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (15_000, 15_000))

    (cli.folder / "t.csv").write_text(earlier := "position,player,value,distance,move\n")
    options = {"preexec_fn": small_disk, "env": {"PYTHONDONTWRITEBYTECODE": "1"}}
    run = cli("solve", "tic-tac-toe", "--table", "t.csv", status=3, **options)
    assert "it is a draw" in run.stdout
    assert "of 765 rows" in run.stderr
    assert {path.name: path.read_text() for path in cli.folder.iterdir()} == {"t.csv": earlier}
