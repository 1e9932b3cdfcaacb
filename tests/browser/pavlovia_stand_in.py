"""A stand-in for Pavlovia's server, on loopback. Its replies are those that PsychoJS reads."""

import email
import email.policy
import json
import os
import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from helpers import rows_of, write_rows

REAL_BUILD = os.environ.get("LIGHTNESS_PSYCHOJS")
# The real one talks to a server only from addresses that it is told to treat as Pavlovia's.
WRAPPER = b"""import * as real from "./real.js";
class PsychoJS extends real.core.PsychoJS {
  constructor(options) { super({ ...options, hosts: [location.origin] }); }
}
export const core = { PsychoJS }, util = real.util;"""


class PavloviaStandIn(ThreadingHTTPServer):
    def __init__(self, site, data):
        super().__init__(("127.0.0.1", 0), lambda *args: Handler(*args, directory=site))
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.data = data
        self.data.mkdir(exist_ok=True)
        self.project = {"saveFormat": "CSV", "saveIncompleteResults": True}
        self.lib = library()
        self.may_unload = "*"
        self.failing = False
        self.answering = threading.Event()  # while it is clear, uploads hang
        self.answering.set()
        self.storing = threading.Lock()  # a closing tab sends its rows twice, all but at once
        self.opened = 0
        self.closed = []  # for each session, whether it was said to be complete
        self.uploads = []  # their sizes

    def server_close(self):
        self.answering.set()
        super().server_close()

    def files(self):
        """The rows of each file that has arrived, the oldest first."""
        with self.storing:
            paths = sorted(self.data.iterdir(), key=lambda path: path.stat().st_mtime)
            return [rows_of(path) for path in paths]

    def store(self, key, value):
        if self.project["saveFormat"] == "CSV":
            assert "/" not in key
            (self.data / key).write_text(value, "utf-8")
            return
        path = self.data / "database.csv"
        rows = (rows_of(path) if path.exists() else []) + json.loads(value)
        write_rows(path, [dict(sorted(row.items())) for row in rows], "utf-8-sig")


def library():
    """What Pavlovia puts in lib/."""
    script, stylesheet = "psychojs-2026.1.1.js", "psychojs-2026.1.1.css"
    if not REAL_BUILD:
        stand_in = Path(__file__).with_name("psychojs_stand_in.js")
        return {script: stand_in.read_bytes(), stylesheet: b""}
    real = Path(REAL_BUILD)
    return {
        script: WRAPPER,
        "real.js": real.read_bytes(),
        stylesheet: real.with_suffix(".css").read_bytes(),
    }


class Handler(SimpleHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # a closed tab waits for no answer
            super().handle()

    def end_headers(self):
        self.send_header("Permissions-Policy", f"unload={self.server.may_unload}")
        super().end_headers()

    def reply(self, content, kind="application/json", status=200):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def fields(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = email.message_from_bytes(head + body, policy=email.policy.HTTP).iter_parts()
        return {
            part.get_param("name", header="content-disposition"): (
                part.get_payload(decode=True) or b""
            ).decode()
            for part in parts
        }

    def do_GET(self):
        name = self.path.removeprefix("/lib/")
        if name in self.server.lib:
            self.reply(self.server.lib[name], self.guess_type(name))
        elif self.path == "/config.json":
            self.reply(
                {
                    "experiment": {"name": "study", "fullpath": "lab/study"},
                    "pavlovia": {"URL": self.server.address},
                    "gitlab": {"projectId": 1},
                }
            )
        else:
            super().do_GET()

    def do_POST(self):
        server, fields = self.server, self.fields()
        if self.path.endswith("/sessions"):
            server.opened += 1
            running = {"status2": "RUNNING", "license": {}, "runMode": "ONLINE"}
            return self.reply({"token": "token", "experiment": running | server.project})
        if self.path.endswith("/results"):
            server.answering.wait()
            if not server.failing:
                with server.storing:
                    server.store(fields["key"], fields["value"])
            server.uploads.append(int(self.headers["Content-Length"]))
            return self.reply({}, status=500 if server.failing else 200)
        if "isCompleted" in fields:
            server.closed.append(fields["isCompleted"] == "true")
        return self.reply({})

    do_DELETE = do_POST

    def log_message(self, *_):
        pass
