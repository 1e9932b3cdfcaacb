"""What a report says about the size of each illusion, and about people's screens."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lightness._util.errors import listing
from lightness.analysis.descriptives import ONE_ROTATION
from lightness.analysis.viewing import CONDITIONS, viewing_effects
from lightness.report import people_plots as plots
from lightness.report.document import (
    Plot,
    Section,
    Table,
    decimals,
    number,
    p_value,
    plural,
    rounded,
    with_interval,
)
from lightness.report.paper import Paper

if TYPE_CHECKING:
    from lightness.commands.analyze.result import Analysis

UNITS = {"luminance": "linear luminance, with white at 255", "grey_code": "grey codes"}
_WIDE_ICC_INTERVAL = 0.5
_MANY_AT_AN_END = 0.05  # of a figure's settings


def magnitude_findings(analysis: Analysis, summary: pd.DataFrame) -> list[str]:
    study = analysis.study
    illusions = summary.loc[study.names("illusion")]
    if illusions.empty:
        return []
    varied = any(study.entries[name].condition for name in illusions.index)
    total = plural(len(illusions), "condition" if varied else "illusion")
    if illusions["low"].isna().all():
        return [
            f"The mean is positive, as expected, for {(illusions['mean'] > 0).sum()} of {total}. "
            "Fewer than two people have a magnitude, so there is no interval or test."
        ]
    expected, opposite, open_ = ((illusions["direction"] == way).sum() for way in (1, -1, 0))
    text = (
        f"{expected} of {total} {'goes' if expected == 1 else 'go'} the expected way, by the 95% "
        "interval of the mean (not corrected for their number)."
    )
    if opposite:
        text += f" {opposite} {'goes' if opposite == 1 else 'go'} the other way."
    if open_:
        text += f" For {open_} the direction is undetermined."
    icc = illusions["icc"].dropna()
    if icc.empty:
        return [text]
    among = f" among the {len(icc)} that can be estimated" if len(icc) < len(illusions) else ""
    reliability = (
        f"The median ICC is {number(icc.median())}{among}. An ICC is a magnitude's reliability: 1 "
        "if people's differences repeat exactly when the figure is rotated, 0 if not at all."
    )
    if analysis.sessions > analysis.people:
        reliability += " They are for the mean of a person's visits; one visit's would be lower."
    widths = (illusions["icc_high"] - illusions["icc_low"].fillna(-np.inf)).dropna()
    if (widths > _WIDE_ICC_INTERVAL).mean() > 0.5:
        reliability += f" These are rough: most intervals are over {_WIDE_ICC_INTERVAL} wide."
    return [text, reliability]


def magnitude_notes(analysis: Analysis, summary: pd.DataFrame) -> list[str]:
    notes = []
    if analysis.trials is not None and (fewer := figures_with_fewer_people(analysis)):
        notes.append(fewer)
    if summary["reversed"].any():
        names = listing(summary.index[summary["reversed"]])
        notes.append(f"Reversed, with a 95% interval wholly below zero: {names}.")
    rotations_expected = analysis.trials is None or "rotation" in analysis.trials
    for reason, rows in summary[summary["icc_note"] != ""].groupby("icc_note"):
        if len(rows) < len(summary):
            notes.append(f"No ICC can be estimated for {listing(rows.index, 6)}: {reason}.")
        elif reason != ONE_ROTATION or rotations_expected:
            notes.append(f"ICCs could not be computed: {reason}.")
    if analysis.range_ends is not None and analysis.range_ends.any():
        notes.append(_range_note(analysis, analysis.range_ends))
    return notes


def figures_with_fewer_people(analysis: Analysis) -> str:
    """A sentence that names the figures for which some people have no magnitude, if any."""
    assert analysis.magnitudes is not None
    counts = analysis.magnitudes.count().sort_values(kind="stable")
    fewer = [f"{name} ({count})" for name, count in counts.items() if count < analysis.people]
    if not fewer:
        return ""
    return f"Fewer than all {analysis.people} people had a magnitude for {listing(fewer, 6)}."


def _range_note(analysis: Analysis, counts: pd.Series) -> str:
    assert analysis.trials is not None
    text = (
        f"Settings at an end of the patch's range: {counts.sum()} of {len(analysis.trials)}. "
        "summary.csv counts them for each figure."
    )
    shares = counts / analysis.trials["stimulus"].value_counts().reindex(counts.index)
    if len(many := counts.index[shares > _MANY_AT_AN_END]):
        text += (
            f" They are over {_MANY_AT_AN_END:.0%} of those for {listing(many, 6)}, where the "
            "range may have cut the magnitude short."
        )
    return text


def magnitude_section(
    analysis: Analysis, people: pd.DataFrame, summary: pd.DataFrame, paper: Paper | None
) -> Section:
    study, published = analysis.study, paper.magnitudes if paper else None
    unit = (
        "the table's own unit" if analysis.trials is None else UNITS[study.settings.analysis.unit]
    )
    text = (
        "A magnitude is how much lighter one target looked than the other. It is positive if the "
        f"illusion went the expected way, and is in {unit}."
    )
    draw = partial(
        plots.magnitudes,
        people,
        summary.loc[people.columns],
        None if published is None else published["mean"],
        [study.label(name) for name in people],
    )
    about = f"The magnitudes of each of {len(people)} people, and each figure's mean."
    plot = Plot("magnitudes", about, draw, is_main=True)
    if len(people) > plots.MOST_DOTS:
        plot.caption += f" Only {plots.MOST_DOTS} of them have dots."
    caption = (
        "Mean magnitudes with 95% intervals, two-sided t-tests against zero, and Cohen's d (the "
        "mean divided by the SD)."
    )
    if len(people) == 1:
        plot.caption, caption = "The one person's magnitudes.", "The one person's magnitudes."
    shown = _means(analysis, summary)
    if summary["icc"].notna().any():
        shown.insert(len(shown.columns) - 1, "ICC", _reliabilities(summary))
        caption += " ICC is the reliability ICC(2,k) over rotations, with its 95% interval."
        if summary["icc"].isna().any():
            caption += " A dash marks one that cannot be estimated; summary.csv says why."
    if not shown["Note"].any():
        del shown["Note"]

    data = summary.join(analysis.conditions.drop(columns="stimulus"))
    if analysis.range_ends is not None:
        data["at_range_end"] = analysis.range_ends.reindex(data.index, fill_value=0)
    section = Section("How strong each illusion is", [text, plot])
    section.parts.append(Table("summary", data, caption, shown))
    if paper and published is not None:
        section.parts.append(_beside_published(summary, published, paper.authors))
    return section


def _means(analysis: Analysis, summary: pd.DataFrame) -> pd.DataFrame:
    # All rows have the same decimals, unless their units seem to differ.
    usual = decimals(summary[["mean", "sd"]], significant=3)
    digits = [max(usual, decimals(row)) for row in summary[["mean", "sd"]].to_numpy()]
    means = zip(summary[["mean", "low", "high"]].to_numpy(), digits, strict=True)
    shown = pd.DataFrame(
        {
            "Mean": [with_interval(mean, low, high, n) for (mean, low, high), n in means],
            "SD": list(map(number, summary["sd"], digits)),
            "t": summary["t"].map(number),
            "df": summary["df"].map(number),
            "p": summary["p"].map(p_value),
            "d": summary["cohen_d"].map(number),
        },
        summary.index,
    )
    roles = pd.Series({name: entry.role for name, entry in analysis.study.entries.items()})
    notes = (
        roles.reindex(summary.index).replace("illusion", "").mask(summary["reversed"], "reversed")
    )
    return (shown if summary["sd"].notna().any() else shown[["Mean"]]).assign(Note=notes)


def _reliabilities(summary: pd.DataFrame) -> list[str]:
    low = summary["icc_low"].mask(summary["icc_low"].isna() & summary["icc_high"].notna(), -np.inf)
    rows = zip(summary["icc"], low, summary["icc_high"], strict=True)
    return [with_interval(icc, low, high, 2) for icc, low, high in rows]


def _beside_published(summary: pd.DataFrame, published: pd.DataFrame, authors: str) -> Table:
    columns: dict[str, pd.Series] = {}
    for name in ("mean", "sd", "icc"):
        if published[name].notna().any():
            columns |= {name: summary[name], f"published_{name}": published[name]}
    table = pd.DataFrame(columns).loc[published.index].rename_axis("illusion")
    shown = rounded(table, {"published_sd": "Published SD", "published_icc": "Published ICC"})
    return Table("published_means", table, f"These results beside those of {authors}.", shown)


def viewing_section(analysis: Analysis) -> Section | None:
    conditions, table = analysis.viewing, analysis.magnitudes
    if conditions is None or table is None or conditions.empty:
        return None
    effects = viewing_effects(table, conditions)
    groups = pd.Series(analysis.study.groups, dtype=object)
    means = {str(group): table[names.index].mean(axis=1) for group, names in groups.groupby(groups)}
    draw = partial(
        plots.viewing,
        conditions.rename(columns=CONDITIONS),
        means or {"All figures": table.mean(axis=1)},
    )
    shown = pd.DataFrame(index=pd.Index(table.columns, name="illusion"))
    for name, rows in effects.groupby("condition", sort=False):
        shown[f"{CONDITIONS[name]}: ρ"] = rows["rho"].map(number)
        shown[f"{CONDITIONS[name]}: p"] = rows["p"].map(p_value)
    known = " ".join(
        f"{CONDITIONS[name]} is known for {count} people."
        for name, count in conditions.count().items()
    )
    caption = "Spearman's ρ between each magnitude and the viewing conditions, with uncorrected p."
    plot = Plot("viewing", "Each person's mean magnitude against their viewing conditions.", draw)
    parts: list[str | Table | Plot] = [known, plot, Table("viewing", effects, caption, shown)]
    return Section("Do people's screens matter?", parts, diagnostic=True)
