"""``preview``: the browser runner on this computer."""

from pathlib import Path

from lightness.experiments.display import assumed_display
from lightness.experiments.layout import Layout
from lightness.experiments.web.server import Preview
from lightness.study import StudyLike, load_study


def preview(study: StudyLike, out: str | Path | None = None, *, port: int = 8765) -> Preview:
    """A server for the study as it will be online. A browser resumes only on the same port.

    No display profile is used: a browser's colour management may change calibrated greys, and a
    page cannot tell whether it does.
    """
    study = load_study(study)
    return Preview(Layout(study, assumed_display(study)), Path(out or study.folder / "data"), port)
