"""A study's pictures, with a dot on each target."""

import math
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from lightness._util.arrays import Array
from lightness.report.style import BLUE, ORANGE, canvas, shortened
from lightness.stimuli.stimulus import Marker, Stimulus

_SIDE_PX = 280
_GAP_IN, _LINE_IN = 0.1, 0.13
_LETTERS_AN_INCH = 17


class Thumbnail(NamedTuple):
    title: str
    codes: Array
    markers: tuple[Marker, ...]


def thumbnail(stimulus: Stimulus, codes: Array, label: str) -> Thumbnail:
    """All that the sheet needs of a picture, which is small whatever the picture's size."""
    image = Image.fromarray(codes)
    scale = _SIDE_PX / max(image.size)
    width, height = (max(round(side * scale), 1) for side in image.size)
    resampling = Image.Resampling.NEAREST if scale > 1 else Image.Resampling.BOX
    title = label if stimulus.role == "illusion" else f"{label}, {stimulus.role}"
    return Thumbnail(
        shortened(title),
        np.asarray(image.resize((width, height), resampling)),
        tuple(stimulus.markers.values()),
    )


def contact_sheet(thumbnails: Sequence[Thumbnail]) -> Figure:
    """One set of axes, in inches, holds them all: axes for each would take far longer."""
    count = len(thumbnails)
    columns = min(count, 4 if count <= 16 else max(6, math.isqrt(count)))
    side_in = 2.0 if count <= 40 else 1.1  # a sheet of many stays small in memory too
    titles = [textwrap.wrap(each.title, int(side_in * _LETTERS_AN_INCH)) for each in thumbnails]
    title_in = _LINE_IN * (0.6 + max(map(len, titles)))
    rows = [thumbnails[start : start + columns] for start in range(0, count, columns)]
    tallest_in = [max(len(each.codes) for each in row) * side_in / _SIDE_PX for row in rows]
    tops = np.cumsum([0, *(title_in + tallest + _GAP_IN for tallest in tallest_in)])
    width = max(columns * (side_in + _GAP_IN) + _GAP_IN, 3.4)
    height = tops[-1] + 0.25
    figure, (ax,) = canvas(width, height, margins=(0, 0, 0, 0))
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()

    dots = []
    for place, (_, codes, markers) in enumerate(thumbnails):
        row, column = divmod(place, columns)
        high, wide = (side * side_in / _SIDE_PX for side in codes.shape)
        middle = _GAP_IN + column * (side_in + _GAP_IN) + side_in / 2
        top = tops[row] + title_in
        left = middle - wide / 2
        extent = (left, left + wide, top + high, top)
        ax.imshow(np.dstack([codes] * 3), extent=extent, aspect="auto")
        ax.text(middle, top - 0.04, "\n".join(titles[place]), size=7.5, ha="center", va="bottom")
        dots.append([(left + marker.x * wide, top + marker.y * high) for marker in markers])
    for target, (colour, word) in enumerate(((ORANGE, "lighter"), (BLUE, "darker"))):
        ax.plot(*np.array(dots)[:, target].T, "o", color=colour, ms=3.5, mew=0)
        ax.text(_GAP_IN + 1.6 * target, height - 0.08, f"● should look {word}", color=colour)
    return figure
