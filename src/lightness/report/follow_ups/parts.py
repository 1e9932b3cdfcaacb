"""What the follow-up analyses add to a report, and the grid of panels that their plots share."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lightness.report.document import Section, with_interval
from lightness.report.style import FONT_SIZE, canvas, shortened

MOST_PANELS = 30  # in one figure

HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics, 6, 65–70."
)
PINGOUIN = (
    "Vallat, R. (2018). Pingouin: statistics in Python. Journal of Open Source Software, 3(31), "
    "1026."
)


@dataclass
class Parts:
    """Pieces of a ``Document``. ``methods`` are sentences, and ``private`` tables name people."""

    sections: list[Section] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    private: dict[str, pd.DataFrame] = field(default_factory=dict)

    def cite(self, *references: str) -> None:
        self.references += [text for text in references if text not in self.references]


def intervals(table: pd.DataFrame, value: str, low: str = "low", high: str = "high") -> list[str]:
    """Three columns as one, each cell like "0.50 [0.25, 0.75]"."""
    return [with_interval(*row) for row in table[[value, low, high]].to_numpy(float)]


def pages(name: str, items: Sequence[str], size: int = MOST_PANELS) -> dict[str, Sequence[str]]:
    """The items of each figure, by its name: NAME, NAME_2 and so on."""
    return {
        name if page == 1 else f"{name}_{page}": items[first : first + size]
        for page, first in enumerate(range(0, len(items), size), 1)
    }


def panels(
    titles: Sequence[str], x_label: str, y_label: str, legend_rows: int = 0, x_ticks: float = 0.2
) -> tuple[Figure, list[Axes]]:
    """A grid for panels that have the same axes, with numbers on its outer edges only.

    Room is left above for a legend's rows, and ``x_ticks`` inches below for the ticks' labels.
    """
    count = len(titles)
    columns = _columns_for(count)
    rows = math.ceil(count / columns)
    width = min(8.6, 3.4 + 1.9 * columns)
    panel_height = min(2.8, 0.85 * (width - 0.9) / columns)
    wrapped = [
        textwrap.fill(shortened(title), int(15 * (width - 0.9) / columns)) for title in titles
    ]
    title_height = 0.14 + 0.125 * max(title.count("\n") + 1 for title in wrapped)
    below, above = 0.42 + x_ticks, title_height + 0.2 * legend_rows
    gap = title_height + (x_ticks if count % columns else 0) / 4
    height = below + above + rows * panel_height + (rows - 1) * gap
    figure, axes = canvas(
        width, height, columns, rows, (0.75, below, 0.15, above), (0.1, gap / panel_height)
    )
    for unused in axes[count:]:
        unused.remove()
    for place, (ax, title) in enumerate(zip(axes, wrapped, strict=False)):
        ax.set_title(title, size=7.5 if columns > 3 else FONT_SIZE, pad=3)
        ax.tick_params(labelleft=place % columns == 0, labelbottom=place + columns >= count)
        ax.locator_params(nbins=4)
    figure.supxlabel(x_label, size=FONT_SIZE, x=0.5 + 0.3 / width, y=0.18 / height)
    figure.supylabel(y_label, size=FONT_SIZE, x=0.08 / width, y=0.5 + (below - above) / 2 / height)
    return figure, axes[:count]


def _columns_for(panels: int) -> int:
    if panels <= 3:
        return panels
    if panels > 12:
        return 5
    return 3 if panels % 3 == 0 else 4
