"""Time the replies of `zermelo explore FILE`, along random games, from a server just started."""

import json
import random
import statistics
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

POSITIONS = 300


def time_replies(connection: HTTPConnection) -> dict[str, object]:
    milliseconds = []

    def get(address: str) -> dict:
        began = time.perf_counter()
        connection.request("GET", f"/api/position?{address}")
        record = json.load(connection.getresponse())
        milliseconds.append(1000 * (time.perf_counter() - began))
        return record

    connection.request("GET", "/")  # as a browser does first
    connection.getresponse().read()
    dice = random.Random(0)
    record = start = get("")
    while len(milliseconds) < POSITIONS:
        record = get(dice.choice(record["moves"] or start["moves"])["to"]["address"])
    times = {"median": statistics.median(milliseconds), "slowest": max(milliseconds)}
    return {"value": start["value"], "distance": start["distance"], **times}


if __name__ == "__main__":
    command = [sys.executable, "-m", "zermelo", "explore", sys.argv[1], "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = urlsplit(server.stdout.readline().split()[-1])
            print(json.dumps(time_replies(HTTPConnection(url.netloc))))
        finally:
            server.terminate()
