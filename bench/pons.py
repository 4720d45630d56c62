"""Pons's test positions for Connect Four. Run it to solve them with bitbully, without its book."""

import json
import sys
from pathlib import Path

SETS = Path(__file__).resolve().parents[2] / "shared" / "data" / "connect-four"


def cases(names: list[str]) -> list[tuple[str, int]]:
    """The columns played, and the score. A name is a set's, with a count: L1_R2:50."""
    found = []
    for name, count in (name.split(":") for name in names):
        lines = (SETS / f"Test_{name}").read_text(encoding="ascii").splitlines()[: int(count)]
        found += [(played, int(score)) for played, score in map(str.split, lines)]
    return found


def count_right(names: list[str], output: str) -> int:
    """How many of the scores follow from what `zermelo search --json` printed."""
    right = 0
    for (played, score), answer in zip(cases(names), map(json.loads, output.splitlines())):
        stones = (len(played) + (answer["distance"] or 0) + 1) // 2
        right += answer["proved"] and score == (22 - stones) * answer["value"] * (-1) ** len(played)
    return right


if __name__ == "__main__":
    from bitbully import BitBully, Board

    solver = BitBully(opening_book=None)
    boards = [(Board([int(c) - 1 for c in played]), score) for played, score in cases(sys.argv[1:])]
    print(json.dumps({"right": sum(solver.mtdf(board) == score for board, score in boards)}))
