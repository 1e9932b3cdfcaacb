"""The one place where luminance becomes a grey code."""

import hashlib
import math
from pathlib import Path
from typing import Literal

import numpy as np
import tomli_w
from numpy.typing import ArrayLike
from pydantic import Field, model_validator
from typing_extensions import Self

from lightness._util.arrays import Array
from lightness._util.settings_file import Settings, read_toml, validated
from lightness.stimuli.stimulus import PAPER_GAMMA
from lightness.study import Study


class Display(Settings):
    """A display profile. Without readings, luminance is taken to be (code / 255) ** gamma."""

    format_version: Literal[1] = 1
    name: str = Field(default="default", pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")
    source: Literal["assumed", "measured", "estimated"] = "assumed"
    gamma: float = Field(default=PAPER_GAMMA, gt=0.2, le=6)
    height_cm: float | None = Field(default=None, ge=5, le=1000)
    distance_cm: float | None = Field(default=None, ge=10, le=2000)
    grey_codes: tuple[int, ...] = ()
    luminance_cd_m2: tuple[float, ...] = ()

    @model_validator(mode="after")
    def _readings_rise(self) -> Self:
        codes, readings = self.grey_codes, self.luminance_cd_m2
        if len(codes) != len(readings) or (codes and (codes[0], codes[-1]) != (0, 255)):
            raise ValueError("grey_codes must run from 0 to 255, each with its luminance_cd_m2")
        if codes and (
            min(np.diff(codes)) <= 0 or min(np.diff(readings)) < 0 or readings[-1] <= readings[0]
        ):
            raise ValueError("luminance_cd_m2 must rise with grey_codes")
        return self

    @property
    def black(self) -> float:
        """The lowest luminance that it can show, as a fraction of its white."""
        return self.luminance_cd_m2[0] / self.luminance_cd_m2[-1] if self.grey_codes else 0.0

    @property
    def id(self) -> str:
        return f"{self.name}-{hashlib.sha256(self.to_toml().encode()).hexdigest()[:6]}"

    def codes(self, luminance: ArrayLike) -> Array:
        """Grey codes for fractions of white. Anything under the display's black gets code 0."""
        levels = self._encoded(luminance)
        if not self.grey_codes:
            return np.rint(255 * levels).astype(np.uint8)
        # Real screens stray from a power law, so it only bridges the gaps between readings.
        return np.rint(np.interp(levels, self._encoded_readings, self.grey_codes)).astype(np.uint8)

    def luminances(self) -> list[float]:
        """What each of the 256 grey codes shows, as a fraction of white."""
        levels = np.arange(256) / 255
        if self.grey_codes:
            levels = np.interp(np.arange(256), self.grey_codes, self._encoded_readings)
        return (self.black + (1 - self.black) * levels**self.gamma).tolist()

    def _encoded(self, luminance: ArrayLike) -> Array:
        fraction = np.clip(np.asarray(luminance, float), self.black, 1)
        return ((fraction - self.black) / (1 - self.black)) ** (1 / self.gamma)

    @property
    def _encoded_readings(self) -> Array:
        return self._encoded(np.divide(self.luminance_cd_m2, self.luminance_cd_m2[-1]))

    def share_of_height(self, size_deg: float) -> float | None:
        """How much of the screen's height a centred size takes, if the geometry is known."""
        if self.height_cm is None or self.distance_cm is None:
            return None
        return 2 * self.distance_cm * math.tan(math.radians(size_deg / 2)) / self.height_cm

    def size_deg(self, share_of_height: float) -> float | None:
        if self.height_cm is None or self.distance_cm is None:
            return None
        return 2 * math.degrees(math.atan(share_of_height * self.height_cm / 2 / self.distance_cm))

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(exclude_none=True))


def assumed_display(study: Study) -> Display:
    return Display(gamma=study.settings.display.gamma)


def display_for(study: Study, profile: Display | str | Path | None = None) -> Display:
    """The profile that is given, or else the study's own, or else its assumed gamma."""
    if isinstance(profile, Display):
        return profile
    own = study.settings.display.profile
    path = Path(profile) if profile else study.folder / own if own else None
    return validated(Display, read_toml(path), path) if path else assumed_display(study)
