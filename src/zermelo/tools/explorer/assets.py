"""The front end's files."""

from importlib.resources import files

MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


def read_assets() -> dict[str, str]:
    return {
        file.name: file.read_text(encoding="utf-8")
        for file in sorted(
            (files("zermelo.tools.explorer") / "static").iterdir(), key=lambda file: file.name
        )
        if file.name.rpartition(".")[2] in MEDIA_TYPES
    }
