"""The files that a command is to write."""

import os
from pathlib import Path

from zermelo.model.errors import ZermeloError


def check_targets(targets: dict[str, Path], inputs: dict[str, str | None]) -> None:
    """Fail now, and not after the work."""
    from zermelo.formats.files import check_writable

    taken: dict[Path, str] = {}
    for flag, target in targets.items():
        check_writable(target)
        spare_inputs(flag, target, inputs)
        if (other := taken.setdefault(target.resolve(), flag)) != flag:
            raise ZermeloError(f"{other} and {flag} are both {target}. Give each its own name.")


def spare_inputs(flag: str, target: Path | str | None, inputs: dict[str, str | None]) -> None:
    """Refuse to write over an input. Each is named by its role, and given as it was typed."""
    from zermelo.games import BUILT_IN

    if target is None or not os.path.exists(target):
        return
    for role, text in inputs.items():
        is_built_in = text in BUILT_IN if "game" in role else (role, text) == ("agent", "uniform")
        if text is None or is_built_in:
            continue
        before_colon = text.rpartition(":")[0]
        file = before_colon if before_colon.lower().endswith(".py") else text
        if any(os.path.exists(name) and os.path.samefile(name, target) for name in (file, text)):
            raise ZermeloError(f"{flag} {target} would overwrite the {role}. Give it another name.")


def sources(source: str, game: str | None) -> dict[str, str | None]:
    """The inputs of a command that takes GAME|FILE and --game."""
    return {"game or its solution": source, "game": game}
