"""The psychometric functions behind a nulling study's magnitudes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from lightness.report.document import Plot, Section, Table, plural, rounded
from lightness.report.follow_ups.parts import Parts, pages, panels
from lightness.report.style import BLUE, COLOURS, GREY, INK
from lightness.tasks.nulling.fit import chance_of_lighter
from lightness.tasks.results import WHITE

if TYPE_CHECKING:
    from lightness.study import Study

_MOST_CURVES = 100  # in one panel
_MOST_DOTS = 25  # for one person or group
_STEP = 1e6  # the slope that is drawn for perfectly separated answers
_SCHUETT = (
    "Schütt, H. H., Harmeling, S., Macke, J. H., & Wichmann, F. A. (2016). Painfree and accurate "
    "Bayesian estimation of psychometric functions for (potentially) overdispersed data. Vision "
    "Research, 122, 105–123."
)


def add_psychometric(parts: Parts, fits: pd.DataFrame, trials: pd.DataFrame, study: Study) -> None:
    parts.private["psychometric"] = fits
    names = [name for name in study.names("illusion", "control") if name in set(fits["illusion"])]
    fits = fits[fits["illusion"].isin(names)]
    steepness = fits["slope"].mask(fits["slope_high"] == np.inf, np.inf)
    by_illusion = fits.assign(slope=steepness).groupby("illusion", observed=True)
    table = by_illusion.agg(
        fits=("n", "size"),
        with_pse=("pse", "count"),
        median_trials=("n", "median"),
        median_pse=("pse", "median"),
        median_slope=("slope", "median"),
        median_lapse=("lapse", "median"),
    ).loc[names]
    parts.findings.append(
        f"{fits['pse'].count()} of {plural(len(fits), 'psychometric function')} give a point of "
        "subjective equality (PSE)."
    )
    reasons = fits.loc[fits["pse"].isna(), "note"].value_counts()
    if len(reasons):
        parts.notes.append(
            "Fits with no PSE, which the means leave out: "
            + "; ".join(f"{count} because {reason}" for reason, count in reasons.items())
            + ". A mean errs toward the middle of the offsets if PSEs beyond them are missing."
        )

    few = fits["participant"].nunique() <= len(COLOURS)
    dots = (
        "Each observer has a colour, and their dots are shares of answers over all visits."
        if few
        else f"At most {_MOST_CURVES} are drawn in a panel. Dots pool everyone's answers."
    )
    caption = (
        f"The fitted functions, one for each person and visit. {dots} Larger dots stand for more "
        "trials. A curve crosses the dotted line at its PSE; a fit with no PSE has no curve."
    )
    section = Section("Psychometric functions")
    for page, on_page in pages("psychometric", names).items():
        labels = {name: study.label(name) for name in on_page}
        section.parts.append(Plot(page, caption, partial(_plot, fits, trials, labels, few)))
    caption = (
        "The fits, with PSEs in luminance (white is 1) and slopes in probability per unit of "
        "luminance. Perfectly separated answers count as the steepest. psychometric.csv has each "
        "fit with its intervals."
    )
    headings = {"with_pse": "With a PSE", "median_pse": "Median PSE"}
    section.parts.append(Table("psychometric_summary", table, caption, rounded(table, headings)))
    parts.sections.append(section)
    parts.methods.append(
        "A cumulative normal with a lapse rate was fitted to each person's answers on each visit, "
        "by summing its posterior over a grid (after Schütt et al., 2016). The magnitude is "
        f"{WHITE} times the offset in luminance at which the fit crosses 50%. A fit that did not "
        "cross 50% within the tested offsets, or did no better than a constant, gave no magnitude."
    )
    parts.cite(_SCHUETT)


def _plot(fits: pd.DataFrame, trials: pd.DataFrame, labels: dict[str, str], few: bool) -> Figure:
    figure, axes = panels(
        list(labels.values()), "Offset in luminance", "Share of the answer “lighter”"
    )
    low, high = trials["offset_luminance"].agg(["min", "max"])
    pad = 0.04 * (high - low) or 0.01
    offsets = np.linspace(low, high, 80)
    # Colours go by size of illusion, so that they say nothing of who is who.
    ranked = fits.groupby("participant", observed=True)["pse"].mean().sort_values().index
    colours = dict(zip(ranked, COLOURS, strict=False))
    for ax, name in zip(axes, labels, strict=True):
        own = fits[(fits["illusion"] == name) & fits["pse"].notna()].sort_values("pse")
        own = own.iloc[np.linspace(0, len(own) - 1, min(len(own), _MOST_CURVES)).round()]
        curves = [
            np.column_stack([offsets, chance_of_lighter(offsets, *parameters)])
            for parameters in own[["pse", "slope", "lapse"]].fillna(_STEP).to_numpy()
        ]
        inks = [colours[person] for person in own["participant"]] if few else BLUE
        ax.add_collection(LineCollection(curves, colors=inks, lw=0.8, alpha=0.8 if few else 0.15))
        answers = trials[trials["stimulus"] == name]
        sets = answers.groupby("participant", observed=True) if few else [(None, answers)]
        for person, part in sets:
            dots = _shares(part)
            sizes = 3 + 13 * dots["trials"] / dots["trials"].max()
            ax.scatter(
                dots["offset"], dots["share"], sizes, colours.get(person, INK), lw=0, zorder=3
            )
        ax.axhline(0.5, color=GREY, lw=0.6, ls=":")
        ax.set(xlim=(low - pad, high + pad), ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
    return figure


def _shares(answers: pd.DataFrame) -> pd.DataFrame:
    """Each display rounds the offsets in its own way, so close ones are taken together."""
    offsets = answers["offset_luminance"]
    levels = answers.get("offset_requested", offsets).fillna(offsets)
    if levels.nunique() > _MOST_DOTS:
        levels = pd.cut(levels, _MOST_DOTS)
    table = pd.DataFrame({"offset": offsets, "share": answers["chose"] == "lighter"})
    groups = table.groupby(levels, observed=True)
    return groups.mean().assign(trials=groups.size())
