"""The ``[scoring]`` table of a study file."""

from pydantic import Field, model_validator
from typing_extensions import Self

from lightness._util.arrays import Array
from lightness._util.settings_file import Settings


class ScoringSettings(Settings):
    """The luminances that 0 and 1 stand for when a model sees a stimulus, unless the sessions
    measured them; and the number of noise fields, each of which is also shown as its negative."""

    black_cd_m2: float = Field(default=3.0, ge=0)
    white_cd_m2: float = Field(default=89.0, gt=0)
    noise_fields: int = Field(default=3, ge=1, le=1000)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.black_cd_m2 >= self.white_cd_m2:
            raise ValueError("black_cd_m2 must be less than white_cd_m2")
        return self

    def in_cd_m2(self, luminance: Array) -> Array:
        return self.black_cd_m2 + (self.white_cd_m2 - self.black_cd_m2) * luminance
