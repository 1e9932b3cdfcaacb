"""The ``[analysis]`` and ``[columns]`` tables of a study file."""

import math
import re
from typing import Literal

from pydantic import Field, PositiveInt, field_validator, model_validator
from typing_extensions import Self

from lightness._util.settings_file import Settings

Value = str | bool | int | float


class AnalysisSettings(Settings):
    outlier_sd: float = Field(default=3.0, ge=0)  # 0 turns the rule off
    filler_rule: bool = True
    unadjusted_rule: bool = True
    unit: Literal["luminance", "grey_code"] = "luminance"


class ColumnMap(Settings):
    """Where another experiment's files keep what the analysis needs."""

    participant: str = "participant"
    participant_from_file_name: str | None = None  # a regular expression; group 1 is the id
    session: str | None = None  # tells one person's runs apart
    visit: str = "visit"
    stimulus: str = "stimulus"
    conditions: tuple[str, ...] = ()
    target: str = "target"
    rotation: str = "rotation"
    setting: str = "match_luminance"
    start: str | None = None  # the setting before it was adjusted, on the same scale
    scale: str = "0..1"
    levels: Literal["linear", "encoded"] | None = None
    lists: Literal["single", "last"] = "single"
    offset: str = "offset_luminance"
    chose: str = "chose"
    response: str = "response"
    expected_side: str = "expected_side"
    # Only rows that have these values are trials, as in { task = "match" }.
    only: dict[str, Value | tuple[Value, ...]] = Field(default_factory=dict)
    skip: dict[str, Value | tuple[Value, ...]] = Field(default_factory=dict)  # and these are not
    stimulus_values: dict[str, str] = Field(default_factory=dict)
    target_values: dict[str, Literal["lighter", "darker"]] = Field(default_factory=dict)
    rotation_values: dict[str, Literal[0, 180]] = Field(default_factory=dict)
    visit_values: dict[str, PositiveInt] = Field(default_factory=dict)
    side_values: dict[str, Literal["left", "right", "same"]] = Field(default_factory=dict)
    # For a target column that names places on the screen: where each stimulus has its lighter
    # target when it is upright. Rotation swaps the places.
    lighter_side: dict[str, Literal["left", "right", "top", "bottom"]] = Field(default_factory=dict)

    @property
    def black_and_white(self) -> tuple[float, float]:
        """The two ends of ``scale``."""
        return _ends(self.scale)

    @field_validator("scale")
    @classmethod
    def _is_a_range(cls, scale: str) -> str:
        _ends(scale)
        return scale

    @field_validator("participant_from_file_name")
    @classmethod
    def _is_a_pattern(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f"it is not a pattern: {error}") from None
        return pattern

    @model_validator(mode="after")
    def _levels_stated(self) -> Self:
        if self.levels is None and (self.setting != "match_luminance" or self.scale != "0..1"):
            raise ValueError(
                'say what the setting is: levels = "encoded" for grey levels as sent to the '
                'screen, or levels = "linear" for luminance'
            )
        if len({"stimulus", *self.conditions}) <= len(self.conditions):
            raise ValueError("conditions must be different columns, none of them named stimulus")
        return self


def _ends(scale: str) -> tuple[float, float]:
    try:
        black, white = map(float, scale.split(".."))
    except ValueError:
        black = white = math.nan
    if not math.isfinite(white - black) or white == black:
        raise ValueError(f'write the values of black and white as in "0..100", not {scale!r}')
    return black, white
