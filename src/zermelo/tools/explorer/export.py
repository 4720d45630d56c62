"""The explorer as one file, with every position in it.

The records are JSON, deflated in blocks that the page opens as it needs them. They are in base 64,
so nothing that a game says can be taken for markup.
"""

import base64
import copy
import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from zermelo.api.opening import solution_for
from zermelo.api.solution import Solution
from zermelo.formats.outputs import PAGE
from zermelo.model.errors import ZermeloError
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.progress import ProgressOption, reporting
from zermelo.runtime.work import Progress, Work
from zermelo.tools.explorer.assets import read_assets
from zermelo.tools.explorer.records import Record, Records

MAX_POSITIONS = 200_000

_BLOCK = 500  # positions
_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
_POLICY += "img-src data:"


def export_game(
    source: str, parameters: list[str], game: str | None, path: Path, job: Mapping[str, Any]
) -> int:
    """`export` for what a person names. Solving stops once the game is seen to be too large."""
    with reporting(job["progress"]) as report:

        def watch(now: Progress) -> None:
            if now.phase.startswith("finding positions") and now.positions > MAX_POSITIONS:
                raise _too_large()
            if report:
                report(now)

        title, solution = solution_for(source, parameters, game, {**job, "progress": watch})
    return export(title, solution, path, job["progress"], job["memory"])


def export(
    title: str,
    solution: Solution,
    path: Path,
    progress: ProgressOption = False,
    memory: str | None = None,
) -> int:
    """Write the page, and give the number of positions in it."""
    if len(solution) > MAX_POSITIONS:
        raise _too_large()
    numbers = _number_positions(solution.core.rules)
    records, positions = Records(title, _remembering(solution)), list(numbers)
    summaries: list[Record] = []
    blocks: list[str] = []

    def detail(p: Position) -> Record:
        # Neighbours have near numbers, so the differences deflate better.
        return records.detail(p, lambda _, successor: numbers[successor] - numbers[p])

    with reporting(progress) as report, Work(1, memory, report) as work:
        work.begin("writing the page", len(positions))
        for first in range(0, len(positions), _BLOCK):
            block = positions[first : first + _BLOCK]
            summaries += map(records.summary, block)
            blocks.append(_packed(list(map(detail, block))))
            work.advance(len(block))
    data = {
        "game": _packed(records.game()),
        "summaries": _packed(summaries),
        "blockSize": _BLOCK,
        "blocks": blocks,
    }
    with PAGE.writing(path) as file:
        file.write(_page(json.dumps(data)).encode())
    return len(positions)


def _too_large() -> ZermeloError:
    return ZermeloError(
        f"This game has over {MAX_POSITIONS:,} positions, with symmetric ones counted apart, and "
        "that is the limit for --export. Leave it out to serve the game, or choose a smaller one."
    )


def _remembering(solution: Solution) -> Solution:
    """Every position is asked about many times over: once for each move that leads to it."""
    solution = copy.copy(solution)
    solution.core = solution.core.with_cache()
    return solution


def _number_positions(rules: Rules) -> dict[Position, int]:
    """The start is 0. The page has no `canonical`, so symmetric positions are each numbered."""
    numbers: dict[Position, int] = {}
    for root in rules.roots():
        queue = [] if root in numbers else [root]
        numbers.setdefault(root, len(numbers))
        for position in queue:
            for _, successor in rules.expand(position).moves:
                if successor not in numbers:
                    numbers[successor] = len(numbers)
                    queue.append(successor)
            if len(numbers) > MAX_POSITIONS:
                raise _too_large()
    return numbers


def _packed(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def _page(data: str) -> str:
    """index.html, with its style sheets and modules inside it."""
    assets = read_assets()
    modules = {name: _data_url(text) for name, text in assets.items() if name.endswith(".js")}
    scripts = (
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>\n'
        f'<script type="application/json" id="embedded">{data}</script>\n'
        '<script type="module">import "main.js";</script>'
    )
    sheet = r'<link rel="stylesheet" href="(.+?)">'
    page = re.sub(sheet, lambda link: f"<style>{assets[link[1]]}</style>", assets["index.html"])
    return page.replace('<script type="module" src="main.js"></script>', scripts)


def _data_url(module: str) -> str:
    """A data URL has no neighbours, so its imports go by name, through the import map."""
    named = module.replace(' from "./', ' from "')
    return f"data:text/javascript;base64,{base64.b64encode(named.encode()).decode()}"
