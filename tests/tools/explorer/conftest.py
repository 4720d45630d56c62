"""Servers on ports of their own, and browsers, watched for errors and for requests that stray."""

import shutil
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

import zermelo
from zermelo.tools.explorer import export, server
from zermelo.tools.explorer.records import Records

BROWSERS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


@pytest.fixture
def serve():
    """Solves a game and serves it. Gives the URL."""
    running = []

    def start(game, title="game"):
        listener = server.listen(0)
        app = server.make_server(Records(title, zermelo.solve(game)))
        thread = threading.Thread(target=app.run, args=[[listener]], daemon=True)
        thread.start()
        running.append((app, thread))
        return "http://{}:{}/".format(*listener.getsockname())

    yield start
    for app, thread in running:
        app.should_exit = app.force_exit = True
        thread.join()


@pytest.fixture(params=["served", "exported"])
def publish(request, serve, tmp_path):
    """Runs a test on the served page, and again on the file. Gives the URL."""

    def write(game, title="game"):
        export.export(title, zermelo.solve(game), tmp_path / "page.html")
        return (tmp_path / "page.html").as_uri()

    return serve if request.param == "served" else write


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    if not (program := next(filter(None, map(shutil.which, BROWSERS[request.param])), None)):
        pytest.skip(f"The explorer's tests need {request.param} on the PATH")
    with sync_playwright() as playwright:
        if request.param == "chromium":
            flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
            yield playwright.chromium.launch(executable_path=program, args=flags).new_context()
        else:
            firefox = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
            yield firefox.new_context()


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.set_default_timeout(20_000)

    def on_console(message):
        is_refusal = "status of 400" in message.text  # the browser's own note of a bad position
        if message.type == "error" and not (is_refusal and page.expects_refusal):
            faults.append(message.text)

    def on_request(request):
        url = urlsplit(request.url)
        if url.scheme not in ("data", "blob", "file") and url.hostname != "127.0.0.1":
            faults.append(request.url)

    page.expects_refusal = False
    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", on_request)
    yield page
    page.close()
    assert faults == []
