"""What the sessions recorded about how people saw the pictures."""

from typing import NamedTuple


class Viewing(NamedTuple):
    """Each part is None unless it was measured. People saw ``max(luminance * white, black)``."""

    widths_deg: dict[str, float] | None = None
    black_cd_m2: float | None = None
    white_cd_m2: float | None = None
