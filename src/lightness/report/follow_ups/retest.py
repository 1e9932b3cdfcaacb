"""Reliability from one visit to the next."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lightness._util.errors import listing
from lightness.analysis.retest import Retest
from lightness.report.document import Plot, Section, Table, number, p_value, plural, with_interval
from lightness.report.follow_ups.parts import Parts, intervals, pages, panels
from lightness.report.style import BLUE, GREY, ORANGE

_FEW_PEOPLE = 20
_MOST_DOTS_AS_VECTORS = 200
_BLAND_ALTMAN = (
    "Bland, J. M., & Altman, D. G. (1986). Statistical methods for assessing agreement between two "
    "methods of clinical measurement. The Lancet, 327, 307–310."
)
_MCGRAW_WONG = (
    "McGraw, K. O., & Wong, S. P. (1996). Forming inferences about some intraclass correlation "
    "coefficients. Psychological Methods, 1, 30–46."
)


def add_retest(parts: Parts, retest: Retest, label: Callable[[str], str]) -> None:
    table = retest.table
    parts.findings.append(_finding(table))
    text = (
        "The ICC is the share of the variance in one visit's magnitudes that is due to lasting "
        "differences between people. The change is the last visit used minus the first. If people "
        "made different numbers of visits, the first few are used, for those who made them all."
    )
    section = Section("Do the magnitudes repeat between visits?", [text])
    shown = pd.DataFrame(
        {
            "ICC(A,1)": intervals(table, "icc", "icc_low", "icc_high"),
            "Mean change": intervals(table, "mean_change", "change_low", "change_high"),
            "p (change)": table["change_p"].astype(float).map(p_value),
            "People": table["n"],
            "Visits": table["visits"],
        },
        table.index,
    )
    caption = "Test-retest reliability and the mean change, with 95% intervals and uncorrected p."
    section.parts.append(Table("retest", table, caption, shown))
    for reason, rows in table[table["note"] != ""].groupby("note"):
        section.parts.append(f"{listing(map(label, rows.index), 4)}: {reason}.")

    names = list(table.index[table["n"] > 0])
    caption = (
        "Bland-Altman plots. Each dot is a person. The solid line is the mean change, and the "
        "dashed ones lie 1.96 SD of the changes to either side."
    )
    for page, on_page in pages("bland_altman", names).items():
        labels = {name: label(name) for name in on_page}
        section.parts.append(Plot(page, caption, partial(_bland_altman, retest, labels)))
    parts.sections.append(section)
    parts.methods.append(
        "Test-retest reliability is ICC(A,1) between visits (McGraw & Wong, 1996). The change from "
        "the first visit to the last has a t interval and limits of agreement (Bland & Altman, "
        "1986)."
    )
    parts.cite(_BLAND_ALTMAN, _MCGRAW_WONG)


def _finding(table: pd.DataFrame) -> str:
    known = table.dropna(subset="icc")
    if known.empty:
        return "No test-retest ICC can be estimated from these visits; retest.csv says why."
    if len(known) == 1:
        icc = with_interval(*known[["icc", "icc_low", "icc_high"]].iloc[0])
        finding = f"The test-retest ICC is {icc}."
    else:
        middle, low, high = map(number, known["icc"].agg(["median", "min", "max"]))
        finding = f"The median test-retest ICC is {middle}, and they range from {low} to {high}."
    if known["n"].max() < _FEW_PEOPLE:
        finding += f" With {plural(known['n'].max(), 'person', 'people')}, an ICC is rough."
    return finding


def _bland_altman(retest: Retest, labels: dict[str, str]) -> Figure:
    figure, axes = panels(
        list(labels.values()), "Mean of the first and last visits", "Last visit minus first"
    )
    ends = [retest.magnitudes[name][:, [0, -1]] for name in labels]
    lines = retest.table.loc[list(labels), ["agreement_low", "mean_change", "agreement_high"]]
    lines = lines.to_numpy(float)
    everyone = np.concatenate(ends)
    reach = 1.08 * max(abs(np.diff(everyone)).max(), np.nanmax(abs(lines))) or 1
    means = everyone.mean(axis=1)
    pad = 0.05 * np.ptp(means) or 1
    for ax, visits, (low, mean, high) in zip(axes, ends, lines, strict=True):
        crowded = len(visits) > _MOST_DOTS_AS_VECTORS
        ax.axhline(0, color=GREY, lw=0.6)
        ax.axhline(mean, color=ORANGE, lw=1)
        for limit in (low, high):
            ax.axhline(limit, color=ORANGE, lw=0.7, ls="--")
        x, y, size = visits.mean(axis=1), np.diff(visits), 2 if crowded else 3.5
        ax.plot(x, y, "o", color=BLUE, ms=size, mew=0, alpha=0.6, rasterized=crowded)
        ax.set(xlim=(means.min() - pad, means.max() + pad), ylim=(-reach, reach))
    return figure
