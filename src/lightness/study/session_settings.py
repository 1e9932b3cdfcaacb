"""The ``[session]`` and ``[display]`` tables of a study file."""

from pydantic import Field

from lightness._util.settings_file import Fraction, Settings
from lightness.stimuli.stimulus import PAPER_GAMMA


class SessionSettings(Settings):
    count: int = Field(default=1, ge=1, le=100)  # visits for each person
    practice_trials: int = Field(default=2, ge=0, le=50)
    break_every: int = Field(default=0, ge=0)  # trials; 0 for no breaks
    blank_s: float = Field(default=0.5, ge=0, le=60)
    background: Fraction = 0.03  # luminance; the paper says only "dark"


class DisplaySettings(Settings):
    gamma: float = Field(default=PAPER_GAMMA, ge=1, le=4)  # assumed when there is no profile
    profile: str | None = None
