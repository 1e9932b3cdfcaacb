"""The choices that an analysis is run with. They are recorded with its results."""

from typing import Any, Literal

from pydantic import Field, field_validator

from lightness._util import limits
from lightness._util.settings_file import Settings
from lightness.analysis.rotation import Rotation
from lightness.data.sessions import Repeats
from lightness.scoring.fbm import Weighting

_FEWEST_DRAWS = 20


class Options(Settings):
    factors: int | None = Field(default=None, ge=0)  # None lets parallel analysis decide
    rotation: Rotation = "varimax"
    bootstrap: int = Field(default=1000, ge=0, le=limits.DRAWS)
    weights: Weighting = "paper"
    exclusions: bool = True
    repeats: Repeats | None = None  # None pools the visits of a study that has several
    ignore: tuple[str, ...] = ()
    missing: tuple[float | Literal["none"], ...] = ()
    confirm: Literal["groups"] | None = None
    as_published: bool = False
    seed: int = Field(default=0, ge=0)
    people: Any = Field(default=None, exclude=True, repr=False)  # a path or a DataFrame, with ids
    workers: int | None = Field(default=None, ge=1, le=256, exclude=True)  # never changes a result

    @field_validator("bootstrap")
    @classmethod
    def _enough_draws(cls, draws: int) -> int:
        if 0 < draws < _FEWEST_DRAWS:
            raise ValueError(f"an interval needs {_FEWEST_DRAWS} draws or more; 0 turns them off")
        return draws
