"""The ``[nulling]`` table of a study file."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from lightness.tasks.settings import MOST_REPETITIONS, TaskSettings

Offset = Annotated[float, Field(ge=-1, le=1)]

_CONSTANT_OFFSETS = tuple(step / 20 for step in range(-4, 7))  # -0.2 to 0.3
_STAIRCASE_DEFAULTS = {
    "offsets": tuple(step / 50 for step in range(-15, 21)),  # -0.3 to 0.4
    "repetitions": 25,
}


class NullingSettings(TaskSettings):
    """Offsets are luminances, as fractions of white.

    With constant stimuli each offset is shown ``repetitions`` times. Otherwise each stimulus has
    two staircases of ``repetitions`` trials, which start at either end of the offsets.
    """

    method: Literal["constant", "staircase"] = "constant"
    offsets: tuple[Offset, ...] = Field(default=_CONSTANT_OFFSETS, min_length=2, max_length=200)
    repetitions: int = Field(default=8, ge=1, le=MOST_REPETITIONS)
    duration_s: float = Field(default=0.0, ge=0, le=60)  # 0 shows the picture until the answer

    @model_validator(mode="before")
    @classmethod
    def _staircase_defaults(cls, table: Any) -> Any:
        if isinstance(table, dict) and str(table.get("method")).lower() == "staircase":
            return _STAIRCASE_DEFAULTS | table
        return table

    @field_validator("offsets")
    @classmethod
    def _in_order(cls, offsets: tuple[float, ...]) -> tuple[float, ...]:
        if len(set(offsets)) < len(offsets):
            raise ValueError("each must be listed once; use repetitions to repeat trials")
        return tuple(sorted(offsets))
