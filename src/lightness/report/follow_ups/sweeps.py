"""Curves over conditions, and their tests."""

from functools import partial

import numpy as np
import pandas as pd

from lightness.analysis.repeated_measures import FEWEST_FOR_ANOVA, MOST_LEVELS_FOR_ALL_PAIRS
from lightness.analysis.sweeps import Sweep
from lightness.report.document import Plot, Section, Table, number, p_phrase, rounded, series
from lightness.report.follow_ups import sweep_plots
from lightness.report.follow_ups.parts import HOLM, MOST_PANELS, PINGOUIN, Parts, intervals

_MOST_FINDINGS = 4
_GREENHOUSE_GEISSER = (
    "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data. "
    "Psychometrika, 24, 95–112."
)


def add_sweeps(parts: Parts, sweeps: list[Sweep], quantity: str) -> None:
    """``quantity`` names what the curves show."""
    section = Section("How the conditions change the illusion")
    named = {sweep: f"{sweep.stimulus}. " if len(sweeps) > 1 else "" for sweep in sweeps}
    for place, sweep in enumerate(sweeps, 1):
        section.parts += _plots(sweep, named[sweep], "" if place == 1 else f"_{place}", quantity)
        section.parts += _limits(sweep)
    findings = [named[sweep] + _finding(sweep) for sweep in sweeps if len(sweep.anova)]
    if len(findings) <= _MOST_FINDINGS:
        parts.findings += findings
    else:
        section.parts += findings
    anova = _stacked({sweep.stimulus: sweep.anova for sweep in sweeps})
    contrasts = _stacked({sweep.stimulus: sweep.contrasts for sweep in sweeps})
    predictions = _stacked({sweep.stimulus: _predictions(sweep) for sweep in sweeps})
    if anova is not None:
        section.parts.append(_anova_table(anova))
        parts.methods.append(
            "Conditions were compared by a repeated-measures ANOVA of each person's magnitudes, "
            "with every effect corrected for sphericity (Greenhouse & Geisser, 1959)."
        )
        parts.cite(_GREENHOUSE_GEISSER)
    if contrasts is not None:
        section.parts.append(_contrast_table(contrasts))
        parts.methods.append(
            "The levels of each variable, averaged over any others, were compared by paired "
            "t-tests, corrected within that variable (Holm, 1979). These tests were run with "
            "Pingouin (Vallat, 2018)."
        )
        parts.cite(HOLM, PINGOUIN)
    if predictions is not None:
        section.parts.append(Table("curve_predictions", predictions))
    parts.sections.append(section)


def _plots(sweep: Sweep, title: str, suffix: str, quantity: str) -> list[Plot]:
    observers = len(sweep.magnitudes)
    caption = f"{title}The one observer's curve."
    if observers > 1:
        caption = f"{title}The mean of {observers} observers, with 95% intervals."
    if 1 < observers <= sweep_plots.MOST_THIN_LINES:
        caption += " Each thin line is one observer."
    if len(sweep.scales):
        caption += (
            " Dashed lines are models. Each is multiplied by one positive number, which gives it "
            "the root mean square of people's means, so only its sign and shape are predictions."
        )
    curves = sweep_plots.curves_of(sweep)
    plots = []
    for page, first in enumerate(range(0, len(curves), MOST_PANELS), 1):
        on_page = dict(list(curves.items())[first : first + MOST_PANELS])
        name = f"curves{suffix}" if page == 1 else f"curves{suffix}_page_{page}"
        plots.append(Plot(name, caption, partial(sweep_plots.group, sweep, on_page, quantity)))
    if observers <= MOST_PANELS and len(curves) <= sweep_plots.MOST_CURVES_TOGETHER:
        caption = (
            f"{title}Each observer, in order of their mean magnitude. Bars are 95% "
            "intervals from the observer's own repeated measurements, where there are any."
        )
        draw = partial(sweep_plots.observers, sweep, curves, quantity)
        plots.append(Plot(f"observer_curves{suffix}", caption, draw))
    return plots


