"""The ``[adjustment]`` table of a study file."""

from typing import Literal

from pydantic import Field, model_validator
from typing_extensions import Self

from lightness._util.settings_file import Fraction, Size
from lightness.tasks.settings import TaskSettings


class AdjustmentSettings(TaskSettings):
    """Sizes are fractions of the screen's height. Ranges are encoded levels, as in the paper."""

    patch_size: Size = 0.04
    checker_size: Size = 0.10
    patch_offset: Size = 0.5
    range: tuple[Fraction, Fraction] = (0.39, 0.94)
    start: tuple[Fraction, Fraction] = (0.58, 0.85)
    step: float = Field(default=0.01, ge=0.0005, le=0.2)  # luminance; the paper does not state it
    rotations: tuple[Literal[0, 180], ...] = Field(default=(0, 180), min_length=1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.range[0] <= self.start[0] <= self.start[1] <= self.range[1]:
            raise ValueError("start must be [low, high] and lie within range")
        if self.range[0] == self.range[1]:
            raise ValueError("range must be [low, high], with low under high")
        if self.patch_size >= self.checker_size:
            raise ValueError("patch_size must be less than checker_size")
        if len(set(self.rotations)) < len(self.rotations):
            raise ValueError("rotations must differ; use repetitions to repeat trials")
        return self
