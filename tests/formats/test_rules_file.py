import inspect
import os
import py_compile
import random
import sys

import pytest

from zermelo import ZermeloError, solve
from zermelo.formats.rules_file import game_in

WHOLE = """\
import zermelo
class Nim(zermelo.Game):
    "Caf\xe9."
    def start(self): return 1
    def turn(self, p): return 0
    def moves(self, p): return []
    def stuck(self, p): return 0
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def load(source, name=None, file="rules.py"):
        (tmp_path / file).write_bytes(source.encode() if isinstance(source, str) else source)
        return game_in(tmp_path / file, name)

    yield load
    for name, module in list(sys.modules.items()):
        if name == "parts" or str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.mark.parametrize(
    "source",
    [
        WHOLE.encode("utf-8-sig"),
        WHOLE.replace("\n", "\r\n").encode(),
        f"# coding: latin-1\n{WHOLE}".encode("latin-1"),
    ],
    ids=["bom", "crlf", "coding"],
)
def test_a_file_is_read_however_it_was_saved(load, source):
    cls = load(source, file="my rules.v2.py")
    assert cls.__doc__ == "Caf\xe9."
    assert inspect.getsource(cls) == WHOLE.partition("\n")[2]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_an_encoding_that_python_cannot_run_is_named(load, encoding):
    with pytest.raises(ZermeloError, match=r"rules\.py.* as UTF-8"):
        load(WHOLE.encode(encoding))


def test_dataclasses_work_and_the_main_block_does_not_run(load):
    top = "from __future__ import annotations\nimport dataclasses\n"
    rest = "@dataclasses.dataclass\nclass P:\n  n: int\nif __name__ == '__main__': 1 / 0\n"
    assert sys.modules[load(top + WHOLE + rest).__module__].P(3).n == 3


def test_a_file_named_like_a_library_shadows_nothing(load, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    load(WHOLE, file="random.py")
    cls = load(f"import colorsys\n{WHOLE}    helper = colorsys", file="colorsys.py")
    assert sys.modules["random"] is random
    assert hasattr(cls.helper, "rgb_to_hsv")


@pytest.mark.parametrize("helper", ["board_size", "board_parts.size"])
def test_a_stale_pyc_is_not_used_and_none_is_written(load, tmp_path, helper):
    path = tmp_path / f"{helper.replace('.', '/')}.py"
    path.parent.mkdir(exist_ok=True)
    for size in (1, 2):
        path.write_text(f"SIZE = {size}")
        os.utime(path, (10**9, 10**9))
        if size == 1:
            py_compile.compile(path)
    before = set(tmp_path.rglob("*.pyc"))
    assert load(f"from {helper} import SIZE\n{WHOLE}    size = SIZE").size == 2
    assert set(tmp_path.rglob("*.pyc")) == before


@pytest.mark.parametrize(
    "source",
    [
        f"from zermelo.games import TicTacToe\n{WHOLE}",
        f"{WHOLE}Alias = Nim",
        "import zermelo\nclass Base(zermelo.Game): pass\n" + WHOLE.replace("zermelo.Game", "Base"),
        WHOLE.replace("Nim", "_Base") + "class Nim(_Base): pass",
    ],
    ids=["imported", "alias", "partial base", "private base"],
)
def test_what_is_not_a_second_game_is_passed_over(load, source):
    assert load(source).__name__ == "Nim"


def test_a_whole_game_and_its_variant_are_two_games(load):
    source = f"{WHOLE}class Misere(Nim): pass"
    with pytest.raises(ZermeloError, match=r"2 games: Nim, Misere\. .*rules\.py:Nim"):
        load(source)
    assert load(source, "Misere").__name__ == "Misere"


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("", None, "defines no game"),
        ("from zermelo.games import TicTacToe", None, r"rules\.py:TicTacToe"),
        ("class Nim: pass", "Nim", "not a subclass of zermelo.Game"),
        ("\nimport no_such_helper", None, r"No module named 'no_such_helper'\n.*rules\.py:2"),
        ("raise SystemExit", None, "__main__"),
        ("a = 1\0", None, "null bytes"),
    ],
)
def test_a_file_that_gives_no_game_says_why(load, source, name, message):
    with pytest.raises(ZermeloError, match=message):
        load(source, name)


@pytest.mark.parametrize("name", ["rules.py", "heaps.py", "parts/sizes.py", "link"])
def test_no_output_lands_on_a_module_that_the_rules_import(load, tmp_path, name):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/sizes.py").write_text("SIZE = 1\n")
    (tmp_path / "heaps.py").write_text("import parts.sizes\n")
    (tmp_path / "link").symlink_to("heaps.py")
    solution, before = solve(load(f"import heaps\n{WHOLE}")()), (tmp_path / name).read_bytes()
    for write in (solution.save, solution.write_table, solution.write_dot):
        with pytest.raises(ZermeloError, match=r"another kind of file|would overwrite"):
            write(tmp_path / name)
    assert (tmp_path / name).read_bytes() == before
