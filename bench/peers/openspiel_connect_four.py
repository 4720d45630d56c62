"""The value of every position of Connect Four, by OpenSpiel's `value_iteration`: WIDTH HEIGHT."""

import json
import sys

import pyspiel
from open_spiel.python.algorithms.value_iteration import value_iteration

if __name__ == "__main__":
    width, height = map(int, sys.argv[1:])
    game = pyspiel.load_game("connect_four", {"columns": width, "rows": height})
    # cyclic_game stops the walk at a position seen before. Without it, it walks the whole tree.
    values = value_iteration(game, depth_limit=-1, threshold=0.01, cyclic_game=True)
    print(json.dumps({"positions": len(values), "value": values[str(game.new_initial_state())]}))
