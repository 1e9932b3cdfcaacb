"""A lab session and its file: begin or resume it, and save each trial. No window is needed."""

import secrets
import unicodedata
from datetime import datetime, timezone
from pathlib import Path

from lightness._util.errors import InputError
from lightness._util.writing import replace_file
from lightness.data.schema import Row
from lightness.data.writer import TrialFile, prepare_folder, require_one_spelling, session_path
from lightness.experiments import machine
from lightness.experiments.display import Display
from lightness.experiments.layout import Layout
from lightness.experiments.schedule import SEEDS, schedule_of
from lightness.study import Study
from lightness.tasks.design import Event

LONGEST_ID = 100


def check_participant(participant: str) -> None:
    breaks = any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in participant)
    if breaks or participant != participant.strip() or not 0 < len(participant) <= LONGEST_ID:
        raise InputError(
            f"The participant id {participant!r} must be one line of 1 to {LONGEST_ID} characters, "
            "with no space at either end."
        )


def _keep_profile(display: Display, folder: Path) -> None:
    """Put a copy of a measured profile beside the trials that name it."""
    path = folder / f"display-{display.id}.toml"
    if (display.source != "assumed" or display.height_cm) and not path.exists():
        replace_file(path, display.to_toml().encode())


def _refuse_forgotten_profile(display: Display, folder: Path) -> None:
    """Without it the session would have other greys and sizes than those before it."""
    kept = list(folder.glob("display-*.toml"))
    if kept and display == Display(gamma=display.gamma):
        latest = max(kept, key=lambda path: path.stat().st_mtime)
        raise InputError(
            f"Earlier sessions in {folder} used a display profile, and this one has none. On the "
            f"same screen, add --display {latest}. For another screen, run lightness calibrate."
        )


class LabSession:
    """A person's first visit that is not yet finished."""

    def __init__(
        self,
        layout: Layout,
        participant: str,
        folder: Path,
        seed: int | None = None,
        pilot: bool = False,
    ) -> None:
        check_participant(participant)
        layout.check_display()
        prepare_folder(folder)
        require_one_spelling(folder, participant)
        self.layout = layout
        self.visit, self.file = _next_visit(layout.study, participant, folder, pilot)
        self.facts = layout.facts() | {
            "participant": participant,
            "session": secrets.token_hex(5) + "s",  # the letter keeps a spreadsheet off it
            "visit": str(self.visit),
            "started_at": f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}",
            "runner": "lab",
            "simulated": "0",
            "pilot": str(int(pilot)),
        }
        if not (self.file.rows or pilot):
            _refuse_forgotten_profile(layout.display, folder)
        if self.file.rows:
            seed = self._resume(self.file.rows[-1], seed)
        elif seed is None:
            seed = secrets.randbelow(SEEDS)
        else:
            seed = (seed + self.visit - 1) % SEEDS  # each visit has an order of its own
        self.schedule = schedule_of(self.layout.design, seed)
        self.state = machine.begin(self.schedule, self.file.rows)

    def _resume(self, last: Row, seed: int | None) -> int:
        path = self.file.path
        study = _as_begun(self.layout.study, last["study_hash"])
        if last["study_hash"] != study.content_hash:
            same_pictures = last["study_hash"].startswith(study.picture_hash)
            what = "a text, a size or a setting" if same_pictures else "its stimuli"
            raise InputError(
                f"The study has changed since {path} was begun, in {what}. Undo the change to go "
                "on, or move that file to another folder to begin this visit again."
            )
        if last["display"] != self.facts["display"]:
            raise InputError(
                f"{path} was begun with the display profile {last['display']}, not "
                f"{self.facts['display']}. Give the same --display."
            )
        if seed is not None and (seed + self.visit - 1) % SEEDS != int(last["seed"]):
            raise InputError(
                f"{path} was begun with seed {last['seed']}. Leave out --seed to go on."
            )
        numbers = [row["trial"] for row in self.file.rows]
        if numbers != [str(index + 1) for index in range(len(numbers))]:
            raise InputError(f"{path} has had rows moved or removed. Move it away to start afresh.")
        self.layout = Layout(study, self.layout.display)
        kept = ["session", "started_at", "study_hash", "format_version"]
        if last["format_version"] == "1":  # it gave every picture the size of the largest
            kept.append("image_height_deg")
        self.facts |= {name: last[name] for name in kept}
        return int(last["seed"])

    def use_screen(self, width_px: int, height_px: int) -> None:
        self.layout.check_screen(width_px, height_px)
        self.facts |= {"screen_width_px": str(width_px), "screen_height_px": str(height_px)}

    def handle(self, event: Event) -> None:
        """The state moves past a trial only once its row is on disk."""
        state, row = machine.step(self.schedule, self.state, event)
        if row is not None:
            self.file.append([self.layout.size_columns(row["stimulus"]) | self.facts | row])
        elif self.state.screen == "consent" and state.screen == "page":
            _keep_profile(self.layout.display, self.file.path.parent)
        self.state = state


def _next_visit(study: Study, participant: str, folder: Path, pilot: bool) -> tuple[int, TrialFile]:
    tag = f"pilot_{study.name}" if pilot else study.name
    count = study.settings.session.count
    for visit in range(1, count + 1):
        file = TrialFile(session_path(folder, participant, tag, visit))
        if not file.rows or file.rows[-1]["finished"] != "1":
            return visit, file
    which = "" if count == 1 else f", the last of {count} visits"
    raise InputError(
        f"{file.path} holds this participant's finished session{which}. Use another id, or raise "
        "count under [session] for one more visit."
    )


def _as_begun(study: Study, study_hash: str) -> Study:
    """The study with the targets named as in a session that format version 1 began.

    The session must end as it began. The analysis knows by its hash which signs to turn round.
    """
    swapped = study.reversed_in(study_hash.partition("-")[0])
    if not swapped:
        return study
    entries = tuple(
        entry.model_copy(update={"lighter": 1}) if entry.name in swapped else entry
        for entry in study.settings.stimuli
    )
    return Study(study.settings.model_copy(update={"stimuli": entries}), study.texts, study.path)
