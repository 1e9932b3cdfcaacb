"""The ``[analysis]`` and ``[columns]`` tables of a study file."""

from typing import Literal

from pydantic import Field, model_validator
from typing_extensions import Self

from lightness._util.settings_file import Settings


class AnalysisSettings(Settings):
    outlier_sd: float = Field(default=3.0, ge=0)  # 0 turns the rule off
    filler_rule: bool = True
    unit: Literal["luminance", "grey_code"] = "luminance"


class ColumnMap(Settings):
    """Where another experiment's files keep what the analysis needs."""

    participant: str = "participant"
    participant_from_file_name: str | None = None  # a regular expression; group 1 is the id
    session: str = "session"
    stimulus: str = "stimulus"
    target: str = "target"
    rotation: str = "rotation"
    setting: str = "match_luminance"
    scale: Literal["0..1", "0..255", "-1..1"] = "0..1"
    levels: Literal["linear", "encoded"] | None = None
    lists: Literal["single", "last"] = "single"
    stimulus_values: dict[str, str] = Field(default_factory=dict)
    target_values: dict[str, Literal["lighter", "darker"]] = Field(default_factory=dict)
    rotation_values: dict[str, Literal[0, 180]] = Field(default_factory=dict)
    # For a target column that names places on the screen: where each stimulus has its lighter
    # target when it is upright. Rotation swaps the places.
    lighter_side: dict[str, Literal["left", "right", "top", "bottom"]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _levels_stated(self) -> Self:
        if self.levels is None and (self.setting != "match_luminance" or self.scale != "0..1"):
            raise ValueError(
                'say what the setting is: levels = "encoded" for grey levels as sent to the '
                'screen, or levels = "linear" for luminance'
            )
        return self
