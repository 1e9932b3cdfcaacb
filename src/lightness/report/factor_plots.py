"""Plots of correlations and factors."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from lightness._util.arrays import Array
from lightness.analysis.factors import SALIENT
from lightness.analysis.retention import Parallel
from lightness.report.document import number
from lightness.report.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    ORANGE,
    canvas,
    name_columns,
    name_rows,
    room_for,
    rows_height,
    shortened,
    text_width,
)

NO_FACTOR = -1
MOST_INTERVAL_PANELS = 5
_KEY_SIZE, _KEY_LINE_INCHES = 7.5, 0.16


def main_factors(values: Array) -> Array:
    """The column of each row's largest loading, or NO_FACTOR if that is not salient."""
    return np.where(abs(values).max(axis=1) >= SALIENT, abs(values).argmax(axis=1), NO_FACTOR)


def _colour(factor: int) -> str:
    return GREY if factor == NO_FACTOR else COLOURS[factor % len(COLOURS)]


def _heat_map(ax: Axes, values: Array, reach: float) -> None:
    """Cells centred on whole numbers. Unlike an image, they need no resampling."""
    rows, columns = (np.arange(size + 1) - 0.5 for size in values.shape)
    ax.pcolormesh(columns, rows, values, cmap="RdBu", vmin=-reach, vmax=reach)


def correlation_matrix(matrix: Array, labels: Sequence[str]) -> Figure:
    room, side = room_for(labels), max(2.5, rows_height(len(labels), 0.2))
    figure, (ax,) = canvas(room + side + 1, side + room + 0.2, margins=(room, room + 0.1, 1, 0.1))
    off_diagonal = np.where(np.eye(len(matrix)), np.nan, matrix)
    reach = np.nanmax(abs(off_diagonal))
    image = ax.imshow(off_diagonal, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
    name_rows([ax], labels)
    name_columns(ax, labels)
    ax.spines[:].set_visible(False)
    scale = ax.inset_axes((1 + 0.15 / side, 0.25, 0.14 / side, 0.5))
    figure.colorbar(image, scale, label="Correlation", ticks=MaxNLocator(4, symmetric=True))
    return figure


def scree(parallel: Parallel) -> Figure:
    figure, (ax,) = canvas(6, 2.9, margins=(0.7, 0.55, 0.15, 0.1))
    ranks = np.arange(1, len(parallel.observed) + 1)
    ax.plot(ranks, parallel.observed, "o-", color=BLUE, ms=4, label="Observed")
    ax.plot(ranks, parallel.thresholds, "--", color=ORANGE, label="95th percentile of noise")
    ax.set(xlabel="Factor", ylabel="Factor eigenvalue")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    ax.legend(loc="upper right")
    return figure


def loadings(
    values: Array, limits: Array | None, labels: Sequence[str], factors: Sequence[str]
) -> Figure:
    """A heat map, with each factor's intervals beside it."""
    count, room = len(factors), room_for(labels)
    panels = 1 + count if limits is not None and count <= MOST_INTERVAL_PANELS else 1
    titles = [textwrap.fill(shortened(factor).replace(" (", "\n("), 19) for factor in factors]
    top = 0.15 + 0.16 * max(title.count("\n") + 1 for title in titles)
    figure, axes = canvas(
        room + max(0.48 * count, 1.5) * panels,
        0.62 + top + max(1, rows_height(len(labels), 0.2)),
        panels,
        margins=(room, 0.62, 0.15, top),
        gaps=(0.15, 0),
    )
    _heat_map(axes[0], values, 1)
    for row, column in np.argwhere(abs(values) >= SALIENT):
        value = values[row, column]
        ink = "w" if abs(value) > 0.6 else INK
        axes[0].text(column, row, number(value), ha="center", va="center", size=7, color=ink)
    axes[0].set(xticks=range(count), xticklabels=range(1, count + 1), xlabel="Factor")
    rows = np.arange(len(labels))
    for k, ax in enumerate(axes[1:]):
        assert limits is not None
        ax.axvline(0, color=GREY, linewidth=0.7)
        ax.hlines(rows, *limits[:, :, k], color=_colour(k), linewidth=1.2)
        ax.plot(values[:, k], rows, "o", color=_colour(k), ms=3.5)
        ax.set(
            xlim=(min(limits.min(), 0) - 0.05, limits.max() + 0.05),
            title=titles[k],
            xlabel="Loading",
        )
        ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5]))
        ax.spines["left"].set_visible(False)
    name_rows(axes, labels)
    return figure


def factor_map(
    values: Array, limits: Array | None, labels: Sequence[str], factors: Sequence[str]
) -> Figure:
    """Factor 1 against factors 2 and 3. Numbers stand for names, which would collide."""
    entries = [f"{place} {shortened(label)}" for place, label in enumerate(labels, 1)]
    column_width = 0.2 + 1.04 * max(text_width(entry, _KEY_SIZE) for entry in entries)
    width = max(8.0, 0.4 + column_width)
    lines = math.ceil(len(entries) / int((width - 0.3) / column_width))
    main = main_factors(values)
    names = {k: shortened(factors[k]) if k != NO_FACTOR else "No factor" for k in np.unique(main)}
    legend_columns = max(1, int(width / (0.6 + max(map(text_width, names.values())))))
    top = 0.15 + 0.19 * math.ceil(len(names) / legend_columns)
    bottom = _KEY_LINE_INCHES * lines + 0.8
    height = top + 3.5 + bottom
    figure, axes = canvas(
        width, height, min(len(factors) - 1, 2), margins=(0.7, bottom, 0.15, top), gaps=(0.22, 0)
    )
    colours = [_colour(k) for k in main]
    for k, ax in enumerate(axes, 1):
        _map_panel(ax, values[:, [0, k]], None if limits is None else limits[..., [0, k]], colours)
        ax.set(xlabel="Loading on factor 1", ylabel=f"Loading on factor {k + 1}")
    dots = [Line2D([], [], marker="o", linestyle="", color=_colour(k)) for k in names]
    figure.legend(dots, names.values(), loc="upper center", ncols=legend_columns, handletextpad=0)
    for place, entry in enumerate(entries):
        column, line = divmod(place, lines)
        x, y = 0.3 + column_width * column, bottom - 0.7 - _KEY_LINE_INCHES * line
        ink = INK if main[place] == NO_FACTOR else colours[place]
        figure.text(x / width, y / height, entry, size=_KEY_SIZE, color=ink)
    return figure


def _map_panel(ax: Axes, points: Array, limits: Array | None, colours: list[str]) -> None:
    x, y = points.T
    ax.axhline(0, color=GREY, linewidth=0.7)
    ax.axvline(0, color=GREY, linewidth=0.7)
    if limits is not None:
        low, high = limits
        ax.hlines(y, low[:, 0], high[:, 0], colors=colours, linewidth=0.6, alpha=0.3)
        ax.vlines(x, low[:, 1], high[:, 1], colors=colours, linewidth=0.6, alpha=0.3)
    ax.scatter(x, y, 95, colours, edgecolors="w", linewidths=0.5, zorder=3)
    for row in range(len(points)):
        ax.text(
            x[row],
            y[row],
            str(row + 1),
            ha="center",
            va="center_baseline",
            size=6,
            color="w",
            zorder=4,
        )
    ends = points if limits is None else limits
    reach = min(ends.min(), 0) - 0.08, max(ends.max(), 0) + 0.08
    ax.set(xlim=reach, ylim=reach, aspect="equal")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
