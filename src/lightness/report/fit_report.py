"""The report of ``fit``."""

import math
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lightness.report.document import (
    Document,
    Plot,
    Section,
    Table,
    decimals,
    heading,
    number,
    series,
    with_interval,
)
from lightness.scoring.fitting import Fit

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROUGH = 0.1  # an interpolation error above this share of a constant's error gets a note


def fit_report(fit: Fit, has_name: bool, figures_seen_before: int) -> Document:
    """A model that ``has_name`` can be scored from the saved folder."""
    values = series(f"{name} = {value:.4g}" for name, value in fit.parameters.items())
    findings = [f"Fitted to all illusions, {values}."]
    findings += [_finding(str(study), row) for study, row in fit.table.iterrows()]
    if figures_seen_before:
        findings.append(
            f"The model had already been fitted to data on {figures_seen_before} of these "
            f"{len(fit.predictions)} figures. Any parameter that was kept from then has seen them, "
            "and flatters these errors."
        )
    held_out = Section(
        "Predictions for illusions that were left out",
        [
            "Each fold of illusions was left out in turn. The parameters, and one scale for each "
            "study, were fitted to the rest, and the model then predicted that fold. The constant "
            "predicts the mean of the rest. The noise ceiling is what the true means would reach "
            "against these people. An error is a root mean square, in the study's unit.",
            Table("fit_scores", fit.table, "Errors and correlations.", _shown_scores(fit.table)),
            Plot(
                "held_out",
                "People's means against the predictions. A perfect model lies on the line.",
                partial(_held_out_plot, fit),
            ),
            Table(
                "fit_predictions",
                fit.predictions,
                "People's mean for each illusion, and its prediction: held out, by the constant, "
                "and when fitted with all the others. A reversed illusion is turned round.",
                fit.predictions.drop(columns="fold").rename(columns=heading),
            ),
        ],
    )
    parameters = _parameters(fit)
    found = Section(
        "Parameters",
        [
            Table(
                "fit_parameters",
                parameters,
                "A value that changes much from fold to fold is not settled by these data.",
                parameters.map("{:.4g}".format).rename(columns=heading),
            ),
            Table("fit_folds", fit.folds),
        ],
    )
    return Document(
        title=f"Fit of {fit.model_name}",
        subtitle=f"To {series(fit.table.index)}",
        findings=findings,
        sections=[held_out, found],
        notes=_notes(fit, has_name),
        simulated=fit.simulated,
        record={"parameters": fit.parameters, "samples": fit.samples, "seed": fit.seed},
    )


def _finding(study: str, row: Any) -> str:
    errors = row[["held_out_error", "constant_error", "ceiling_error"]].astype(float)
    model, constant, ceiling = (number(error, decimals(errors.dropna())) for error in errors)
    unit = f" ({row['unit']})" if row["unit"] else ""
    text = (
        f"{study}, with each of {row['folds']} folds left out in turn: the error is {model}{unit}, "
        f"against {constant} for a constant"
    )
    if pd.notna(row["ceiling_error"]):
        text += f" and {ceiling} at the noise ceiling"
    if pd.notna(row["held_out_r"]):
        text += f"; r = {_held_out_r(row)}"
        if pd.notna(row["ceiling_r"]):
            text += f", against a ceiling of {number(row['ceiling_r'])}"
    return text + "."


def _held_out_r(row: Any) -> str:
    return with_interval(row["held_out_r"], row["held_out_r_low"], row["held_out_r_high"], 2)


def _shown_scores(table: pd.DataFrame) -> pd.DataFrame:
    headings = {
        "held_out_error": "Error, held out",
        "constant_error": "Error of a constant",
        "ceiling_error": "Error at the ceiling",
        "fitted_error": "Error, none left out",
        "held_out_r": "r, held out",
        "ceiling_r": "r at the ceiling",
        "fitted_r": "r, none left out",
    }
    shown = table.assign(held_out_r=table.apply(_held_out_r, axis=1))
    return shown[list(headings)].rename(columns=headings)


def _parameters(fit: Fit) -> pd.DataFrame:
    rows = {
        name: (value, fit.folds[name].min(), fit.folds[name].max(), *fit.ranges[name])
        for name, value in fit.parameters.items()
    }
    columns = ["value", "lowest_in_a_fold", "highest_in_a_fold", "range_from", "range_to"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("parameter")


def _notes(fit: Fit, has_name: bool) -> list[str]:
    notes = []
    if fit.without_effect:
        notes.append("The parameters change no illusion's effect, so their values mean nothing.")
    elif fit.at_end_of_range:
        notes.append(
            f"The best value of {series(fit.at_end_of_range)} is at the end of its range. A wider "
            "range may fit better."
        )
    for study, row in fit.table.iterrows():
        if row["scale"] == 0:
            notes.append(f"No positive scale takes the model's effects to the means of {study}.")
        elif row["interpolation_error"] > _ROUGH * row["constant_error"]:
            notes.append(
                f"On {study}, the search's interpolation missed the model's own effects by "
                f"{row['interpolation_error']:.2g}, so better values may exist. Narrow the ranges, "
                f"or use more than {fit.samples} samples."
            )
    if not has_name:
        notes.append(
            "The model was given as a Python object, so it cannot be scored by the folder's name. "
            "Score the result's .model, or give the model as file.py:function."
        )
    return notes


def _held_out_plot(fit: Fit) -> "Figure":
    from matplotlib.ticker import MaxNLocator

    from lightness.report.style import BLUE, GREY, canvas, shortened

    columns = min(len(fit.table), 2)
    rows = math.ceil(len(fit.table) / columns)
    figure, axes = canvas(3.7 * columns, 3.5 * rows, columns, rows, gaps=(0.28, 0.3))
    for ax in axes[len(fit.table) :]:
        ax.set_axis_off()
    for ax, (study, row) in zip(axes, fit.table.iterrows(), strict=False):
        points = fit.predictions.loc[study, ["held_out", "mean"]].to_numpy()
        ends = [np.min(points, initial=0), np.max(points, initial=0)]
        ax.plot(ends, ends, color=GREY, linewidth=0.8)
        ax.scatter(points[:, 0], points[:, 1], color=BLUE, s=18, zorder=3)
        unit = f" ({row['unit']})" if row["unit"] else ""
        ax.set(xlabel="Prediction, with the illusion left out", ylabel=f"People's mean{unit}")
        ax.set_title(f"{shortened(str(study))}: r = {number(row['held_out_r'])}")
        ax.xaxis.set_major_locator(MaxNLocator(5))
        ax.yaxis.set_major_locator(MaxNLocator(5))
    return figure
