"""`zermelo explore`."""

import threading
from pathlib import Path
from typing import Annotated, Any

import typer

from zermelo.cli import options, output
from zermelo.cli.options import argument, option
from zermelo.cli.targets import check_targets, sources
from zermelo.model.errors import ZermeloError
from zermelo.model.types import PLAYER_NAMES

Job = dict[str, Any]


def explore(
    source: Annotated[str, argument("GAME|FILE", "A game to solve, or a solution file.")],
    parameters: options.Parameters = None,
    variants: options.Variants = None,
    game: options.GameOption = None,
    port: Annotated[
        int | None, option("--port", "N", "By default 1913, or any port that is free.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Print the address, and open nothing.")
    ] = False,
    page: Annotated[
        Path | None, option("--export", "PAGE.html", "Write one offline page, and exit.")
    ] = None,
    side: Annotated[
        str | None, option("--side", "first|second", "Export a page that only plays this side.")
    ] = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
) -> None:
    """Walk through a solved game in a browser, or play against it."""
    parameters = options.words(parameters, variants)
    output.reserve_stdout()
    job = {"threads": threads, "memory": memory}
    if page is None and side is not None:
        raise ZermeloError("--side is for --export. On a served page, choose your side there.")
    if page is None:
        _serve(source, parameters, game, port, no_browser, job)
    elif port is not None:
        raise ZermeloError("--export writes a page and serves nothing. Leave out --port.")
    else:
        _export(source, parameters, game, page, side, job)


def _export(
    source: str, parameters: list[str], game: str | None, page: Path, side: str | None, job: Job
) -> None:
    from zermelo.api.opening import solution_for
    from zermelo.model.text import counted
    from zermelo.runtime.progress import Display
    from zermelo.tools.explorer.export import export

    player = None if side is None else options.player_of(side)
    if page.suffix.lower() not in (".html", ".htm"):
        raise ZermeloError(f"--export writes a web page. Give a name in .html, not {page}.")
    check_targets({"--export": str(page)}, sources(source, game))
    with Display() as display:
        job = {**job, "progress": display}
        title, solution = solution_for(source, parameters, game, job, player=int(player != 0))
        count, player = export(title, solution, page, player, display, job["memory"])
    output.result(f"Wrote {page}, with {counted(count, 'position')}.")
    if player is not None:
        output.result(f"It has the {PLAYER_NAMES[player]} player's strategy, and plays that side.")


def _serve(
    source: str,
    parameters: list[str],
    game: str | None,
    port: int | None,
    no_browser: bool,
    job: Job,
) -> None:
    from zermelo.api.opening import solution_for
    from zermelo.runtime.progress import Display
    from zermelo.tools.explorer import server
    from zermelo.tools.explorer.records import Records

    def announce(url: str) -> None:
        output.result(f"Exploring {records.title} at {url}", "Press Ctrl-C to stop.")
        if not no_browser:
            import webbrowser

            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with server.listen(port) as listener:  # first, so as not to fail after the solving
        with Display() as display:
            records = Records(*solution_for(source, parameters, game, {**job, "progress": display}))
            display.note(records.solution.note)
        server.serve(records, listener, announce)
