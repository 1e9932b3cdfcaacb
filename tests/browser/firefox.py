"""Drives an installed Firefox over WebDriver BiDi, with the few of Playwright's calls that the
tests make. Playwright itself cannot drive Debian's Firefox."""

import base64
import itertools
import json
import os
import re
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from helpers import need, until

PROGRAM = os.environ.get("LIGHTNESS_FIREFOX", "firefox-esr")
PREFERENCES = {
    "network.dns.disabled": True,  # no name resolves, so nothing can leave this machine
    "network.proxy.type": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "full-screen-api.transition-duration.enter": "0 0",
    "full-screen-api.transition-duration.leave": "0 0",
}
KEYS = {
    "Space": " ",
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "End": "\ue010",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


@contextmanager
def launch(profile, env=None):
    """With ``env``, it runs on that environment's X display."""
    need(PROGRAM, module="websockets")
    from websockets.sync.client import connect

    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [PROGRAM, "--remote-debugging-port=0", "--no-remote", "--profile", profile]
    log = profile / "log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command if env else [*command, "--headless"], env=env, stdout=output, stderr=output
        ) as process,
    ):
        try:
            address = until(lambda: re.search(r"ws://\S+(?=\n)", log.read_text()), 120)[0]
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.errors = []  # what pages threw and did not catch
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **parameters):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(60))).get("id") != number:
            if message.get("params", {}).get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def new_context(self, viewport=None, device_scale_factor=1):
        return Context(self, viewport, device_scale_factor)


class Context:
    """A profile with storage of its own."""

    def __init__(self, browser, viewport, ratio):
        self.send = browser.send
        self.id = self.send("browser.createUserContext")["userContext"]
        if viewport:
            mine = {"userContexts": [self.id]}
            self.send(
                "browsingContext.setViewport", viewport=viewport, devicePixelRatio=ratio, **mine
            )
            self.send("emulation.setScreenSettingsOverride", screenArea=viewport, **mine)

    def add_init_script(self, script):
        function = f"() => {{ {script} }}"
        self.send("script.addPreloadScript", functionDeclaration=function, userContexts=[self.id])

    def new_page(self):
        tab = self.send("browsingContext.create", type="tab", userContext=self.id)
        return Page(self, tab["context"])

    def close(self):
        self.send("browser.removeUserContext", userContext=self.id)


class Page:
    def __init__(self, context, tab):
        self.context, self._tab = context, tab
        self.keyboard = SimpleNamespace(press=self._press)
        self.mouse = SimpleNamespace(wheel=self._wheel)

    def _send(self, method, **parameters):
        return self.context.send(method, context=self._tab, **parameters)

    def goto(self, address):
        self._send("browsingContext.navigate", url=address, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", wait="complete")

    def close(self, run_before_unload=False):
        self._send("browsingContext.close", promptUnload=run_before_unload)

    def evaluate(self, script, arg=None):
        """``script`` is an expression, or a function that is given ``arg``."""
        expression = f"""(async (value) => JSON.stringify(
            (typeof value === "function" ? await value({json.dumps(arg)}) : await value) ?? null
        ))({script})"""
        reply = self.context.send(
            "script.evaluate",
            expression=expression,
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_function(self, script, arg=None):
        until(lambda: self.evaluate(script, arg))

    def text_content(self, selector):
        return self.evaluate("(selector) => document.querySelector(selector).textContent", selector)

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot")["data"])

    def _act(self, kind, *actions):
        self._send("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def _press(self, key):
        value = KEYS.get(key, key)
        self._act("key", {"type": "keyDown", "value": value}, {"type": "keyUp", "value": value})

    def _wheel(self, across, down):
        self._act("wheel", {"type": "scroll", "x": 99, "y": 99, "deltaX": across, "deltaY": down})
