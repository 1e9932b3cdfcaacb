"""A lab session and its file: begin or resume it, and save each trial. No window is needed."""

import secrets
import unicodedata
from datetime import datetime, timezone
from pathlib import Path

from lightness._util.errors import InputError
from lightness.data.schema import Row
from lightness.data.writer import TrialFile, prepare_folder, session_path
from lightness.experiments import machine
from lightness.experiments.layout import Layout
from lightness.experiments.schedule import SEEDS, schedule

LONGEST_ID = 100


def check_participant(participant: str) -> None:
    breaks = any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in participant)
    if breaks or participant != participant.strip() or not 0 < len(participant) <= LONGEST_ID:
        raise InputError(
            f"The participant id {participant!r} must be one line of 1 to {LONGEST_ID} characters, "
            "with no space at either end."
        )


def keep_profile(layout: Layout, folder: Path) -> None:
    """Put a copy of a measured profile beside the trials that name it."""
    if layout.display.source != "assumed" or layout.display.height_cm:
        (folder / f"display-{layout.display.id}.toml").write_text(layout.display.to_toml())


class LabSession:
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
        self.layout = layout
        tag = f"pilot_{layout.study.name}" if pilot else layout.study.name
        self.file = TrialFile(session_path(folder, participant, tag))
        self.facts = layout.facts() | {
            "participant": participant,
            "session": secrets.token_hex(5) + "s",  # the letter keeps a spreadsheet off it
            "started_at": f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}",
            "runner": "lab",
            "simulated": "0",
            "pilot": str(int(pilot)),
        }
        if self.file.rows:
            seed = self._resume(self.file.rows[-1], seed)
        self.plan = schedule(layout.study, secrets.randbelow(SEEDS) if seed is None else seed)
        self.state = machine.begin(self.plan, len(self.file.rows))

    def _resume(self, last: Row, seed: int | None) -> int:
        path = self.file.path
        if last["finished"] == "1":
            raise InputError(f"{path} holds this participant's finished session. Use another id.")
        if last["study_hash"] != self.facts["study_hash"]:
            raise InputError(
                f"The study has changed since {path} was begun. Undo the change to go on, or use "
                "another id."
            )
        if last["display"] != self.facts["display"]:
            raise InputError(
                f"{path} was begun with the display profile {last['display']}, not "
                f"{self.facts['display']}. Give the same --display."
            )
        if seed not in (None, int(last["seed"])):
            raise InputError(
                f"{path} was begun with seed {last['seed']}. Leave out --seed to go on."
            )
        if [row["trial"] for row in self.file.rows] != [
            str(i + 1) for i in range(len(self.file.rows))
        ]:
            raise InputError(f"{path} has had rows moved or removed. Move it away to start afresh.")
        self.facts |= {name: last[name] for name in ("session", "started_at")}
        return int(last["seed"])

    def use_screen(self, width_px: int, height_px: int) -> None:
        self.layout.check_screen(width_px, height_px)
        self.facts |= {"screen_width_px": str(width_px), "screen_height_px": str(height_px)}

    def handle(self, event: machine.Event) -> None:
        """The state moves past a trial only once its row is on disk."""
        state, row = machine.step(self.plan, self.state, event)
        if row is not None:
            self.file.append([self.facts | self.layout.with_code(row)])
        elif self.state.screen == "consent" and state.screen == "page":
            keep_profile(self.layout, self.file.path.parent)
        self.state = state
