"""The files of the browser runner for one study: the page, its modules, a plan and grey PNGs."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from string import Template

from PIL import Image

from lightness._util.errors import InputError
from lightness.data import schema
from lightness.data.spreadsheet import FORMULA
from lightness.experiments.lab.session import LONGEST_ID
from lightness.experiments.layout import Layout
from lightness.experiments.web.plan import web_plan
from lightness.study import Study

WEB = Path(__file__).parent
FOLDER = "lightness"  # within the site; it holds all but index.html and study.js

# Pavlovia appears to choose what it puts in lib/ from the page's title, this link and this import.
# So all three have the form that PsychoPy's Builder gives them.
_PSYCHOJS_STYLESHEET = '<link rel="stylesheet" href="./lib/psychojs-{version}.css">'
_HOSTED_SCRIPT = """\
import {{ core, util }} from './lib/psychojs-{version}.js';
import {{ run }} from './lightness/main.js';
import {{ pavlovia }} from './lightness/pavlovia.js';

run(pavlovia({{ core, util }}));
"""
_PREVIEW_SCRIPT = """\
import { run } from './lightness/main.js';
import { preview } from './lightness/preview.js';

run(preview);
"""


def site_files(layout: Layout, *, hosted: bool) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content, one at a time, for Pavlovia or else for the preview.

    No user's text goes into a file's name or into markup.
    """
    _check_completion_urls(layout.study)
    layout.check_display()
    online = layout.study.settings.online
    version = online.psychojs_version
    stylesheet = _PSYCHOJS_STYLESHEET.format(version=version) if hosted else ""
    page = Template((WEB / "index.html").read_text("utf-8"))
    yield "index.html", page.substitute(psychojs_stylesheet=stylesheet).encode()
    yield (
        "study.js",
        (_HOSTED_SCRIPT.format(version=version) if hosted else _PREVIEW_SCRIPT).encode(),
    )
    for path in sorted([*WEB.rglob("*.js"), *WEB.glob("*.css")]):
        yield f"{FOLDER}/{path.relative_to(WEB).as_posix()}", path.read_bytes()

    images = []
    for number, (name, codes) in enumerate(layout.pictures()):
        file, png = f"images/{number}.png", io.BytesIO()
        Image.fromarray(codes).save(png, "png")
        images.append({"name": name, "file": file, "sum": int(codes.sum(dtype="int64"))})
        yield f"{FOLDER}/{file}", png.getvalue()

    plan = web_plan(layout) | {
        "online": online.model_dump(),
        "columns": schema.NAMES,
        "freeText": schema.FREE_TEXT,
        "formula": f"^{FORMULA}",
        "longestId": LONGEST_ID,
        "images": images,
    }
    yield f"{FOLDER}/plan.json", json.dumps(plan, separators=(",", ":")).encode()


def _check_completion_urls(study: Study) -> None:
    addresses, visits = study.settings.online.completion_url, study.settings.session.count
    if not isinstance(addresses, str) and len(addresses) != visits:
        raise InputError(
            f"online.completion_url lists {len(addresses)} addresses, but session.count is "
            f"{visits}. Give one address for each visit, or a single one for all."
        )
