"""The browser runner on this computer alone, saving each trial into the data folder."""

import glob
import json
import re
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from lightness._util import progress
from lightness._util.errors import InputError
from lightness.data.schema import NAMES
from lightness.data.writer import TrialFile, prepare_folder, require_one_spelling, session_path
from lightness.experiments.lab.session import check_participant
from lightness.experiments.layout import Layout
from lightness.experiments.web.site import site_files

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".png": "image/png",
}
_MOST_BYTES = 50_000_000


class Preview(ThreadingHTTPServer):
    """Call ``serve_forever`` and open ``address()``. It listens on loopback only."""

    def __init__(self, layout: Layout, folder: Path, port: int) -> None:
        self.layout, self.folder = layout, folder
        self.files = dict(site_files(layout, hosted=False))
        self._saving = threading.Lock()
        prepare_folder(folder)
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used: {error.strerror}. Try another --port."
            ) from None

    def address(self, participant: str | None = None) -> str:
        """Without a participant, the session is recorded as a pilot."""
        query = ""
        if participant is not None:
            check_participant(participant)
            require_one_spelling(self.folder, participant)
            query = "?" + urlencode(
                {self.layout.study.settings.online.participant_parameter: participant}
            )
        return f"http://127.0.0.1:{self.server_port}/{query}"

    def past(self, participant: str) -> dict[str, Any]:
        """The visits that the folder holds as finished, in the form that visits.js reads."""
        require_one_spelling(self.folder, participant)
        person = session_path(self.folder, participant, "any").name.removesuffix("any.csv")
        finished = {}
        with self._saving:
            for path in self.folder.glob(f"{glob.escape(person)}*.csv"):
                last = (TrialFile(path).rows or [{}])[-1]
                ours = last.get("study") == self.layout.study.name and last["pilot"] == "0"
                if ours and last["finished"] == "1":
                    finished[int(last.get("visit") or 1)] = path.stat().st_mtime
        return {"visits": sorted(finished), "atMs": 1000 * max(finished.values(), default=0)}

    def save(self, rows: Any) -> None:
        """Append those of a session's rows, from any trial on, that its file lacks."""
        if not (isinstance(rows, list) and rows and all(map(_is_row, rows))):
            raise InputError("That is not a list of trial rows.")
        participant, session = rows[0]["participant"], rows[0]["session"]
        check_participant(participant)
        with self._saving:
            file = TrialFile(
                session_path(self.folder, participant, f"{session}_{self.layout.study.name}")
            )
            first = int(rows[0]["trial"]) - 1
            if not 0 <= first <= len(file.rows):
                raise InputError(f"{file.path.name} lacks the trials before these.")
            on_disk = file.rows[first:]
            # A file of format version 1 has fewer columns than the rows that go on in it.
            if any(
                sent[name] != saved[name]
                for sent, saved in zip(rows, on_disk, strict=False)
                for name in file.names
            ):
                raise InputError(f"These trials differ from those in {file.path.name}.")
            file.append(rows[len(on_disk) :])


def _is_row(row: Any) -> bool:
    return (
        isinstance(row, dict)
        and tuple(row) == NAMES
        and all(
            isinstance(cell, str) and not re.search(r"[\x00-\x1f]", cell) for cell in row.values()
        )
    )


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        name = address.path.lstrip("/") or "index.html"
        if not self._from_our_page():
            self.send_error(HTTPStatus.FORBIDDEN)
        elif name == "past":
            participant = parse_qs(address.query).get("participant", [""])[0]
            self._reply_with(lambda: self.server.past(participant))
        elif name in self.server.files:
            self._reply(self.server.files[name], _TYPES[PurePosixPath(name).suffix])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if not self._from_our_page() or self.headers.get_content_type() != "application/json":
            return self.send_error(HTTPStatus.FORBIDDEN)
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and int(length) <= _MOST_BYTES):
            return self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return self._reply_with(lambda: self.server.save(json.loads(self.rfile.read(int(length)))))

    def _reply_with(self, work: Callable[[], object]) -> None:
        """Send the result as JSON. The cause of a failure is for the researcher's terminal."""
        try:
            result = work()
        except (ValueError, OSError) as error:
            progress.console.print(f"Not saved: {error}")
            return self.send_error(HTTPStatus.BAD_REQUEST)
        return self._reply(json.dumps(result).encode(), "application/json")

    def _from_our_page(self) -> bool:
        """Any web page can address loopback, so other origins and host names are refused."""
        host = self.headers.get("Host", "")
        own = host.rpartition(":")[0] in ("127.0.0.1", "localhost")
        return own and self.headers.get("Origin") in (None, f"http://{host}")

    def _reply(self, content: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Addresses hold participant ids, so requests are not logged."""
