"""The files that a command is to write."""

import os
from pathlib import Path

from zermelo.formats import outputs
from zermelo.model.errors import ZermeloError

_OUTPUTS = {
    "-o": outputs.SOLUTION,
    "--table": outputs.TABLE,
    "--dot": outputs.GRAPH,
    "--arrays": outputs.ARRAYS,
    "--strategy": outputs.STRATEGY,
    "--html": outputs.PAGE,
    "--export": outputs.PAGE,
    "--svg": outputs.PICTURE,
}


def check_targets(targets: dict[str, str | None], inputs: dict[str, str | None]) -> None:
    """Fail now, and not after the work. Call it before the game is opened."""
    taken: dict[str, str] = {}
    for flag, target in targets.items():
        if target is None:
            continue
        spare_inputs(flag, target, inputs)
        _OUTPUTS[flag].check(Path(target))
        if (other := taken.setdefault(os.path.realpath(target), flag)) != flag:
            raise ZermeloError(f"{other} and {flag} are both {target}. Give each its own name.")
        outputs.spare_if_read(Path(target))


def check_again(targets: dict[str, str | None]) -> None:
    """Once the game is open, and before long work: it may have read one of them."""
    for flag, target in targets.items():
        if target is not None:
            _OUTPUTS[flag].check(Path(target))


def spare_inputs(flag: str, target: str | None, inputs: dict[str, str | None]) -> None:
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
