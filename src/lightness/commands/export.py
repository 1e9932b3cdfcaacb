"""A project folder that is ready to push to Pavlovia."""

import shutil
from pathlib import Path
from typing import NamedTuple

from lightness._util.errors import InputError
from lightness.data.schema import NAMES
from lightness.experiments.display import assumed_display
from lightness.experiments.layout import Layout
from lightness.experiments.schedule import schedule
from lightness.experiments.web.site import FOLDER, WEB, site_files
from lightness.study import StudyLike, load_study

BEACON_BYTES = 64_000  # the most that a browser sends from a tab that is closing
_OTHER_CELLS_BYTES = 210  # ids, times, numbers and the screen's facts, with Prolific's 24-digit ids


class Export(NamedTuple):
    folder: Path
    size_bytes: int
    survives_closed_tab: bool  # whether a whole session's rows fit in the last upload


def export(study: StudyLike, out: str | Path = "lightness-pavlovia") -> Export:
    """Write ``index.html``, ``DEPLOY.md`` and ``lightness/``. The rest of ``out`` is left alone."""
    study, folder = load_study(study), Path(out)
    ours = folder / FOLDER
    if not (ours / "plan.json").exists():
        for path in (folder / "index.html", ours):
            if path.exists():
                raise InputError(f"{path} is not from an earlier export. Choose another folder.")
    layout = Layout(study, assumed_display(study))  # a lab's profile says nothing of other screens
    files = site_files(layout, "pavlovia") | {"DEPLOY.md": (WEB / "DEPLOY.md").read_bytes()}
    if (ours / "images").exists():
        shutil.rmtree(ours / "images")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)

    common = len("".join(layout.facts().values())) + len(NAMES) + _OTHER_CELLS_BYTES
    upload = sum(
        common + len("".join(trial.columns.values())) for trial in schedule(study, 0).trials
    )
    return Export(folder, sum(map(len, files.values())), upload < BEACON_BYTES)
