"""What the tables of all tasks have in common."""

from collections.abc import Sequence

from pydantic import Field

from lightness._util.settings_file import Settings, Size

MOST_REPETITIONS = 200


class TaskSettings(Settings):
    image_height: Size = 0.8  # of the screen's height
    # The size that image_height stands for. Left out, it is that of the largest picture, so that
    # adding a larger one would shrink all the others.
    scale_deg: float | None = Field(default=None, gt=0, le=720)
    repetitions: int = Field(default=1, ge=1, le=MOST_REPETITIONS)

    def check_names(self, names: Sequence[str]) -> None:
        """Raise ValueError if the table names a stimulus that the study lacks."""
