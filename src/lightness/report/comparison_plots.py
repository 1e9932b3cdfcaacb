"""Two sets of loadings against each other."""

import math

from matplotlib.figure import Figure

from lightness.analysis.comparison import ComparedLoadings
from lightness.report.document import heading
from lightness.report.style import GREY, canvas

_PANELS_IN_A_ROW = 3


def compared_loadings(compared: ComparedLoadings) -> Figure:
    pairs = compared.pairs
    columns, rows = min(len(pairs), _PANELS_IN_A_ROW), math.ceil(len(pairs) / _PANELS_IN_A_ROW)
    figure, axes = canvas(
        0.6 + 2.7 * columns, 3.1 * rows, columns, rows, (0.75, 0.6, 0.15, 0.3), (0.4, 0.4)
    )
    for ax, pair in zip(axes, pairs.itertuples(), strict=False):
        sign, note = (-1, ", reflected") if pair.reflected else (1, "")
        ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
        ax.plot(compared.first[pair.Index], sign * compared.second[pair.second], "o", ms=4)
        ax.set(
            xlabel=f"First: {heading(pair.Index)}",
            ylabel=f"Second: {heading(pair.second)}{note}",
            title=f"Congruence {pair.congruence:.3f}",
        )
    for ax in axes[len(pairs) :]:
        ax.set_axis_off()
    return figure
