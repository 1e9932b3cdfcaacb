"""Plots of models and their scores."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lightness import published
from lightness._util.arrays import Array
from lightness.report.style import BLUE, GREY, INK, ORANGE, canvas, name_rows, picture, room_for

_AXES = {
    "highest_luminance": "Highest reflectance in a region",
    "glow": "Width of the square (cells)",
    "codetermination": "Right surround (cd/m²)",
    "articulation": "Number of blocks",
}


def scores(
    table: pd.DataFrame,
    intervals: pd.DataFrame | None,
    context: pd.DataFrame,
    titles: Mapping[str, str],
) -> Figure:
    models, factors = list(table.index), list(context.index)
    room = room_for(models)
    figure, axes = canvas(
        room + 2.5 * len(factors),
        1.1 + 0.28 * len(models),
        len(factors),
        margins=(room, 0.6, 0.15, 0.3),
    )
    for ax, factor in zip(axes, factors, strict=True):
        ax.axvspan(
            *context.loc[factor, ["chance_low", "chance_high"]], color=GREY, alpha=0.2, linewidth=0
        )
        ax.axvline(0.5, color=GREY, linewidth=0.8)
        if intervals is not None and len(intervals):
            limits = intervals.xs(factor, level="factor").reindex(models)
            ax.hlines(range(len(models)), limits["low"], limits["high"], color=BLUE)
        ax.plot(table[factor], range(len(models)), "o", color=BLUE)
        ax.update_datalim([(0, 0), (1, 0)])
        ax.set(title=titles[factor], xlabel="Score")
    name_rows(axes, models)
    return figure


def panels(
    columns: Mapping[str, Sequence[Array | None]],
    captions: Mapping[str, Sequence[str]],
    names: Sequence[str],
) -> Figure:
    """One row a figure, and one column for the stimulus and for each model."""
    room = room_for(names)
    figure, axes = canvas(
        room + 1.35 * len(columns),
        0.4 + 1.15 * len(names),
        len(columns),
        len(names),
        (room, 0.3, 0.05, 0.3),
        (0.08, 0.25),
    )
    for k, (title, images) in enumerate(columns.items()):
        for row, image in enumerate(images):
            ax = axes[row * len(columns) + k]
            picture(
                ax,
                np.ones((16, 16)) if image is None else image,
                "" if row else title,
                vmin=0 if image is None or title.endswith("illuminance") else None,
            )
            ax.text(
                0.5,
                -0.04,
                captions[title][row],
                transform=ax.transAxes,
                ha="center",
                va="top",
                size=6.5,
            )
            if k == 0:
                ax.text(-0.08, 0.5, names[row], transform=ax.transAxes, ha="right", va="center")
    return figure


def phenomena(values: pd.DataFrame) -> Figure:
    """One row a model, since their outputs share no scale."""
    models = list(values["model"].unique())
    figure, axes = canvas(
        9, 0.8 + 1.3 * len(models), 4, len(models), (0.8, 0.6, 0.15, 0.3), (0.35, 0.35)
    )
    for row, model in enumerate(models):
        for ax, (name, label) in zip(axes[4 * row :], _AXES.items(), strict=False):
            curve = values[(values["model"] == model) & (values["phenomenon"] == name)]
            if curve.empty:
                ax.set(xticks=[], yticks=[])
                ax.text(
                    0.5,
                    0.5,
                    "no reflectance scale",
                    transform=ax.transAxes,
                    ha="center",
                    color=GREY,
                )
            elif name == "highest_luminance":
                ax.hist(curve["value"], 24, range=(0, max(1.2, curve["value"].max())), color=BLUE)
            else:
                ax.plot(curve["x"], curve["value"], "o-", color=BLUE, ms=3.5)
                ax.set_xticks(curve["x"])
                if np.allclose(curve["value"], level := curve["value"].mean()):
                    ax.set_ylim(level - 1, level + 1)  # or the axis would magnify rounding error
                if model in ("mir", "mir-bp"):
                    ax.plot(curve["x"], published.MIR_PHENOMENA[name], "D", color=ORANGE, ms=3)
            ax.set_title("" if row else name.replace("_", " ").capitalize())
            ax.set_xlabel(label if row == len(models) - 1 else "")
        axes[4 * row].set_ylabel(model, weight="bold")
    return figure


def leaderboard(shares: pd.DataFrame, cells: pd.DataFrame) -> Figure:
    """Shares from 0 to 1 as colours, with the text of ``cells`` on them."""
    room = room_for(list(shares.index))
    figure, (ax,) = canvas(
        room + 0.78 * shares.shape[1], 1 + 0.33 * len(shares), margins=(room, 0.15, 0.1, 0.75)
    )
    ax.imshow(shares.to_numpy(float), cmap="RdBu", vmin=-0.25, vmax=1.25, aspect="auto")
    for (row, column), text in np.ndenumerate(cells.to_numpy()):
        dark = abs(shares.iat[row, column] - 0.5) > 0.42
        ax.text(column, row, text, ha="center", va="center", color="w" if dark else INK)
    name_rows([ax], list(shares.index))
    ax.set_xticks(range(shares.shape[1]), [name.replace(": ", "\n") for name in shares], size=7.5)
    ax.xaxis.tick_top()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return figure


def model_output(images: Mapping[str, Array]) -> Figure:
    figure, axes = canvas(
        4 * len(images), 3.9, len(images), margins=(0.1, 0.15, 0.4, 0.4), gaps=(0.2, 0)
    )
    for ax, (title, image) in zip(axes, images.items(), strict=True):
        picture(ax, image, title, interpolation="auto")
        figure.colorbar(ax.images[0], fraction=0.045)
    return figure
