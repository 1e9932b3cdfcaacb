"""The ``Stimulus`` type, and the ``Drawing`` that it is made from."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array, Mask

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Role = Literal["illusion", "control", "filler"]
Target = Literal["lighter", "darker"]
TARGETS: tuple[Target, Target] = ("lighter", "darker")

PAPER_GAMMA = 2.2  # Kobayashi & Shapiro state their grey levels encoded with this
DEFAULT_WIDTH_DEG = 16.0  # what they assume for their online observers


def require_size(rows: int, columns: int, advice: str = "Draw it smaller.") -> None:
    if rows * columns > limits.IMAGE_PIXELS:
        side = math.isqrt(limits.IMAGE_PIXELS)
        raise limits.OverLimit(
            f"a picture of {columns:,} x {rows:,} pixels is over the limit of {side:,} x {side:,}. "
            + advice
        )


class Drawing(NamedTuple):
    """A picture and its labelled regions. Which should look lighter is for a study to say."""

    luminance: Array
    labels: Array
    width_deg: float = DEFAULT_WIDTH_DEG
    citation: str = ""
    origin: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Stimulus:
    """``luminance`` is linear, from 0 to 1 of the display's white.

    ``lighter`` and ``darker`` are the masks of the targets that are expected to look so.
    ``origin`` says how the picture was made or read.
    """

    name: str
    luminance: Array
    lighter: Mask
    darker: Mask
    width_deg: float
    role: Role = "illusion"
    citation: str = ""
    origin: str = ""

    def __post_init__(self) -> None:
        for array in (self.luminance, self.lighter, self.darker):
            array.flags.writeable = False

    @property
    def pixels_per_degree(self) -> float:
        return self.luminance.shape[1] / self.width_deg

    @property
    def aspect(self) -> float:
        """Width over height."""
        return self.luminance.shape[1] / self.luminance.shape[0]

    @cached_property
    def markers(self) -> dict[Target, "Marker"]:
        return {"lighter": _marker(self.lighter), "darker": _marker(self.darker)}

    @property
    def labels(self) -> Array:
        """1 on the target that should look lighter, 2 on the other, and 0 elsewhere."""
        return self.lighter.astype(np.uint8) + 2 * self.darker.astype(np.uint8)

    def __repr__(self) -> str:
        rows, columns = self.luminance.shape
        return (
            f"<Stimulus {self.name!r}: {self.role}, {columns} x {rows} pixels, "
            f"{self.width_deg:g} degrees wide>"
        )

    def _repr_html_(self) -> str:
        from lightness.stimuli import showing

        return showing.html(self)

    def plot(self) -> "Figure":
        """The picture, with a dot on each target."""
        from lightness.stimuli import showing

        return showing.figure(self)

    def save(self, folder: str | Path) -> list[Path]:
        """Write NAME.png and NAME_mask.png, and NAME.npz with the exact luminance and labels."""
        from lightness.stimuli import showing

        return showing.save(self, Path(folder))


class Marker(NamedTuple):
    """A place for the dot, as fractions of width and height, and the target's thickness there."""

    x: float
    y: float
    thickness: float  # as a fraction of the image's height


_MARKERS: dict[tuple[tuple[int, ...], bytes], Marker] = {}


def _marker(mask: Mask) -> Marker:
    """Remembered by the mask's content, as pictures are unpacked anew whenever they are used."""
    key = mask.shape, hashlib.sha256(np.packbits(mask).tobytes()).digest()
    if key not in _MARKERS:
        _MARKERS[key] = _deepest_point(mask)
    return _MARKERS[key]


def _deepest_point(mask: Mask) -> Marker:
    """A centroid would miss a ring, or a target in several pieces."""
    from scipy import ndimage

    rows, columns = np.nonzero(mask)
    box = mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    # Depth is taken at pixel corners too, so that a target two cells wide is marked between them.
    halves = np.ones((2 * box.shape[0] + 1, 2 * box.shape[1] + 1), dtype=bool)
    halves[1::2, 1::2] = box
    halves = ndimage.binary_erosion(halves, np.ones((3, 3)))
    depth = ndimage.distance_transform_edt(halves) / 2
    deepest = np.argwhere(depth == depth.max()) / 2
    y, x = deepest[np.square(deepest - deepest.mean(axis=0)).sum(axis=1).argmin()]
    height, width = mask.shape
    return Marker(
        float(columns.min() + x) / width,
        float(rows.min() + y) / height,
        2 * float(depth.max()) / height,
    )
