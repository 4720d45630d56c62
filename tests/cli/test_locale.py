import re

ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}


def test_the_commands_need_no_utf_8_locale(cli):
    def command(arguments):
        run = cli(*arguments.split(), env=ASCII | {"PYTHONWARNDEFAULTENCODING": "1"})
        assert not re.search(r"/zermelo/[\w/]+\.py:\d+: EncodingWarning", run.stderr)
        return run.stdout

    (cli.folder / "game.csv").write_bytes("source,target\r\n始,終\r\n".encode())
    assert r"\u7d42" in command("solve game.csv --table table.csv -o game.zml")
    assert "始,first,1,1,終" in (cli.folder / "table.csv").read_text(encoding="utf-8")
    command("explore game.zml --export page.html")
    command("report game.csv --html report.html")
