"""Plots of models and their scores."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lightness._util.arrays import Array
from lightness.report.document import number
from lightness.report.style import BLUE, COLOURS, GREY, ORANGE, canvas, name_rows, room_for
from lightness.scoring.scores import Scores
from lightness.scoring.sizes import best_scale

_PHENOMENA_AXES = {
    "highest_luminance": "Highest reflectance in a region",
    "glow": "Width of the square (cells)",
    "codetermination": "Right surround (cd/m²)",
    "articulation": "Number of blocks",
}
_MOST_COLUMNS = 4
_MARKERS = "osD^vP<>"


def weighted_scores(
    table: pd.DataFrame,
    intervals: pd.DataFrame | None,
    chance: pd.DataFrame,
    titles: Mapping[str, str],
) -> Figure:
    models, factors = list(table.index), list(chance.index)
    room, columns = room_for(models), min(len(factors), 3)
    rows, height = -(-len(factors) // columns), 0.25 * len(models) + 0.2
    figure, axes = canvas(
        room + 2.3 * columns,
        0.3 + rows * (height + 0.7),
        columns,
        rows,
        (room, 0.6, 0.15, 0.3),
        (0.1, 0.75 / height),
    )
    for ax, factor in zip(axes, factors, strict=False):
        band = chance.loc[factor, ["chance_low", "chance_high"]]
        ax.axvspan(*band, color=GREY, alpha=0.2, linewidth=0)
        ax.axvline(0.5, color=GREY, linewidth=0.8)
        if intervals is not None and len(intervals):
            limits = intervals.xs(factor, level="factor").reindex(models)
            ax.hlines(range(len(models)), limits["low"], limits["high"], color=BLUE)
        ax.plot(table[factor], range(len(models)), "o", color=BLUE)
        ax.update_datalim([(0, 0), (1, 0)])
        ax.set(title=titles[factor], xlabel="Score")
    for first in range(0, len(axes), columns):
        name_rows(axes[first : first + columns], models)
    for ax in axes[len(factors) :]:
        ax.set_visible(False)
    return figure


def sizes(scores: Scores, effects: pd.DataFrame) -> Figure:
    """Each model's effects against people's magnitudes."""
    human = scores.human
    assert human.means is not None and scores.sizes is not None
    means, turned = human.means * human.orientation, human.oriented(effects)
    groups = pd.Series(scores.study.groups, dtype=object).reindex(means.index).fillna("no group")
    columns = min(effects.shape[1], _MOST_COLUMNS)
    rows = -(-effects.shape[1] // columns)
    figure, axes = canvas(
        max(4.2, 0.5 + 2.12 * columns),
        0.5 + 2.3 * rows,
        columns,
        rows,
        (0.7, 0.6, 0.15, 0.7),
        (0.36, 0.5),
    )
    for place, (ax, model) in enumerate(zip(axes, turned, strict=False)):
        ax.axhline(0, color=GREY, linewidth=0.6)
        ax.axvline(0, color=GREY, linewidth=0.6)
        for k, (group, names) in enumerate(groups.groupby(groups, sort=False).groups.items()):
            colour = GREY if group == "no group" else COLOURS[k % len(COLOURS)]
            x, y = means[names], turned.loc[names, model]
            if human.limits is not None:
                ends = human.limits.loc[names].mul(human.orientation[names], axis=0)
                ax.hlines(y, ends["low"], ends["high"], color=colour, linewidth=0.6, alpha=0.6)
            ax.plot(x, y, _MARKERS[k % len(_MARKERS)], color=colour, ms=3.2, label=group)
        if (scale := best_scale(turned[model], means)) > 0:
            ax.axline((0, 0), slope=1 / scale, color=GREY, linestyle="--", linewidth=0.9)
        ax.set_title(f"{model}\nr = {number(scores.sizes.at[model, 'r'])}", size=8.5)
        ax.set_xlabel(f"People ({human.unit})" if 0 < len(human.unit) < 20 else "People")
        ax.set_ylabel("" if place % columns else "Model's effect")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(4))
    for ax in axes[effects.shape[1] :]:
        ax.set_visible(False)
    if groups.nunique() > 1:
        handles, labels = axes[0].get_legend_handles_labels()
        figure.legend(
            handles, labels, loc="upper center", ncols=8, handletextpad=0, columnspacing=1
        )
    return figure


def phenomena(values: pd.DataFrame, published: Mapping[str, Mapping[str, list[float]]]) -> Figure:
    """One row a model, since their outputs share no scale."""
    models = list(values["model"].unique())
    height = 0.8 + min(1.3, 10 / len(models)) * len(models)
    figure, axes = canvas(9, height, 4, len(models), (0.8, 0.6, 0.15, 0.3), (0.35, 0.4))
    for row, model in enumerate(models):
        for ax, (name, label) in zip(axes[4 * row :], _PHENOMENA_AXES.items(), strict=False):
            curve = values[(values["model"] == model) & (values["phenomenon"] == name)]
            if curve.empty:
                ax.set(xticks=[], yticks=[])
                ax.text(0.5, 0.5, "not tested", transform=ax.transAxes, ha="center", color=GREY)
            elif name == "highest_luminance":
                ax.hist(curve["value"], 24, range=(0, max(1.2, curve["value"].max())), color=BLUE)
            else:
                _trend(ax, curve["x"].to_numpy(), curve["value"].to_numpy())
                if theirs := published.get(model, {}).get(name):
                    ax.plot(curve["x"], theirs, "D", color=ORANGE, ms=3)
            ax.set_title("" if row else name.replace("_", " ").capitalize())
            ax.set_xlabel(label if row == len(models) - 1 else "")
        axes[4 * row].set_ylabel(model, weight="bold")
    return figure


def _trend(ax: Axes, x: Array, values: Array) -> None:
    """The axis includes zero, so that a change too small to count does not look like a trend."""
    ax.plot(x, values, "o-", color=BLUE, ms=3.5)
    ax.update_datalim([(x[0], 0)])
    ax.set_xticks(x)
    ax.margins(y=0.12)
