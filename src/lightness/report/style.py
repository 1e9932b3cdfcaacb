"""The look that all plots share. Nothing here touches pyplot or the user's own settings."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import ScaledTranslation
from PIL import Image

from lightness._util.arrays import Array
from lightness.report.fonts import OWN_FONT, families_for

INK, GREY, BLUE, ORANGE = "#1f2933", "#9aa5b1", "#2166ac", "#d95f02"
COLOURS = (BLUE, ORANGE, "#1b9e77", "#7570b3", "#e7298a", "#a6761d", "#56b4e9", "#666666")

FONT_SIZE = 8.5
_DOTS_PER_INCH = 140
_NAME_GAP_INCHES = 0.06
_LONGEST_NAME = 70  # characters
_STYLE: Any = {
    "figure.dpi": _DOTS_PER_INCH,
    "figure.facecolor": "white",
    "font.family": "sans-serif",
    "font.sans-serif": [OWN_FONT, "Arial"],  # the second is for whoever opens the SVG
    "font.size": FONT_SIZE,
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # or every drawing measures all labels, to keep the title clear of them
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#616e7c",
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "legend.frameon": False,
    "text.color": INK,
    "text.parse_math": False,  # a stimulus's name stays text
    "text.usetex": False,
    "text.hinting": "no_hinting",  # faster, and as wide as in the vector file
    "image.interpolation": "nearest",
    "svg.fonttype": "none",  # text can be edited
    "svg.hashsalt": "lightness",  # the same plot gives the same file
    "pdf.fonttype": 42,  # publishers refuse Type 3
}


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), _missing_glyphs_allowed():
        yield


@contextmanager
def _missing_glyphs_allowed() -> Iterator[None]:
    """The report names them once, in plain words."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


class StyledFigure(Figure):
    """A figure that keeps its look wherever it is saved, and shows itself in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _styled():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return encode_png(pixels(self))


def drawn(draw: Callable[[], Figure], stamp: str = "") -> Figure:
    """The figure in the shared look, with a font for each of its texts."""
    with _styled():
        figure = draw()
        figure.text(0.004, 0.004, stamp, va="bottom", color=ORANGE, weight="bold", size=8)
        for text in figure.findobj(Text):
            if len(families := families_for(text.get_text())) > 1:
                text.set_fontfamily([*families, "sans-serif"])
    return figure


def pixels(figure: Figure) -> Image.Image:
    before = figure.canvas
    with _styled():
        raster = FigureCanvasAgg(figure)
        raster.draw()
    image = Image.fromarray(np.asarray(raster.buffer_rgba())).convert("RGB")
    figure.set_canvas(before)  # or the pixels would stay in memory as long as the figure
    return image


def encode_png(image: Image.Image) -> bytes:
    content = io.BytesIO()
    image.save(content, "png", compress_level=3, dpi=(_DOTS_PER_INCH, _DOTS_PER_INCH))
    return content.getvalue()


def png(draw: Callable[[], Figure], stamp: str = "") -> bytes:
    return encode_png(pixels(drawn(draw, stamp)))


def svg(figure: Figure) -> bytes:
    content = io.BytesIO()
    with _styled():
        figure.savefig(content, format="svg", metadata={"Date": None})
    return content.getvalue()


def canvas(
    width: float,
    height: float,
    columns: int = 1,
    rows: int = 1,
    margins: tuple[float, float, float, float] = (0.7, 0.55, 0.15, 0.3),
    gaps: tuple[float, float] = (0.1, 0.3),
) -> tuple[Figure, list[Axes]]:
    """Sizes are in inches, with margins left, below, right and above. A layout engine would draw
    every plot twice to find them."""
    figure = StyledFigure(figsize=(width, height))
    left, bottom, right, top = np.divide(margins, (width, height) * 2)
    frame = {
        "left": left,
        "bottom": bottom,
        "right": 1 - right,
        "top": 1 - top,
        "wspace": gaps[0],
        "hspace": gaps[1],
    }
    return figure, list(figure.subplots(rows, columns, squeeze=False, gridspec_kw=frame).flat)


def shortened(name: str) -> str:
    """Names often differ at their ends, so it is the middle that goes."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


@lru_cache(maxsize=1024)
def text_width(text: str, size: float = FONT_SIZE) -> float:
    """In inches, of its longest line."""
    font = FontProperties(family=families_for(text), size=size)
    with _missing_glyphs_allowed():
        sizes = [
            text_to_path.get_text_width_height_descent(line, font, ismath=False)
            for line in text.splitlines()
        ]
    return max((width for width, _, _ in sizes), default=0) / 72


def room_for(labels: Sequence[str]) -> float:
    """The margin, in inches, that holds any of these names."""
    return 0.25 + 1.04 * max(text_width(shortened(str(label))) for label in labels)


def rows_height(count: int, roomy: float = 0.24) -> float:
    """In inches. Many rows move closer together, so as to fit on a page."""
    return count * float(np.clip(7.5 / count, 0.145, roomy))


def _shift(ax: Axes, right_inches: float, up_inches: float) -> ScaledTranslation:
    return ScaledTranslation(right_inches, up_inches, ax.figure.dpi_scale_trans)


def name_rows(axes: Sequence[Axes], labels: Sequence[str]) -> None:
    """Rows from the top down, named at the left of the first axes.

    The names are plain texts, since a tick for each takes several times as long to draw.
    """
    for ax in axes:
        ax.set(yticks=[], ylim=(len(labels) - 0.4, -0.6))
    first = axes[0]
    beside = first.get_yaxis_transform() + _shift(first, -_NAME_GAP_INCHES, 0)
    for row, label in enumerate(labels):
        first.text(0, row, shortened(str(label)), transform=beside, ha="right", va="center")


def name_columns(ax: Axes, labels: Sequence[str]) -> None:
    """Columns from the left, named below on their side."""
    ax.set_xticks([])
    below = ax.get_xaxis_transform() + _shift(ax, 0, -_NAME_GAP_INCHES)
    for column, label in enumerate(labels):
        ax.text(column, 0, shortened(label), transform=below, ha="center", va="top", rotation=90)


def picture(ax: Axes, image: Array, title: str = "", **limits: Any) -> None:
    ax.imshow(image, cmap="gray", **limits)
    ax.set_title(title, size=7.5, pad=3)
    ax.set_axis_off()
