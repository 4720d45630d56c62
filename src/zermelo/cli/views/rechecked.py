"""What `verify` says of a solution file, to a program and to a person."""

from pathlib import Path
from typing import Any

from zermelo.api.rechecking import Rechecked, RecheckedProof
from zermelo.cli.views.solution import proved
from zermelo.tools import convention


def record(found: Rechecked) -> dict[str, Any]:
    return {
        "game": found.name,
        "positions": len(found.solution),
        **convention.record(found.solution.core.rules),
        "verified": True,
        "trusted": found.solution.trusted,
        "same_rules": found.same_rules or found.stamped,
    }


def lines(path: Path, found: Rechecked) -> list[str]:
    title = " ".join([found.name, *found.parameters])
    text = [f"{path}: {title}, {len(found.solution):,} positions."]
    text += [*convention.lines(found.solution.core.rules), proved(found.solution)]
    return text + of_edited_rules(found)


def of_edited_rules(found: Rechecked | RecheckedProof) -> list[str]:
    changed = "The rules have changed since the file was saved"
    if found.stamped:
        return [f"{changed}. It is now stamped as theirs."]
    still = f"{changed}, but it is still correct. Add --stamp to record that."
    return [] if found.same_rules else [still]
