"""The front end's files."""

from importlib.resources import files

MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


def read_assets() -> dict[str, str]:
    found = {file.name: file for file in (files("zermelo.tools.explorer") / "static").iterdir()}
    names = sorted(name for name in found if name.rpartition(".")[2] in MEDIA_TYPES)
    return {name: found[name].read_text(encoding="utf-8") for name in names}
