"""Keys and wheel as the system sends them, to a browser with a window. Keys that a test protocol
makes up skip the browser's own handling, such as leaving full screen on Escape."""

import json
import subprocess
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import firefox
import pytest
from helpers import need, until
from online import CHROMIUM, CHROMIUM_ARGUMENTS, saved_rows


@contextmanager
def chromium_tab(profile, env):
    """Gives functions that evaluate an expression in the tab, and send it to an address.
    Playwright is no use here: under it, Chromium only pretends to go full screen."""
    need(CHROMIUM, module="websockets")
    from websockets.sync.client import connect

    options = ["--no-sandbox", "--no-first-run", "--disable-gpu", "--remote-debugging-port=0"]
    command = [CHROMIUM, *CHROMIUM_ARGUMENTS, *options, f"--user-data-dir={profile}", "about:blank"]

    def tab_address():
        port_file = profile / "DevToolsActivePort"
        port = until(lambda: port_file.exists() and port_file.read_text().split())[0]
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/json") as reply:
            tabs = [target for target in json.load(reply) if target["type"] == "page"]
        return tabs and tabs[0]["webSocketDebuggerUrl"]

    def evaluate(expression):
        parameters = {"expression": expression, "returnByValue": True}
        socket.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": parameters}))
        return json.loads(socket.recv(60)).get("result", {}).get("result", {}).get("value")

    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as process:
        try:
            with connect(until(tab_address), proxy=None) as socket:
                yield evaluate, lambda address: evaluate(f"location = {json.dumps(address)}")
        finally:
            process.terminate()


@contextmanager
def firefox_tab(profile, env):
    with firefox.launch(profile, env) as browser:
        page = browser.new_context().new_page()
        yield page.evaluate, page.goto


@pytest.fixture(scope="module")
def desktop(x_display):
    """Without a window manager, no window gets the keyboard or can fill the screen."""
    need("openbox")
    with subprocess.Popen(["openbox"], env=x_display, stdout=subprocess.DEVNULL) as process:
        yield x_display
        process.terminate()


@pytest.mark.parametrize("open_tab", [chromium_tab, firefox_tab], ids=["chromium", "firefox"])
def test_one_can_adjust_with_the_wheel_and_stop_with_escape(open_tab, desktop, previewed, tmp_path):
    def xdotool(words):
        return subprocess.run(["xdotool", *words.split()], env=desktop, check=True)

    def reads(text):
        until(lambda: text in (evaluate("document.getElementById('stage')?.innerText") or ""))

    def fills_the_screen():
        until(lambda: evaluate("document.fullscreenElement && innerWidth === screen.width"))

    server = previewed()
    (tmp_path / "profile").mkdir()
    with open_tab(tmp_path / "profile", desktop) as (evaluate, go_to):
        go_to(server.address())
        reads("Do you agree")
        # A new window takes a moment to appear, and its keys go to the address bar until a click.
        evaluate("addEventListener('click', () => (globalThis.clicked = true))")
        x, y = evaluate("[screenX + outerWidth / 2, screenY + outerHeight / 2].map(Math.round)")
        until(lambda: xdotool(f"mousemove {x} {y} click 1 sleep 0.2") and evaluate("self.clicked"))
        xdotool("key y")
        fills_the_screen()
        reads("Press Space to begin")
        xdotool("key space")
        reads("1 / 8")

        xdotool("key Escape")
        reads("Stop the session?")
        xdotool("key n")
        fills_the_screen()
        reads("1 / 8")

        xdotool("click --repeat 3 --delay 200 4 sleep 0.5 key space")  # three notches up
        (row,) = until(lambda: saved_rows(server.folder))
        assert float(row["match_luminance"]) - float(row["start_luminance"]) == pytest.approx(0.03)

        xdotool("key Escape")
        reads("Stop the session?")
        xdotool("key y")
        reads("was stopped")
