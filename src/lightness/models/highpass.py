"""The high-pass model of Shapiro & Lu (2011), as Murray (2020) ran it."""

from dataclasses import dataclass

from scipy.ndimage import uniform_filter

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.models.interface import checked_image


@dataclass(frozen=True)
class HighPass:
    """Each pixel minus the mean of the others in a box around it. Edges wrap."""

    box_deg: float = 1.5

    def __post_init__(self) -> None:
        if not 0 < self.box_deg <= 360:
            raise InputError(f"box_deg must be above 0 and at most 360, not {self.box_deg}.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        image = checked_image(luminance, pixels_per_degree)
        image = image - image[0, 0]  # so that a uniform image gives exactly zero
        side = max(2, round(self.box_deg * pixels_per_degree))
        # An even box has no middle. Murray's reaches one pixel further up, and further right.
        mean = uniform_filter(image, side, mode="wrap", origin=(0, 0 if side % 2 else -1))
        return (image - mean) * side**2 / (side**2 - 1)
