"""Magnitude against a variable of the stimulus: for the group, and for each observer."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lightness._util.arrays import Array
from lightness.analysis.repeated_measures import ordered_levels
from lightness.analysis.sweeps import Sweep
from lightness.report.follow_ups.parts import panels
from lightness.report.style import COLOURS, GREY, INK, shortened, text_width

MOST_THIN_LINES = 40
MOST_CURVES_TOGETHER = 16
_LEGEND_WIDTH = 5.3  # inches
_Style = dict[str, Any]


def level_text(level: float | str) -> str:
    return level if isinstance(level, str) else f"{level:g}"


def _across(sweep: Sweep) -> str:
    """The variable on the x axis: the one with most levels, and a number if there is one."""
    numeric = sweep.design.select_dtypes("number")
    return (sweep.design if numeric.empty else numeric).nunique().idxmax()


def curves_of(sweep: Sweep) -> dict[str, pd.Index]:
    """One curve for each combination of the other variables: its title, and its conditions."""
    ranks = sweep.design.apply(lambda levels: levels.map(ordered_levels(levels).index))
    across = _across(sweep)
    others = [variable for variable in ranks if variable != across]
    curves: dict[str, list[str]] = {}
    for name in ranks.sort_values([*others, across]).index:
        title = ", ".join(f"{v} = {level_text(sweep.design.at[name, v])}" for v in others)
        curves.setdefault(title, []).append(name)
    return {title: pd.Index(names) for title, names in curves.items()}


@dataclass(frozen=True)
class _Axis:
    """``places`` has each condition's x. A level of 0 stands ``apart`` from a logarithmic axis."""

    label: str
    places: pd.Series
    ticks: dict[float, str]
    apart: pd.Index

    @property
    def span(self) -> float:
        return max(self.ticks) - min(self.ticks)

    @property
    def slanted(self) -> bool:
        return max(map(len, self.ticks.values())) > 6

    @property
    def tick_height(self) -> float:
        return 0.2 + 0.6 * max(map(text_width, self.ticks.values())) if self.slanted else 0.2

    def line(self, ax: Axes, values: pd.Series, shift: float = 0, **style: Any) -> None:
        x, y = self.places[values.index].to_numpy() + shift, values.to_numpy(float)
        gaps = np.flatnonzero(values.index.isin(self.apart)) + 1
        ax.plot(np.insert(x, gaps, np.nan), np.insert(y, gaps, np.nan), **style)

    def bars(
        self, ax: Axes, low: pd.Series, high: pd.Series, colour: Any, shift: float = 0
    ) -> None:
        ax.vlines(self.places[low.index] + shift, low, high, color=colour, lw=1, zorder=3)

    def finish(self, axes: list[Axes], y_limits: tuple[float, float]) -> None:
        """Labels that would overprint their neighbours are left out."""
        left, right = min(self.ticks) - 0.08 * self.span, max(self.ticks) + 0.08 * self.span
        inches = axes[0].bbox.width / axes[0].figure.dpi / (right - left)
        labels, free_from = [], -np.inf
        for place, text in self.ticks.items():
            half = (0.09 if self.slanted else 0.02 + text_width(text) / 2) / inches
            labels.append(text if place - half >= free_from else "")
            free_from = place + half if labels[-1] else free_from
        slant: _Style = {"rotation": 35, "ha": "right"} if self.slanted else {}
        for ax in axes:
            ax.axhline(0, color=GREY, lw=0.6, zorder=0)
            ax.set_xticks(list(self.ticks), labels, **slant)
            ax.set(xlim=(left, right), ylim=y_limits)


def _axis(sweep: Sweep) -> _Axis:
    variable = _across(sweep)
    column = sweep.design[variable]
    levels, label, apart = ordered_levels(column), variable, column.index[:0]
    places: Array = np.arange(len(levels), dtype=float)
    if not isinstance(levels[0], str):
        places = np.array(levels, float)
        if _is_log_spaced(places):
            logs = np.log(places[places > 0])
            label = f"{variable} (logarithmic axis)"
            if levels[0] == 0:
                logs = np.insert(logs, 0, logs[0] - 1.5 * np.diff(logs).mean())
                label, apart = f"{variable} (logarithmic axis, 0 apart)", column.index[column == 0]
            places = logs
    ticks = {x: shortened(level_text(level)) for x, level in zip(places, levels, strict=True)}
    return _Axis(label, column.map(dict(zip(levels, places, strict=True))), ticks, apart)


