"""Plots of people's data."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lightness._util.arrays import Array
from lightness.report.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    ORANGE,
    canvas,
    name_rows,
    room_for,
    rows_height,
    shortened,
)

MOST_DOTS = 500  # people in a row of dots; more would only hide each other
_FEW_PEOPLE = 30


def shown_people(count: int) -> Array:
    """The places of the people who get a dot: all, or an even spread of them."""
    return np.linspace(0, count - 1, min(count, MOST_DOTS)).round().astype(int)


def exclusion_flow(steps: dict[str, int]) -> Figure:
    """The first step is all sessions, the last those kept, and the others are losses."""
    labels, counts = list(steps), np.array(list(steps.values()))
    figure, (ax,) = canvas(7, 0.45 + 0.3 * len(steps), margins=(room_for(labels), 0.25, 0.5, 0.1))
    starts = np.r_[0, counts[0] - np.cumsum(counts[1:-1]), 0]
    colours = [GREY, *[ORANGE] * (len(steps) - 2), BLUE]
    bars = ax.barh(range(len(steps)), counts, 0.65, starts, color=colours)
    ax.bar_label(bars, [str(count) for count in counts], padding=3)
    name_rows([ax], labels)
    ax.set_axis_off()
    return figure


def _one_row_each(labels: Sequence[str]) -> tuple[Figure, Axes]:
    room = room_for(labels)
    figure, (ax,) = canvas(
        max(7.5, room + 5),
        0.95 + max(0.6, rows_height(len(labels))),
        margins=(room, 0.6, 0.2, 0.35),
    )
    name_rows([ax], labels)
    return figure, ax


def _people_dots(ax: Axes, table: pd.DataFrame) -> None:
    shown = table.iloc[shown_people(len(table))].to_numpy(float)
    rows = np.arange(shown.shape[1]) + np.random.default_rng(0).uniform(-0.3, 0.3, shown.shape)
    # Each dot is a very short stroke with round ends. Together they are one path, which is written
    # to a vector file many times faster than as many markers.
    x = shown.reshape(-1, 1) + np.array([0, 0, np.nan])
    y = rows.reshape(-1, 1) + np.array([0, 0.002, np.nan])
    size = 3.2 if len(table) <= _FEW_PEOPLE else 1.6
    ax.plot(x.ravel(), y.ravel(), color=GREY, linewidth=size, solid_capstyle="round", snap=False)
    ax.plot([], [], ".", color=GREY, label="People")


def _means(ax: Axes, means: pd.Series, table: pd.DataFrame, paper: pd.Series | None) -> None:
    rows = np.arange(len(means))
    ax.hlines(rows, table["low"], table["high"], color=BLUE, linewidth=1.8, zorder=3)
    ax.plot(means, rows, "o", color=BLUE, ms=4, label="Mean, 95% interval", zorder=3)
    if paper is not None:
        published = paper.reindex(means.index)
        ax.plot(published, rows, "|", c=ORANGE, ms=11, mew=1.5, label="Published", zorder=4)
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 0.995))


def magnitudes(
    table: pd.DataFrame,
    summary: pd.DataFrame,
    paper: pd.Series | None,
    labels: Sequence[str],
) -> Figure:
    figure, ax = _one_row_each(labels)
    ax.axvline(0, color=INK, linewidth=0.6)
    _people_dots(ax, table)
    _means(ax, summary["mean"], summary, paper)
    ax.set_xlabel("Magnitude")
    return figure


def proportions(
    table: pd.DataFrame, paper: pd.Series | None, labels: Sequence[str], singles: int
) -> Figure:
    """Murray's Figure 4: ``singles`` figures, then any pairs."""
    figure, ax = _one_row_each(labels)
    ax.axvline(0.5, color=INK, linewidth=0.6)
    if singles < len(table):
        ax.axhline(singles - 0.5, color=GREY, linestyle="--", linewidth=0.8)
    _means(ax, table["proportion"], table, paper)
    ax.set(xlim=(-0.02, 1.02), xlabel="Share of expected answers")
    return figure


def viewing(conditions: pd.DataFrame, means: Mapping[str, pd.Series]) -> Figure:
    legend_rows = math.ceil(len(means) / 2)
    figure, axes = canvas(
        max(6, 4 * conditions.shape[1]),
        3 + 0.19 * legend_rows,
        conditions.shape[1],
        margins=(0.7, 0.6, 0.15, 0.15 + 0.19 * legend_rows),
        gaps=(0.22, 0),
    )
    for ax, (name, values) in zip(axes, conditions.items(), strict=True):
        for place, (group, mean) in enumerate(means.items()):
            colour = COLOURS[place % len(COLOURS)]
            x, y = pd.concat([values, mean], axis=1).dropna().to_numpy(float).T
            dots = shown_people(len(x))
            ax.plot(x[dots], y[dots], ".", color=colour, alpha=0.5, mew=0)
            ends = np.array([values.min(), values.max()])
            line = np.polyval(np.polyfit(x, y, 1), ends) if len(set(x)) > 1 else ends * np.nan
            ax.plot(ends, line, color=colour, label=shortened(group))
        ax.set(xlabel=name, ylabel="Mean magnitude")
    figure.legend(*axes[0].get_legend_handles_labels(), ncols=2, loc="upper center")
    return figure
