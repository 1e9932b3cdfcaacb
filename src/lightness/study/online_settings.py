"""The ``[online]`` table of a study file."""

from typing import Annotated, Literal

from pydantic import Field

from lightness._util.settings_file import Settings

Use = Literal["off", "record", "apply"]
Address = Annotated[str, Field(pattern=r"^(https?://\S+)?$")]


class OnlineSettings(Settings):
    screen_size: Use = "off"
    gamma: Use = "off"
    participant_parameter: str = "participant"
    study_parameter: str = "study_id"
    session_parameter: str = "session"
    completion_url: Address | tuple[Address, ...] = ""  # or one for each visit
    cancellation_url: Address = ""
    psychojs_version: str = Field(default="2026.1.1", pattern=r"^\d{4}\.\d+\.\d+$")