def _is_log_spaced(levels: Array) -> bool:
    """Whether the levels above 0 are clearly more even as logarithms."""

    def unevenness(values: Array) -> float:
        return np.diff(values).std() / np.diff(values).mean()

    positive = levels[levels > 0]
    if levels[0] < 0 or len(positive) < 3:
        return False
    return unevenness(np.log(positive)) < 0.6 * unevenness(levels)


def _y_limits(*tables: pd.DataFrame) -> tuple[float, float]:
    values = np.concatenate([table.to_numpy(float).ravel() for table in tables] + [np.zeros(1)])
    low, high = np.nanmin(values), np.nanmax(values)
    pad = 0.06 * (high - low) or 1
    return low - pad, high + pad


def _with_legend(
    titles: list[str], axis: _Axis, quantity: str, keys: list[Line2D]
) -> tuple[Figure, list[Axes]]:
    widest = 0.55 + max((text_width(str(key.get_label())) for key in keys), default=0)
    columns = max(1, int(_LEGEND_WIDTH // widest))
    figure, axes = panels(
        titles, axis.label, quantity, math.ceil(len(keys) / columns), axis.tick_height
    )
    if keys:
        figure.legend(handles=keys, loc="upper center", ncols=columns, borderaxespad=0)
    return figure, axes


def group(sweep: Sweep, curves: dict[str, pd.Index], quantity: str) -> Figure:
    """A panel for each curve: the observers, their mean and the models."""
    axis, means = _axis(sweep), sweep.curve
    people: _Style = {"color": INK, "marker": "o", "ms": 4, "lw": 1.6, "zorder": 4}
    models: dict[str, _Style] = {
        model: {"color": COLOURS[i % len(COLOURS)], "ls": "--", "lw": 1.1, "ms": 3}
        | {"marker": "s^"[i // len(COLOURS) % 2]}
        for i, model in enumerate(sweep.predictions)
    }
    keys = [Line2D([], [], label=shortened(name), **style) for name, style in models.items()]
    if keys:
        keys.insert(0, Line2D([], [], label="observers", **people))
    figure, axes = _with_legend(list(curves), axis, quantity, keys)
    thin = sweep.magnitudes if len(sweep.magnitudes) <= MOST_THIN_LINES else sweep.magnitudes[:0]
    for ax, names in zip(axes, curves.values(), strict=True):
        for _, observer in thin[names].iterrows():
            axis.line(ax, observer, color=GREY, lw=0.6, marker="o", ms=1.5, alpha=0.8)
        for model, style in models.items():
            axis.line(ax, sweep.predictions.loc[names, model], **style)
        axis.bars(ax, means.loc[names, "low"], means.loc[names, "high"], INK)
        axis.line(ax, means.loc[names, "mean"], **people)
    axis.finish(axes, _y_limits(thin, means[["mean", "low", "high"]], sweep.predictions))
    return figure


def observers(sweep: Sweep, curves: dict[str, pd.Index], quantity: str) -> Figure:
    """A panel for each observer, with all of their curves."""
    axis = _axis(sweep)
    few = len(curves) <= len(COLOURS)
    colours = COLOURS if few else colormaps["turbo"](np.linspace(0.05, 0.95, len(curves)))
    styles: list[_Style] = [
        {"color": colour, "marker": "o", "ms": 3, "lw": 1.1} for colour in colours
    ]
    keys = [
        Line2D([], [], label=shortened(title), **style)
        for title, style in zip(curves, styles, strict=False)
        if title
    ]
    ranked = sweep.magnitudes.mean(axis=1).sort_values(ascending=False).index
    titles = [f"Observer ranked {place}" for place in range(1, len(ranked) + 1)]
    figure, axes = _with_legend(titles, axis, quantity, keys)
    low, high = sweep.magnitudes - sweep.margins, sweep.magnitudes + sweep.margins
    shifts = (
        axis.span
        * min(0.015, 0.08 / len(curves))
        * (np.arange(len(curves)) - (len(curves) - 1) / 2)
    )
    for ax, person in zip(axes, ranked, strict=True):
        for names, style, shift in zip(curves.values(), styles, shifts, strict=False):
            axis.bars(ax, low.loc[person, names], high.loc[person, names], style["color"], shift)
            axis.line(ax, sweep.magnitudes.loc[person, names], shift, **style)
    axis.finish(axes, _y_limits(sweep.magnitudes, low, high))
    return figure
