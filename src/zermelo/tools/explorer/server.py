"""The explorer, served to this computer alone."""

import errno
import json
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route as Endpoint

from zermelo.model.errors import ZermeloError
from zermelo.model.text import printable_lines
from zermelo.model.types import Position
from zermelo.tools.explorer.addresses import Route, unescaped
from zermelo.tools.explorer.assets import MEDIA_TYPES, read_assets
from zermelo.tools.explorer.records import Record, Records

HOST = "127.0.0.1"
USUAL_PORT = 1913

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'"
_NOTEBOOKS = "http://localhost:* http://127.0.0.1:* vscode-webview: vscode-file:"
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # tomorrow this port may serve another game
}


def listen(port: int | None) -> socket.socket:
    """Take a port. With none given, the usual one, or any that is free."""
    if port is None:
        with suppress(ZermeloError):
            return listen(USUAL_PORT)
    if not 0 <= (port := port or 0) < 2**16:
        raise ZermeloError(f"--port must be from 0 to 65535, not {port}.")
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        problem = "is in use" if in_use else f"cannot be used: {os.strerror(error.errno or 0)}"
        advice = "Give another with --port, or leave it out to take a free one."
        raise ZermeloError(f"Port {port} {problem}. {advice}") from None
    # Or a reply's body would wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(records: Records, listener: socket.socket, ready: Callable[[str], None]) -> None:
    """Serve until the process ends. `ready` is given the page's URL."""
    server = make_server(records)
    ready(url_of(listener))
    server.run([listener])


def url_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def make_server(records: Records, may_be_framed: bool = False) -> uvicorn.Server:
    position_record(records, None, "")  # a fault in the game's drawing is told now, in the terminal
    framing = {"Content-Security-Policy": f"{_POLICY}; frame-ancestors {_NOTEBOOKS}"}
    app = _application(records, _HEADERS | framing if may_be_framed else _HEADERS)
    return uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))


def position_record(records: Records, text: str | None, moves: str) -> Record:
    route = Route(records.rules, text and unescaped(records.solution, text), moves)

    def link(place: int, successor: Position) -> Record:
        return {"address": route.after(place, successor), **records.summary(successor)}

    summary = records.summary(route.position)
    return {"address": route.address, **summary, **records.detail(route.position, link)}


def _application(records: Records, headers: dict[str, str]) -> Starlette:
    """Its handlers never yield, so the rules run on one thread, one call at a time."""
    assets = read_assets()

    async def asset(request: Request) -> Response:
        if (name := request.path_params.get("name", "index.html")) not in assets:
            return _json({"error": "There is no such page."}, 404)
        return Response(assets[name], 200, headers, MEDIA_TYPES[name.rpartition(".")[2]])

    async def game(_: Request) -> Response:
        return _json(records.game())

    async def position(request: Request) -> Response:
        query = request.query_params
        try:
            return _json(position_record(records, query.get("position"), query.get("moves", "")))
        except ZermeloError as error:
            return _json({"error": printable_lines(str(error))}, 400)

    routes = {"/": asset, "/api/game": game, "/api/position": position, "/{name}": asset}
    # Another site could point a name of its own at this address, and then read the replies.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
    return Starlette(routes=[Endpoint(*route) for route in routes.items()], middleware=[hosts])


def _json(record: Record, status: int = 200) -> Response:
    return Response(json.dumps(record, allow_nan=False), status, _HEADERS, "application/json")
