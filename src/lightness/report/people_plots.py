"""Plots of people's data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lightness._util.arrays import Array
from lightness.analysis.retention import Parallel
from lightness.report.style import BLUE, COLOURS, GREY, INK, ORANGE, canvas, name_rows, room_for


def exclusion_flow(steps: dict[str, int]) -> Figure:
    """The first step is all sessions, the last those kept, and the others are losses."""
    labels, counts = list(steps), np.array(list(steps.values()))
    figure, (ax,) = canvas(7, 0.45 + 0.3 * len(steps), margins=(room_for(labels), 0.25, 0.5, 0.1))
    starts = np.r_[0, counts[0] - np.cumsum(counts[1:-1]), 0]
    bars = ax.barh(
        range(len(steps)), counts, 0.65, starts, color=[GREY, *[ORANGE] * (len(steps) - 2), BLUE]
    )
    ax.bar_label(bars, [str(count) for count in counts], padding=3)
    name_rows([ax], labels)
    ax.set_xticks([])
    ax.spines[:].set_visible(False)
    return figure


def magnitudes(
    table: pd.DataFrame, summary: pd.DataFrame, paper: pd.Series | None, labels: Sequence[str]
) -> Figure:
    figure, (ax,) = canvas(8, 1 + 0.24 * len(labels), margins=(room_for(labels), 0.55, 0.15, 0.35))
    rows, shown = np.arange(len(labels)), table.iloc[:: -(-len(table) // 1000)]
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, shown.shape)
    ax.axvline(0, color=INK, linewidth=0.6)
    ax.plot(
        shown.to_numpy().ravel(),
        (rows + jitter).ravel(),
        ".",
        color=GREY,
        ms=3.2,
        alpha=0.65,
        mew=0,
        label="People",
    )
    ax.hlines(rows, summary["low"], summary["high"], color=BLUE, linewidth=2, zorder=3)
    ax.plot(summary["mean"], rows, "o", color=BLUE, ms=3.5, label="Mean, 95% interval")
    if paper is not None:
        ax.plot(
            paper.reindex(summary.index),
            rows,
            "|",
            color=ORANGE,
            ms=11,
            mew=1.5,
            label="Published mean",
            zorder=4,
        )
    name_rows([ax], labels)
    ax.set_xlabel("Magnitude")
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 0.995))
    return figure


def correlation_matrix(matrix: Array, labels: Sequence[str]) -> Figure:
    room, side = room_for(labels), max(3.0, min(0.21 * len(labels), 14))
    figure, (ax,) = canvas(side + room + 1.1, side + room, margins=(room, room - 0.1, 0.55, 0.1))
    off_diagonal = np.where(np.eye(len(matrix)), np.nan, matrix)
    reach = np.nanmax(abs(off_diagonal))
    image = ax.imshow(off_diagonal, cmap="RdBu", vmin=-reach, vmax=reach)
    ax.set_xticks(range(len(labels)), labels, rotation=90)
    ax.set_yticks(range(len(labels)), labels)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    figure.colorbar(image, fraction=0.04, shrink=0.5, label="r")
    return figure


def scree(parallel: Parallel) -> Figure:
    figure, (ax,) = canvas(6, 2.9, margins=(0.7, 0.55, 0.15, 0.1))
    ranks = np.arange(1, len(parallel.observed) + 1)
    ax.plot(ranks, parallel.observed, "o-", color=BLUE, ms=4, label="Observed")
    ax.plot(ranks, parallel.thresholds, "--", color=ORANGE, label="95th percentile of noise")
    ax.set(xlabel="Factor", ylabel="Factor eigenvalue")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend()
    return figure


def loadings(
    values: Array, limits: Array | None, labels: Sequence[str], factors: Sequence[str]
) -> Figure:
    """A heat map, with each factor's intervals beside it."""
    panels = 1 + (len(factors) if limits is not None and len(factors) <= 6 else 0)
    room = room_for(labels)
    width = room + max(0.45 * len(factors), 1.9) * panels
    figure, axes = canvas(
        width, 1 + 0.2 * len(labels), panels, margins=(room, 0.62, 0.15, 0.45), gaps=(0.15, 0)
    )
    axes[0].imshow(values, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if abs(value) >= 0.3:
            axes[0].text(
                column,
                row,
                f"{value:.2f}",
                ha="center",
                va="center",
                size=7,
                color="w" if abs(value) > 0.6 else INK,
            )
    axes[0].set(xticks=range(len(factors)), xticklabels=range(1, len(factors) + 1), xlabel="Factor")
    rows = np.arange(len(labels))
    for k, ax in enumerate(axes[1:]):
        assert limits is not None
        ax.axvline(0, color=GREY, linewidth=0.7)
        ax.hlines(rows, *limits[:, :, k], color=COLOURS[k], linewidth=1.2)
        ax.plot(values[:, k], rows, "o", color=COLOURS[k], ms=3.5)
        ax.set(
            xlim=(min(limits.min(), 0) - 0.05, limits.max() + 0.05),
            title=factors[k].replace(" (", "\n("),
            xlabel="Loading",
        )
        ax.spines["left"].set_visible(False)
    name_rows(axes, labels)
    return figure


def factor_map(
    values: Array, limits: Array | None, labels: Sequence[str], factors: Sequence[str]
) -> Figure:
    """Factor 1 against factors 2 and 3. Numbers stand for names, which would collide."""
    panels, lines = min(len(factors) - 1, 2), -(-len(labels) // 4)
    key = 0.16 * lines + 0.75
    figure, axes = canvas(8.6, 3.9 + key, panels, margins=(0.7, key, 0.15, 0.1), gaps=(0.22, 0))
    colours = [COLOURS[k % len(COLOURS)] for k in abs(values).argmax(axis=1)]
    for k, ax in enumerate(axes, 1):
        x, y = values[:, 0], values[:, k]
        ax.axhline(0, color=GREY, linewidth=0.7)
        ax.axvline(0, color=GREY, linewidth=0.7)
        if limits is not None:
            low, high = limits
            ax.hlines(y, low[:, 0], high[:, 0], colors=colours, linewidth=0.6, alpha=0.3)
            ax.vlines(x, low[:, k], high[:, k], colors=colours, linewidth=0.6, alpha=0.3)
        ax.scatter(x, y, 95, colours, edgecolors="w", linewidths=0.5, zorder=3)
        for i in range(len(labels)):
            ax.text(
                x[i],
                y[i],
                str(i + 1),
                ha="center",
                va="center_baseline",
                size=6,
                color="w",
                zorder=4,
            )
        ax.set(xlabel=factors[0], ylabel=factors[k], aspect="equal", adjustable="datalim")
    for i, label in enumerate(labels):
        place = 0.04 + 0.24 * (i // lines), (key - 0.65 - 0.16 * (i % lines)) / (3.9 + key)
        figure.text(*place, f"{i + 1:2} {label}", size=7.5, color=colours[i])
    return figure


def proportions(table: pd.DataFrame, paper: pd.Series | None, singles: int) -> Figure:
    """Murray's Figure 4."""
    labels = [name.replace(">", " > ") for name in table.index]
    figure, (ax,) = canvas(
        7.5, 1 + 0.25 * len(labels), margins=(room_for(labels), 0.55, 0.15, 0.35)
    )
    rows = np.arange(len(labels))
    ax.axvline(0.5, color=INK, linewidth=0.6)
    ax.axhline(singles - 0.5, color=GREY, linestyle="--", linewidth=0.8)
    ax.hlines(rows, table["low"], table["high"], color=BLUE)
    ax.plot(table["proportion"], rows, "o", color=BLUE, ms=5, label="This study, 95% interval")
    if paper is not None:
        ax.plot(
            paper.reindex(table.index),
            rows + 0.25,
            "D",
            color=ORANGE,
            ms=3.5,
            label="Murray (2020)",
        )
    name_rows([ax], labels)
    ax.set(xlim=(-0.02, 1.02), xlabel="Share of expected answers")
    ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 0.995))
    return figure


def viewing(conditions: pd.DataFrame, means: dict[str, pd.Series]) -> Figure:
    figure, axes = canvas(4.2 * conditions.shape[1] + 0.5, 3.3, conditions.shape[1], gaps=(0.22, 0))
    for ax, (name, values) in zip(axes, conditions.items(), strict=True):
        known = values.notna()
        for (group, mean), colour in zip(means.items(), COLOURS, strict=False):
            ax.plot(values[known], mean[known], ".", color=colour, alpha=0.5, mew=0, label=group)
            ends = np.array([values.min(), values.max()])
            ax.plot(ends, np.polyval(np.polyfit(values[known], mean[known], 1), ends), color=colour)
        ax.set(xlabel=name, ylabel="Mean magnitude")
    axes[0].legend(ncols=4, loc="lower left", bbox_to_anchor=(0, 0.98))
    return figure
