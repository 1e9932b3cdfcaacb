"""``export``: a project folder that is ready to push to Pavlovia."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from lightness._util.writing import Output
from lightness.data.schema import NAMES
from lightness.experiments.display import assumed_display
from lightness.experiments.layout import Layout
from lightness.experiments.schedule import schedule
from lightness.experiments.web.site import FOLDER, WEB, site_files
from lightness.study import StudyLike, load_study

BEACON_BYTES = 64_000  # the most that a browser sends from a tab that is closing
_OTHER_CELLS_BYTES = 210  # ids, times, numbers and the screen's facts, with Prolific's 24-digit ids
_VERSION_1_CHECKSUM = "0d1dee989ce7761b"  # of the files that were the same in all its exports


class Export(NamedTuple):
    folder: Path
    size_bytes: int
    survives_closed_tab: bool  # whether a whole session's rows fit in the last upload


def export(study: StudyLike, out: str | Path = "lightness-pavlovia") -> Export:
    """Write ``index.html``, ``study.js``, ``DEPLOY.md`` and ``lightness/``.

    They replace only an earlier export's unedited files. The rest of ``out`` is left alone.
    """
    study, folder = load_study(study), Path(out)
    output = Output(folder, "export")
    output.adopt(_exported_by_version_1(folder))
    output.check(["index.html", "study.js", "DEPLOY.md", f"{FOLDER}/plan.json"])
    layout = Layout(study, assumed_display(study))  # a lab's profile says nothing of other screens
    size_bytes = 0
    with output:
        output.write("DEPLOY.md", (WEB / "DEPLOY.md").read_bytes())
        for name, content in site_files(layout, hosted=True):
            output.write(name, content)
            size_bytes += len(content)
    return Export(folder, size_bytes, _upload_bytes(layout) < BEACON_BYTES)


def _upload_bytes(layout: Layout) -> int:
    """About how large a whole session's CSV file is."""
    in_every_row = len("".join(layout.facts().values())) + len(NAMES) + _OTHER_CELLS_BYTES
    trials = schedule(layout.study, 0).trials
    return sum(in_every_row + len("".join(trial.columns.values()).encode()) for trial in trials)


def _exported_by_version_1(folder: Path) -> list[str]:
    """Version 1 kept no record of its files, and its folder is a running project's repository."""
    runner = folder / FOLDER
    fixed = [folder / "index.html", folder / "DEPLOY.md", *sorted(runner.glob("*.js"))]
    fixed.append(runner / "style.css")
    content = b"".join(path.read_bytes() for path in fixed if path.is_file())
    if not hashlib.sha256(content).hexdigest().startswith(_VERSION_1_CHECKSUM):
        return []
    pictures = [path for path in runner.glob("images/*.png") if path.stem.isdecimal()]
    paths = [*fixed, runner / "plan.json", *pictures]
    return [path.relative_to(folder).as_posix() for path in paths]
