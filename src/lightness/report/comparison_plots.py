"""Two sets of loadings against each other."""

import pandas as pd
from matplotlib.figure import Figure

from lightness.report.style import GREY, canvas


def compared_loadings(first: pd.DataFrame, second: pd.DataFrame, matches: pd.DataFrame) -> Figure:
    figure, axes = canvas(0.6 + 2.8 * len(matches), 3.2, len(matches), gaps=(0.35, 0))
    for ax, (ours, match) in zip(axes, matches.iterrows(), strict=True):
        ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
        ax.plot(first[ours], second[match["second"]] * (-1 if match["reflected"] else 1), "o", ms=4)
        ax.set(
            xlabel=f"First: {ours}",
            ylabel=f"Second: {match['second']}",
            title=f"Congruence {match['congruence']:.2f}",
        )
    return figure
