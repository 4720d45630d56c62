"""Take a million of a file's positions, and give them to the method that is named, if any."""

import json
import sys
from itertools import islice

import zermelo

COUNT = 1_000_000

if __name__ == "__main__":
    solution = zermelo.load(sys.argv[1])
    positions = list(islice(solution, COUNT))
    answers = getattr(solution, sys.argv[2])(positions) if sys.argv[2:] else positions
    print(json.dumps({"answers": len(answers)}))