def _limits(sweep: Sweep) -> list[str]:
    """What the reader must know of the tests that were not the usual ones."""
    people, complete = len(sweep.magnitudes), len(sweep.magnitudes.dropna())
    if people < 2:
        return [f"{sweep.stimulus} has no tests, since they need two observers."]
    sentences = []
    if not sweep.crossed:
        sentences.append(
            f"Not every combination of {series(sweep.design)} was shown, so the tests take the "
            f"conditions of {sweep.stimulus} as the levels of one variable."
        )
    if complete < people:
        sentences.append(
            f"{complete} of {people} observers have a magnitude in every condition of "
            f"{sweep.stimulus}, which the ANOVA requires."
        )
    if complete < FEWEST_FOR_ANOVA:
        sentences.append(
            f"{sweep.stimulus} has no ANOVA, which needs {FEWEST_FOR_ANOVA} observers."
        )
    if sweep.anova["f"].isna().any():
        sentences.append("An effect that is the very same in every observer cannot be tested.")
    return sentences


def _finding(sweep: Sweep) -> str:
    def effects(rows: pd.DataFrame) -> str:
        return series(f"{row.effect} ({p_phrase(row.p)})" for row in rows.itertuples())

    table, clauses = sweep.anova, []
    if (table["p"] < 0.05).any():
        clauses.append(f"finds an effect of {effects(table[table['p'] < 0.05])}")
    if (table["p"] >= 0.05).any():
        word = "one" if clauses else "an effect"
        clauses.append(f"does not establish {word} of {effects(table[table['p'] >= 0.05])}")
    outcome = ", and ".join(clauses) or "cannot test any effect"
    return f"The ANOVA of {table['n'].iloc[0]} observers {outcome}."


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame | None:
    filled = {stimulus: table for stimulus, table in tables.items() if len(table)}
    return pd.concat(filled, names=["stimulus"]).droplevel(1) if filled else None


def _predictions(sweep: Sweep) -> pd.DataFrame:
    wide = sweep.predictions.rename_axis(index="illusion", columns="model")
    long = wide.melt(ignore_index=False, value_name="scaled_effect").reset_index()
    return long.assign(scale=long["model"].map(sweep.scales))


def _anova_table(anova: pd.DataFrame) -> Table:
    table = anova.set_index("effect", append=True)
    corrected = table[["df1", "df2"]].mul(table["epsilon"].fillna(1), axis=0)
    headings = {
        "f": "F",
        "epsilon": "ε",
        "partial_eta_squared": "Partial η²",
        "generalized_eta_squared": "Generalised η²",
    }
    columns = ["f", "epsilon", "p", "partial_eta_squared", "generalized_eta_squared", "n"]
    shown = rounded(table[columns], headings)
    shown.insert(1, "df", [", ".join(map(number, row)) for row in corrected.to_numpy(float)])
    caption = (
        "Repeated-measures ANOVA. The degrees of freedom and p are corrected for sphericity, by "
        "Greenhouse and Geisser's ε."
    )
    return Table("anova", table, caption, shown)


def _contrast_table(contrasts: pd.DataFrame) -> Table:
    table = contrasts.set_index("variable", append=True)
    shown = rounded(
        table[["t", "df", "p", "dz", "hedges_g"]], {"dz": "dz", "hedges_g": "Hedges' g"}
    )
    shown.insert(0, "Difference", intervals(table, "difference"))
    levels = np.vectorize(sweep_plots.level_text, [object])(table[["second", "first"]])
    shown.insert(0, "Levels", [f"{second} − {first}" for second, first in levels])
    caption = (
        "Paired contrasts of each variable's levels, averaged over any other variables. p has "
        "Holm's correction within the variable; the 95% intervals are uncorrected. Above "
        f"{MOST_LEVELS_FOR_ALL_PAIRS} levels, only neighbours are compared."
    )
    return Table("contrasts", table, caption, shown)
