"""Pons's test positions for Connect Four, with their published scores."""

import json
from pathlib import Path
from typing import Any

SETS = Path(__file__).resolve().parents[2] / "shared" / "data" / "connect-four"


def cases(sets: str) -> list[tuple[str, int]]:
    """The columns played, and the score. Each set is named with a count: L2_R2:500 L1_R2:50."""
    found = []
    for name, count in (word.split(":") for word in sets.split()):
        lines = (SETS / f"Test_{name}").read_text(encoding="ascii").splitlines()[: int(count)]
        found += [(played, int(score)) for played, score in map(str.split, lines)]
    return found


def count_right(sets: str, output: str) -> int:
    """How many of the scores follow from the output, which has a line of JSON for each."""
    answers = map(json.loads, output.splitlines())
    return sum(
        score == score_of(played, answer) for (played, score), answer in zip(cases(sets), answers)
    )


def score_of(played: str, answer: dict[str, Any]) -> int | None:
    """A peer gives the score itself. zermelo gives a value and a distance."""
    if "score" in answer:
        return answer["score"]
    stones = (len(played) + (answer["distance"] or 0) + 1) // 2
    return (22 - stones) * answer["value"] * (-1) ** len(played) if answer["proved"] else None
