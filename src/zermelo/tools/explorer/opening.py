"""`explore`: the explorer, opened from Python. It is served by a thread, so the caller goes on."""

import atexit
import socket
import sys
import threading
from contextlib import suppress
from html import escape

from zermelo.api.opening import titled
from zermelo.tools.explorer import server
from zermelo.tools.explorer.records import Records

_HEIGHT = 720  # pixels


class Explorer:
    """Made by `zermelo.explore`. A notebook shows the page in its place."""

    def __init__(self, records: Records, listener: socket.socket, in_notebook: bool) -> None:
        self.url, self._title = server.url_of(listener), records.title
        self._server = server.make_server(records, may_be_framed=in_notebook)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Go on serving until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            self._thread.join()

    def __repr__(self) -> str:
        return f"<Exploring {self._title} at {self.url}>"

    def _repr_html_(self) -> str:
        url = escape(self.url)
        frame = f'<iframe src="{url}" width="100%" height="{_HEIGHT}" style="border: 0"></iframe>'
        return f'{frame}<p><a href="{url}" target="_blank">{url}</a></p>'


def explore(game: object, *, port: int | None = None, browser: bool | None = None) -> Explorer:
    """Serve the explorer to this computer, for a Solution or for anything that `report` takes.

    Outside a notebook it opens a browser, unless `browser` is False. A script that has opened one
    goes on serving at its end, until Ctrl-C.
    """
    in_notebook = "ipykernel" in sys.modules
    records = Records(*titled(game, {}))
    explorer = Explorer(records, server.listen(port), in_notebook)
    if not in_notebook if browser is None else browser:
        import webbrowser

        if webbrowser.open(explorer.url) and not (in_notebook or hasattr(sys, "ps1")):
            print(f"Exploring at {explorer.url}. Press Ctrl-C to stop.", file=sys.stderr)
            atexit.register(explorer.wait)
    return explorer
