"""What a report says about the factors."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lightness import published
from lightness.analysis.bootstrap import interval
from lightness.analysis.factors import FactorSolution
from lightness.report import people_plots as plots
from lightness.report.document import (
    Plot,
    Section,
    Table,
    number,
    p_phrase,
    percent,
    plural,
    rounded,
    with_interval,
)
from lightness.scoring.context import uniqueness_parts

if TYPE_CHECKING:
    from lightness.commands.analyze.steps import Analysis, Structure


def factor_finding(structure: Structure) -> str:
    solution, found = structure.solution, structure.parallel.factors
    text = f"Parallel analysis finds {plural(found, 'factor')}"
    if structure.factor_counts is not None:
        text += f" (so do {percent(structure.factor_counts.get(found, 0))} of bootstrap draws)"
    if solution is None:
        return f"{text}."
    count = solution.loadings.shape[1]
    text += f". The {count}-factor solution explains {solution.variance.sum():.1%} of the variance"
    named = [
        f"{factor.replace('_', ' ')} matches the {group} group"
        for factor, group in solution.names.items()
    ]
    return f"{text}; {', '.join(named)}." if named else f"{text}."


def _order(solution: FactorSolution | None, count: int) -> np.ndarray:
    """Illusions by their main factor, then by their loading on it."""
    if solution is None:
        return np.arange(count)
    size = solution.loadings.abs().to_numpy()
    return np.lexsort([-size.max(axis=1), size.argmax(axis=1)])


def factor_section(analysis: Analysis, structure: Structure, solution: FactorSolution) -> Section:
    bootstrap, order = structure.bootstrap, _order(solution, 0)
    values = solution.loadings.iloc[order]
    limits = None if bootstrap is None else interval(bootstrap.loadings)[:, order]
    titles = [solution.label(factor) for factor in values]
    drawn = values.to_numpy(), limits, [analysis.study.label(name) for name in values.index], titles
    low, high = np.full((2, *values.shape), np.nan) if limits is None else limits
    shown = pd.DataFrame(np.vectorize(with_interval)(values, low, high), values.index, titles)
    shown["Uniqueness"] = [
        number(solution.uniqueness[name]) + " (Heywood)" * (name in solution.heywood)
        for name in values.index
    ]
    caption = f"Maximum-likelihood loadings after {solution.rotation} rotation (n = {solution.n})"
    if bootstrap:
        shown["Keeps its factor"] = bootstrap.keeps_factor.map(percent)
        caption += (
            ", with 95% bootstrap intervals and the share of draws in which the largest loading "
            "stays on that factor"
        )
    section = Section("Factors", [factor_finding(structure)])
    section.parts += [
        Plot(
            "loadings",
            "Loadings as a heat map" + ", and with their 95% intervals." * bool(bootstrap),
            partial(plots.loadings, *drawn),
        ),
        Table(
            "loadings",
            solution.loadings.assign(uniqueness=solution.uniqueness),
            f"{caption}.",
            shown,
            values,
        ),
    ]
    if len(titles) > 1:
        caption = (
            "The factor map, as in Kobayashi & Shapiro's Figure 5. Colour marks each illusion's "
            "main factor."
        )
        section.parts.append(Plot("factor_map", caption, partial(plots.factor_map, *drawn)))
    factors = pd.DataFrame(
        {"name": pd.Series(solution.names, dtype=object), "variance": solution.variance},
        values.columns,
    )
    caption = "Each factor's share of the total variance."
    if bootstrap:
        factors = factors.join(bootstrap.congruence)
        caption += " Congruence is with the same factor in the bootstrap draws."
        section.parts += [
            Table("loading_intervals", bootstrap.intervals),
            Table("stability", bootstrap.keeps_factor.to_frame()),
        ]
    section.parts.append(Table("factors", factors.rename_axis("factor"), caption))
    oblique = "Correlations between the factors." if solution.rotation == "oblimin" else ""
    section.parts.append(
        Table("factor_correlations", solution.factor_correlations.rename_axis("factor"), oblique)
    )
    return section


def retention_section(analysis: Analysis, structure: Structure) -> Section:
    suggested, parallel, counts = structure.suggested, structure.parallel, structure.factor_counts
    ranks = pd.RangeIndex(1, len(parallel.observed) + 1, name="factors")
    table = pd.DataFrame({"eigenvalue": parallel.observed, "threshold": parallel.thresholds}, ranks)
    for name, values in (
        ("map", structure.map_values),
        *zip(("vss_1", "vss_2"), structure.vss_values.T, strict=True),
    ):
        table[name] = pd.Series(values, ranks[: len(values)])
    shown = rounded(table, {"vss_1": "VSS 1", "vss_2": "VSS 2"}).assign(
        MAP=table["map"].map(partial(number, digits=4))
    )
    caption = "Criteria for the number of factors: the lowest MAP and the highest VSS win."
    if counts is not None:
        table["bootstrap_share"] = counts.reindex(ranks, fill_value=0)
        shown["Chosen in the bootstrap"] = table["bootstrap_share"].map(percent)
        caption += f" {percent(counts[0])} of bootstrap draws had no factor." if 0 in counts else ""
    text = (
        f"Parallel analysis suggests {suggested['parallel']}, MAP {suggested['map']} and VSS "
        f"{suggested['vss']} ({suggested['vss_complexity_2']} at complexity 2). MAP cannot answer "
        "0, and VSS is erratic in samples of this kind."
    )
    plot = Plot(
        "scree",
        f"The scree plot, with thresholds from {parallel.draws} draws of noise.",
        partial(plots.scree, parallel),
    )
    rows = max(8, parallel.factors + 1)
    return Section(
        "How many factors", [text, plot, Table("retention", table, caption, shown.head(rows))], True
    )


def fit_section(analysis: Analysis, structure: Structure) -> Section:
    adequacy, solution, matrix = structure.adequacy, structure.solution, structure.correlations
    items = pd.DataFrame({"kmo": adequacy.kmo_items}, matrix.index)
    text = (
        f"KMO is {adequacy.kmo:.2f}, and lowest for {items['kmo'].idxmin()} "
        f"({items['kmo'].min():.2f}). Bartlett's test gives χ²({adequacy.bartlett_df}) = "
        f"{adequacy.bartlett_chi2:.1f}, {p_phrase(adequacy.bartlett_p)}."
    )
    caption = "Each illusion's KMO."
    if solution and solution.fit["df"] > 0:
        fit = solution.fit
        text += (
            f" The factor model has χ²({fit['df']}) = {fit['chi2']:.1f}, {p_phrase(fit['p'])}, TLI "
            f"{number(fit['tli'])}, RMSEA {fit['rmsea']:.3f} (90% interval {fit['rmsea_low']:.3f} "
            f"to {fit['rmsea_high']:.3f}) and BIC {number(fit['bic'], 1)}."
        )
    if solution and analysis.summary is not None and analysis.summary["icc"].notna().any():
        items = items.assign(uniqueness=solution.uniqueness).join(
            uniqueness_parts(solution.uniqueness, analysis.summary["icc"])
        )
        caption = (
            "Each illusion's KMO, and its uniqueness split into reliable variance of its own and "
            "noise (1 − ICC)."
        )
        text += (
            f" Noise makes up {percent(items['noise'].sum() / items['uniqueness'].sum())} of the "
            "uniqueness."
        )
    order = _order(solution, len(matrix))
    labels = [analysis.study.label(name) for name in matrix.index[order]]
    plot = Plot(
        "correlations",
        "Correlations between the illusions' magnitudes.",
        partial(plots.correlation_matrix, matrix.iloc[order, order].to_numpy(), labels),
    )
    return Section(
        "Correlations and fit",
        [text, plot, Table("correlations", matrix), Table("items", items, caption)],
        True,
    )


def published_section(analysis: Analysis, structure: Structure) -> Section | None:
    paper = published.FACTOR_SUMMARIES.get(analysis.study.settings.published or "")
    if paper is None:
        return None
    ruled_out = sum(exclusion.reason in ("outlier", "filler") for exclusion in analysis.exclusions)
    ours = structure.suggested | {
        "recruited": analysis.people + ruled_out,
        "kept": analysis.people,
        "kmo": structure.adequacy.kmo,
        "variance": structure.solution.variance.sum() if structure.solution else np.nan,
    }
    rows = [(ours[name], value) for name, value in paper.items()]
    index = pd.Index(paper, name="quantity")
    table = pd.DataFrame(rows, index, ["here", "published"], dtype=object)
    names = [
        "Complete sessions",
        "People kept",
        "KMO",
        "Factors by parallel analysis",
        "by MAP",
        "by VSS",
        "Variance explained",
    ]
    shown = rounded(table).set_axis(pd.Index(names))
    caption = (
        "This analysis beside Kobayashi & Shapiro's. Their loadings are not at hand; lightness "
        "compare takes them if you have them."
    )
    return Section("Beside the paper", [Table("published", table, caption, shown)])
