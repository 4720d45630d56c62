"""Pons's score of each Connect Four position in a file, by bitbully without its book: LIST."""

import json
import sys
from pathlib import Path

from bitbully import BitBully, Board

if __name__ == "__main__":
    solver = BitBully(opening_book=None)
    for played in Path(sys.argv[1]).read_text(encoding="ascii").split():
        print(json.dumps({"score": solver.mtdf(Board([int(column) - 1 for column in played]))}))
