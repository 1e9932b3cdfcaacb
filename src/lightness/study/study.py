"""A study: its settings, texts and stimuli."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from lightness._util.errors import InputError, listing, suggestion
from lightness._util.settings_file import read_toml, validated
from lightness.datasets import DATASETS, Dataset
from lightness.stimuli import Stimulus
from lightness.stimuli.sources import StimulusEntry, build, build_with_noise
from lightness.stimuli.stimulus import Role
from lightness.stimuli.store import PictureStore
from lightness.study.content_hash import content_hash
from lightness.study.settings import StudySettings
from lightness.study.texts import load_texts
from lightness.tasks import TASKS, Task

if TYPE_CHECKING:
    import pandas as pd

BUILTIN_STUDIES = tuple(DATASETS)


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Stimuli are drawn when they are first asked for. ``path`` is the study file, if any."""

    settings: StudySettings
    texts: dict[str, str] = field(default_factory=dict)
    path: Path | None = None
    _drawn: PictureStore = field(default_factory=PictureStore)

    def __repr__(self) -> str:
        names = self.names()
        return f"<Study {self.name!r}: {self.task}, {len(names)} stimuli: {listing(names, 4)}>"

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def task(self) -> str:
        return self.settings.task

    @property
    def task_definition(self) -> Task:
        return TASKS[self.task]

    @property
    def task_settings(self) -> Any:
        """The study file's table for its own task."""
        return getattr(self.settings, self.task)

    @property
    def dataset(self) -> Dataset | None:
        """The published study whose numbers stand beside this one's."""
        return DATASETS.get(self.settings.published or "")

    @property
    def is_builtin(self) -> bool:
        return any(self.path == dataset.study_file for dataset in DATASETS.values())

    @property
    def folder(self) -> Path:
        """Where the study's ``data`` folder goes: beside a user's study file, or else here."""
        return Path() if self.is_builtin else self.source_folder

    @property
    def source_folder(self) -> Path:
        """Where the paths of its pictures start."""
        return self.path.parent if self.path else Path()

    @cached_property
    def entries(self) -> dict[str, StimulusEntry]:
        return {entry.name: entry for entry in self.settings.stimuli}

    def names(self, *roles: Role) -> list[str]:
        """The names of the stimuli with these roles, or of all."""
        return [name for name, entry in self.entries.items() if not roles or entry.role in roles]

    @property
    def groups(self) -> dict[str, str]:
        """The group of each illusion that has one."""
        entries = self.settings.stimuli
        return {e.name: e.group for e in entries if e.group and e.role == "illusion"}

    @property
    def conditions(self) -> "pd.DataFrame":
        """One row an entry, indexed by its name: its ``stimulus``, and one column a variable.

        An entry that is not a condition is its own stimulus, and its variables are empty.
        """
        import pandas as pd

        rows = [
            {"stimulus": entry.condition_of or name, **entry.condition}
            for name, entry in self.entries.items()
        ]
        return pd.DataFrame(rows, pd.Index(list(self.entries), name="illusion"))

    def label(self, name: str) -> str:
        """A stimulus's name as tables and plots show it."""
        return f"{name} (redrawn)" if name in self.entries and self.entries[name].redrawn else name

    def stimulus(self, name: str) -> Stimulus:
        entry = self._entry(name)
        return self._drawn.get(repr(entry), lambda: build(entry, self.source_folder))

    def noisy_stimulus(self, name: str, seed: int | None) -> Stimulus:
        """A stimulus with ``noise = true``, drawn with this field of noise or with none."""
        return build_with_noise(self._entry(name), self.source_folder, seed)

    def _entry(self, name: str) -> StimulusEntry:
        if name not in self.entries:
            raise InputError(f"Unknown stimulus {name!r}. {suggestion(name, self.entries)}")
        return self.entries[name]

    @property
    def stimuli(self) -> Sequence[Stimulus]:
        """Each is fetched when it is reached, so a loop holds one picture at a time."""
        return _Stimuli(self)

    @cached_property
    def picture_hash(self) -> str:
        """Changes with a stimulus's name, its pixels, or which of its targets is "lighter"."""
        return self._hash_of_pictures(self.entries)

    def reversed_in(self, picture_hash: str) -> list[str] | None:
        """The stimuli whose targets have swapped names in a session with this ``picture_hash``.

        None means that the session did not show this study's pictures.
        """
        if picture_hash == self.picture_hash:
            return []
        second = {
            name: entry
            for name, entry in self.entries.items()
            if entry.builtin and entry.lighter_label == 2 and entry.darker is None
        }
        by_default = [name for name, entry in second.items() if entry.was_reversed_in_version_1]
        for names in (by_default, list(second)):  # the keys may have been added since
            old = {name: second[name].model_copy(update={"lighter": 1}) for name in names}
            if old and picture_hash == self._hash_of_pictures(self.entries | old):
                return names
        return None

    def _hash_of_pictures(self, entries: dict[str, StimulusEntry]) -> str:
        digest = hashlib.sha256()
        for name, entry in sorted(entries.items()):
            digest.update(name.encode())
            if entry.builtin:  # built-in pictures never change, so they need not be drawn
                labels = f"{entry.lighter_label} {entry.darker_label}"
                digest.update(f"{entry.builtin} {labels}".encode())
            elif entry.has_picture:
                stimulus = self.stimulus(name)
                for array in (stimulus.luminance.round(6), stimulus.lighter, stimulus.darker):
                    digest.update(array.tobytes())
        return digest.hexdigest()[:6]

    @cached_property
    def content_hash(self) -> str:
        return content_hash(self)

    def restricted(self, names: Iterable[str]) -> "Study":
        """The same study with only these stimuli."""
        wanted = set(names)
        stimuli = tuple(entry for entry in self.settings.stimuli if entry.name in wanted)
        settings = self.settings.model_copy(update={"stimuli": stimuli})
        return Study(settings, self.texts, self.path, self._drawn)


class _Stimuli(Sequence[Stimulus]):
    def __init__(self, study: Study) -> None:
        self._study, self._names = study, study.names()

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self._study.stimulus(name) for name in self._names[index]]
        return self._study.stimulus(self._names[index])

    def __repr__(self) -> str:
        return f"<{len(self)} stimuli: {listing(self._names)}>"


StudyLike: TypeAlias = Study | str | Path


def load_study(source: StudyLike) -> Study:
    """A study from a built-in name, a TOML file, or a folder that holds ``study.toml``."""
    if isinstance(source, Study):
        return source
    path = DATASETS[str(source)].study_file if source in BUILTIN_STUDIES else Path(source)
    if path.is_dir():
        path /= "study.toml"
    if not path.exists():
        raise InputError(
            f"{path} is neither a study file nor a built-in study. "
            + suggestion(str(source), BUILTIN_STUDIES)
        )
    settings = validated(StudySettings, read_toml(path), path)
    texts = load_texts(path.parent / settings.texts if settings.texts else None)
    return Study(settings, texts, path)
