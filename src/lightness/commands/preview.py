"""``preview``: the browser runner on this computer."""

from pathlib import Path

from lightness.experiments.display import Display, display_for
from lightness.experiments.layout import Layout
from lightness.experiments.web.server import Preview
from lightness.study import StudyLike, load_study


def preview(
    study: StudyLike,
    out: str | Path | None = None,
    *,
    display: Display | str | Path | None = None,
    port: int = 8765,
) -> Preview:
    """A server for the study. A browser resumes a session only on the same port."""
    study = load_study(study)
    return Preview(
        Layout(study, display_for(study, display)), Path(out or study.folder / "data"), port
    )
