"""Every key of ``study.toml``. The defaults are those of Kobayashi & Shapiro's Experiment 1."""

from collections import Counter
from typing import Literal

from pydantic import Field, field_validator, model_validator
from typing_extensions import Self

from lightness._util.errors import suggestion
from lightness._util.settings_file import Settings
from lightness._util.text import name_key
from lightness.datasets import DATASETS
from lightness.stimuli.conditions import expand
from lightness.stimuli.sources import StimulusEntry
from lightness.study.analysis_settings import AnalysisSettings, ColumnMap
from lightness.study.online_settings import OnlineSettings
from lightness.study.scoring_settings import ScoringSettings
from lightness.study.session_settings import DisplaySettings, SessionSettings
from lightness.tasks.adjustment.settings import AdjustmentSettings
from lightness.tasks.forced_choice.settings import ForcedChoiceSettings

Task = Literal["adjustment", "forced_choice"]


def condition_name(stimulus: str, comparison: str) -> str:
    """A figure, or a pair as "stronger>weaker"."""
    return f"{stimulus}>{comparison}" if comparison else stimulus


class StudySettings(Settings):
    format_version: Literal[1] = 1
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,39}$")
    title: str = ""
    note: str = ""
    task: Task = "adjustment"
    published: Literal[tuple(DATASETS)] | None = None  # type: ignore[valid-type]
    texts: str | None = None
    session: SessionSettings = SessionSettings()
    display: DisplaySettings = DisplaySettings()
    adjustment: AdjustmentSettings = AdjustmentSettings()
    forced_choice: ForcedChoiceSettings = ForcedChoiceSettings()
    analysis: AnalysisSettings = AnalysisSettings()
    scoring: ScoringSettings = ScoringSettings()
    online: OnlineSettings = OnlineSettings()
    columns: ColumnMap = ColumnMap()
    stimuli: tuple[StimulusEntry, ...] = Field(min_length=1)

    @field_validator("stimuli")
    @classmethod
    def _one_entry_a_picture(cls, entries: tuple[StimulusEntry, ...]) -> tuple[StimulusEntry, ...]:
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
        pairs = self.forced_choice.pairs
        for name in (name for pair in pairs for name in pair):
            if name not in names:
                raise ValueError(
                    f"forced_choice.pairs: {name!r} is not a stimulus. {suggestion(name, names)}"
                )
        if len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) < len(pairs):
            raise ValueError("forced_choice.pairs: list each pair of two different figures once")
        return self
