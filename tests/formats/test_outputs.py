import pytest

import zermelo
from zermelo import trees
from zermelo.formats.export.arrays import write_arrays
from zermelo.tools.explorer.export import export

GAME = [[1, 2], [3, 4]]
WRITERS = {
    "zml": lambda path: zermelo.solve(GAME).save(path),
    "csv": lambda path: zermelo.solve(GAME).write_table(path),
    "dot": lambda path: zermelo.solve(GAME).write_dot(path),
    "npz": lambda path: write_arrays(path, zermelo.solve(GAME).to_arrays()),
    "html": lambda path: zermelo.report(GAME).write_html(path),
    "htm": lambda path: export("game", zermelo.solve(GAME), path),
    "svg": lambda path: trees.analyse(GAME, svg=path),
}
OTHERS = {
    "zml": "1 2 3",
    "csv": "source,target\ns,t\n",
    "dot": 'digraph {\n  start="s"\n  s -> t\n}\n',
    "npz": "PK\x03\x04" + "." * 26 + "weights.npy",
    "html": "<!doctype html><title>Notes</title>",
    "svg": '<svg xmlns="http://www.w3.org/2000/svg"></svg>',
}


@pytest.mark.parametrize("extension", WRITERS)
def test_an_output_replaces_an_empty_file_and_an_earlier_output(tmp_path, extension):
    (path := tmp_path / f"out.{extension}").touch()
    for _ in range(2):
        before = path.stat().st_ino
        WRITERS[extension](path)
        assert path.stat().st_ino != before


@pytest.mark.parametrize("extension", ["png", "svg", "pdf"])
def test_a_plot_replaces_an_earlier_one(tmp_path, extension):
    path, inodes = tmp_path / f"odds.{extension}", set()
    for _ in range(2):
        zermelo.match(games=1, white="1,0,0", black="1,0,0", plot=path)
        inodes.add(path.stat().st_ino)
    assert len(inodes) == 2


@pytest.mark.parametrize("extension", ["zml", "html", "svg"])
def test_a_file_that_could_be_no_input_is_replaced(tmp_path, extension):
    (path := tmp_path / f"mine.{extension}").write_text(OTHERS[extension])
    WRITERS[extension](path)
    assert path.read_bytes() != OTHERS[extension].encode()


@pytest.mark.parametrize("extension", ["zml", "csv", "dot", "npz", "html"])
def test_an_output_replaces_no_file_that_could_be_an_input(tmp_path, extension):
    name = f"mine.{extension}" if extension in ("csv", "dot", "npz") else "mine.txt"
    (path := tmp_path / name).write_text(OTHERS[extension])
    with pytest.raises(zermelo.ZermeloError, match="would overwrite a file that is not"):
        WRITERS[extension](path)
    assert path.read_text() == OTHERS[extension]


@pytest.mark.parametrize("name", ["late.py", "x.PNG", "x.xlsx"])
@pytest.mark.parametrize("extension", ["zml", "csv", "dot", "npz", "html"])
def test_an_output_takes_no_extension_of_another_kind(tmp_path, extension, name):
    with pytest.raises(zermelo.ZermeloError, match=rf"End the name with \.{extension}\."):
        WRITERS[extension](tmp_path / name)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["table", "table.txt", "nim.4"])
def test_a_name_that_says_nothing_of_its_kind_will_do(tmp_path, name):
    WRITERS["csv"](tmp_path / name)
    assert (tmp_path / name).read_text().startswith("position,")
