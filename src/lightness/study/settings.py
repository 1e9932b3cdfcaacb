"""Every key of ``study.toml``. The defaults are those of Kobayashi & Shapiro's Experiment 1."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from pydantic import create_model, field_validator, model_validator
from typing_extensions import Self

from lightness._util.settings_file import Settings
from lightness._util.text import name_key
from lightness.datasets import DATASETS
from lightness.stimuli.conditions import expand
from lightness.stimuli.sources import StimulusEntry
from lightness.study.analysis_settings import AnalysisSettings, ColumnMap
from lightness.study.online_settings import OnlineSettings
from lightness.study.scoring_settings import ScoringSettings
from lightness.study.session_settings import DisplaySettings, SessionSettings
from lightness.tasks import DEFAULT_TASK, TASKS

if TYPE_CHECKING:
    TaskName: TypeAlias = str
    PublishedName: TypeAlias = str

    class _TaskTables(Settings):
        def __getattr__(self, task: str) -> Any: ...

else:
    TaskName = Literal[tuple(TASKS)]
    PublishedName = Literal[tuple(DATASETS)]
    # One table for each task, under the task's name.
    _TaskTables = create_model(
        "_TaskTables",
        __base__=Settings,
        **{name: (task.settings, task.settings()) for name, task in TASKS.items()},
    )


class StudySettings(_TaskTables):
    format_version: Literal[1] = 1
    name: str
    title: str = ""
    note: str = ""
    task: TaskName = DEFAULT_TASK
    published: PublishedName | None = None
    texts: str | None = None
    session: SessionSettings = SessionSettings()
    display: DisplaySettings = DisplaySettings()
    analysis: AnalysisSettings = AnalysisSettings()
    scoring: ScoringSettings = ScoringSettings()
    online: OnlineSettings = OnlineSettings()
    columns: ColumnMap = ColumnMap()
    stimuli: tuple[StimulusEntry, ...]

    @field_validator("name")
    @classmethod
    def _safe_in_a_file_name(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}", name):
            raise ValueError(
                "use up to 40 letters, digits, _, - and ., starting with a letter or digit. Other "
                "text can go in title."
            )
        return name

    @field_validator("stimuli")
    @classmethod
    def _one_entry_a_picture(cls, entries: tuple[StimulusEntry, ...]) -> tuple[StimulusEntry, ...]:
        if not entries:
            raise ValueError("a study needs one or more [[stimuli]]")
        return expand(entries)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        names = [entry.name for entry in self.stimuli]
        keys = Counter(map(name_key, names))
        for name in names:
            if keys[name_key(name)] > 1 or name_key(name) in ("", "participant"):
                raise ValueError(
                    f"stimuli: the name {name!r} is taken. Names must differ in a letter or digit."
                )
        for task in TASKS:
            getattr(self, task).check_names(names)
        return self
