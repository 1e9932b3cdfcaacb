"""Real browsers against servers on loopback. A test marked ``in_firefox_too`` runs in both."""

import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import cache

import firefox
import pytest
from helpers import need
from online import CHROMIUM, CHROMIUM_ARGUMENTS, tiny_study
from pavlovia_stand_in import PavloviaStandIn

import lightness


@contextmanager
def launch_chromium(_profile):
    need(CHROMIUM, module="playwright")
    from playwright.sync_api import sync_playwright

    options = {"executable_path": shutil.which(CHROMIUM), "args": CHROMIUM_ARGUMENTS}
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    """Starts a browser by name, once in a module."""
    launchers = {"chromium": launch_chromium, "firefox": firefox.launch}
    with ExitStack() as stack:
        yield cache(
            lambda name: stack.enter_context(launchers[name](tmp_path_factory.mktemp(name)))
        )


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def visit(launch, browser_name):
    """Opens an address in a fresh profile. No page may throw an error or ask another server."""
    browser = launch(browser_name)
    contexts, requests = [], []
    errors = browser.errors if browser_name == "firefox" else []
    errors.clear()

    def open_page(address, script="", **options):
        context = browser.new_context(**{"viewport": {"width": 1100, "height": 700}} | options)
        contexts.append(context)
        context.add_init_script(script)
        if browser_name == "chromium":
            context.set_default_timeout(60_000)
            context.on("request", lambda request: requests.append(request.url))
            context.on("weberror", lambda error: errors.append(str(error.error)))
            context.on("dialog", lambda dialog: dialog.accept())
        page = context.new_page()
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in requests)
    assert not errors


@pytest.fixture
def serving():
    with ExitStack() as stack:

        def serve(server):
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield serve


@pytest.fixture
def pavlovia(serving, tmp_path):
    """Hosts a study: by default the tiny one, with any further settings."""

    def host(study=None, **settings):
        site = lightness.export(study or tiny_study(tmp_path, **settings), tmp_path / "site").folder
        return serving(PavloviaStandIn(site, site / "data"))

    return host


@pytest.fixture
def previewed(serving, tmp_path):
    """Previews the tiny study, with any further settings."""
    return lambda **settings: serving(lightness.preview(tiny_study(tmp_path, **settings), port=0))
