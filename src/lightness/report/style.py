"""The look that all plots share. Nothing here touches pyplot or the user's own settings."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lightness._util.arrays import Array

INK, GREY, BLUE, ORANGE = "#1f2933", "#9aa5b1", "#2166ac", "#d95f02"
COLOURS = (BLUE, ORANGE, "#1b9e77", "#7570b3", "#e7298a", "#a6761d", "#56b4e9", "#666666")

_STYLE: Any = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#616e7c",
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "legend.frameon": False,
    "text.color": INK,
    "text.parse_math": False,  # a stimulus's name stays text
    "image.interpolation": "nearest",
    "svg.fonttype": "none",  # text can be edited
    "svg.hashsalt": "lightness",  # the same plot gives the same file
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
_FORMATS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
}


class StyledFigure(Figure):
    """A figure that keeps its look wherever it is saved, and shows itself in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(_STYLE):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def drawn(draw: Callable[[], Figure], stamp: str = "") -> Figure:
    with matplotlib.rc_context(_STYLE):
        figure = draw()
        figure.text(0.004, 0.004, stamp, va="bottom", color=ORANGE, weight="bold", size=8)
    return figure


def rendered(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        figure.savefig(content, format=kind, dpi=140, **_FORMATS[kind])
    return content.getvalue()


def png(draw: Callable[[], Figure], stamp: str = "") -> bytes:
    return rendered(drawn(draw, stamp), "png")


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


def room_for(labels: Sequence[str]) -> float:
    return 0.3 + 0.068 * max(map(len, labels))


def name_rows(axes: Sequence[Axes], labels: Sequence[str]) -> None:
    """Rows from the top down, named at the left of the first axes."""
    for ax in axes:
        ax.set(yticks=[], ylim=(len(labels) - 0.4, -0.6))
    axes[0].set_yticks(range(len(labels)), labels)
    axes[0].tick_params(axis="y", length=0)


def picture(ax: Axes, image: Array, title: str = "", **limits: Any) -> None:
    ax.imshow(image, cmap="gray", **limits)
    ax.set_title(title, size=7.5, pad=3)
    ax.set_axis_off()
