"""What a report says about the factors."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness.analysis.bootstrap import Bootstrap, interval
from lightness.analysis.factors import SALIENT, FactorSolution
from lightness.report import factor_plots as plots
from lightness.report.document import (
    Plot,
    Section,
    Table,
    heading,
    number,
    p_phrase,
    percent,
    plural,
    rounded,
    series,
    with_interval,
)
from lightness.report.factor_plots import NO_FACTOR, main_factors
from lightness.report.paper import Paper

if TYPE_CHECKING:
    from lightness.commands.analyze.result import Analysis
    from lightness.commands.analyze.structure import Structure

_PUBLISHED_QUANTITIES = {
    "recruited": "Complete sessions",
    "kept": "People kept",
    "kmo": "Sampling adequacy (KMO)",
    "parallel": "Factors by parallel analysis",
    "map": "Factors by minimum average partial",
    "vss": "Factors by very simple structure",
    "variance": "Share of variance explained",
}


def factor_finding(structure: Structure) -> str:
    solution, found = structure.solution, structure.parallel.factors
    text = f"Parallel analysis finds {plural(found, 'factor')}"
    if structure.factor_counts is not None:
        text += f" (so do {percent(structure.factor_counts.get(found, 0))} of bootstrap draws)"
    if solution is None:
        return f"{text}."
    count = solution.loadings.shape[1]
    asked = "" if count == found else ", which was asked for,"
    variance = solution.variance.sum()
    text += f". The {count}-factor solution{asked} explains {variance:.1%} of the variance"
    named = [
        f"{factor.replace('_', ' ')} matches the {group} group"
        for factor, group in solution.names.items()
    ]
    return f"{text}; {series(named)}." if named else f"{text}."


def _order(solution: FactorSolution) -> Array:
    """Illusions by their main factor, then by their loading on it. Those of no factor come last."""
    values = solution.loadings.to_numpy()
    main = main_factors(values)
    return np.lexsort([-abs(values).max(axis=1), main, main == NO_FACTOR])


def factor_section(analysis: Analysis, structure: Structure, solution: FactorSolution) -> Section:
    bootstrap, order = structure.bootstrap, _order(solution)
    values = solution.loadings.iloc[order]
    limits = None if bootstrap is None else interval(bootstrap.loadings)[:, order]
    titles = [solution.label(factor) for factor in values]
    drawn = values.to_numpy(), limits, [analysis.study.label(name) for name in values.index], titles
    text = (
        "A factor is a set of illusions that are strong in the same people. An illusion's loading "
        "says how closely it follows a factor, and its uniqueness is the share of its variance "
        f"that no factor explains. {factor_finding(structure)}"
    )
    caption = f"Loadings, written out where their size is {SALIENT} or more."
    if bootstrap:
        caption += " Lines are 95% intervals." if len(titles) <= plots.MOST_INTERVAL_PANELS else ""
    section = Section("Which illusions go together", [text])
    section.parts.append(Plot("loadings", caption, partial(plots.loadings, *drawn)))
    section.parts.append(_loadings_table(solution, bootstrap, values, limits))
    if len(titles) > 1:
        caption = (
            "The factor map. Colour marks the factor on which an illusion loads most; grey "
            f"illusions have no loading of size {SALIENT} or more."
        )
        section.parts.append(Plot("factor_map", caption, partial(plots.factor_map, *drawn)))
    section.parts.append(_factors_table(solution, bootstrap))
    if bootstrap:
        section.parts.append(Table("loading_intervals", bootstrap.intervals))
        section.parts.append(Table("stability", bootstrap.keeps_factor.to_frame()))
    correlations = solution.factor_correlations.rename_axis("factor")
    oblique = solution.rotation == "oblimin" and len(titles) > 1
    caption = "Correlations between the factors." if oblique else ""
    shown = rounded(correlations).rename(index=heading)
    section.parts.append(Table("factor_correlations", correlations, caption, shown))
    return section


def _loadings_table(
    solution: FactorSolution,
    bootstrap: Bootstrap | None,
    values: pd.DataFrame,
    limits: Array | None,
) -> Table:
    low, high = np.full((2, *values.shape), np.nan) if limits is None else limits
    cells = np.vectorize(with_interval)(values, low, high, 2)
    shown = pd.DataFrame(cells, values.index, [solution.label(factor) for factor in values])
    shown["Uniqueness"] = [
        number(solution.uniqueness[name]) + (" (at its bound)" if name in solution.heywood else "")
        for name in values.index
    ]
    several = values.shape[1] > 1
    rotation = f" after {solution.rotation} rotation" if several else ""
    caption = f"Maximum-likelihood loadings{rotation} (n = {solution.n})"
    caption += ", with 95% bootstrap intervals." if bootstrap else "."
    if bootstrap and several:
        shown["Same factor"] = bootstrap.keeps_factor.map(percent)
        caption += (
            " 'Same factor' is the share of bootstrap draws in which the illusion's largest "
            "loading is on the same factor as here."
        )
    data = solution.loadings.assign(uniqueness=solution.uniqueness)
    return Table("loadings", data, caption, shown, values.clip(-1, 1))


def _factors_table(solution: FactorSolution, bootstrap: Bootstrap | None) -> Table:
    names = pd.Series(solution.names, dtype=object)
    data = pd.DataFrame({"name": names, "variance": solution.variance}, solution.loadings.columns)
    shown = pd.DataFrame({"Variance explained": solution.variance.map("{:.1%}".format)})
    caption = "Each factor's share of the total variance."
    if bootstrap:
        data = data.join(bootstrap.congruence)
        shown["Median congruence"] = data["congruence"]
        shown["Its 5th percentile"] = data["congruence_5th_percentile"]
        caption += (
            " Congruence says how alike the factor's loadings are here and in a bootstrap draw: 1 "
            "is the same pattern, and 0.95 or more counts as equal."
        )
    shown = shown.rename(index=solution.label).rename_axis("factor")
    return Table("factors", data.rename_axis("factor"), caption, shown)


def suggestions(structure: Structure) -> dict[str, str]:
    """Each criterion's number of factors. One that chose the last that it tried might want more."""
    vss = len(structure.vss_values)
    tried = {"map": len(structure.map_values), "vss": vss, "vss_complexity_2": vss}
    return {
        name: f"{count} (the most that it tried)" if count == tried.get(name) else str(count)
        for name, count in structure.suggested.items()
    }


def retention_section(structure: Structure) -> Section:
    suggested, parallel = suggestions(structure), structure.parallel
    counts = structure.factor_counts
    ranks = pd.RangeIndex(1, len(parallel.observed) + 1, name="factors")
    table = pd.DataFrame({"eigenvalue": parallel.observed, "threshold": parallel.thresholds}, ranks)
    vss_1, vss_2 = structure.vss_values.T
    for name, values in {"map": structure.map_values, "vss_1": vss_1, "vss_2": vss_2}.items():
        table[name] = pd.Series(values, ranks[: len(values)])
    headings = {"threshold": "Threshold of noise", "vss_1": "VSS 1", "vss_2": "VSS 2"}
    shown = rounded(table, headings).assign(MAP=table["map"].map(partial(number, digits=4)))
    caption = (
        "Criteria for the number of factors. The lowest MAP and the highest VSS win. VSS 1 and 2 "
        "allow an illusion one factor or two."
    )
    if counts is not None:
        table["bootstrap_share"] = counts.reindex(ranks, fill_value=0)
        shown["Chosen in the bootstrap"] = table["bootstrap_share"].map(percent)
        if 0 in counts:
            caption += f" {percent(counts[0])} of bootstrap draws had no factor."
    text = (
        "Parallel analysis keeps the leading factors that are stronger than those of random data, "
        f"and suggests {suggested['parallel']}. The minimum average partial (MAP) suggests "
        f"{suggested['map']}, and cannot answer 0. Very simple structure (VSS) suggests "
        f"{suggested['vss']}, or {suggested['vss_complexity_2']} if an illusion may have two "
        "factors; it is erratic in samples of this kind."
    )
    plot = Plot(
        "scree",
        f"Each factor's strength, beside thresholds from {parallel.draws} sets of random data.",
        partial(plots.scree, parallel),
    )
    rows = shown.head(max(8, parallel.factors + 1))
    parts: list[str | Table | Plot] = [text, plot, Table("retention", table, caption, rows)]
    return Section("How many factors are there?", parts, diagnostic=True)


def fit_section(analysis: Analysis, structure: Structure) -> Section:
    adequacy, solution, matrix = structure.adequacy, structure.solution, structure.correlations
    items = pd.DataFrame({"kmo": adequacy.kmo_items}, matrix.index)
    text = (
        "The Kaiser-Meyer-Olkin measure (KMO) says from 0 to 1 how well correlations suit a factor "
        f"analysis. It is {adequacy.kmo:.2f}, and lowest for {items['kmo'].idxmin()} "
        f"({items['kmo'].min():.2f}). Bartlett's test that there are no correlations gives "
        f"χ²({adequacy.bartlett_df}) = {adequacy.bartlett_chi2:.1f}, "
        f"{p_phrase(adequacy.bartlett_p)}."
    )
    caption = "Each illusion's KMO."
    if solution and solution.fit["df"] > 0:
        fit = solution.fit
        text += (
            f" The factor model has χ²({fit['df']}) = {fit['chi2']:.1f}, {p_phrase(fit['p'])}, a "
            f"Tucker-Lewis index (TLI) of {number(fit['tli'])}, a root mean square error of "
            f"approximation (RMSEA) of {number(fit['rmsea'], 3)} (90% interval "
            f"{number(fit['rmsea_low'], 3)} to {number(fit['rmsea_high'], 3)}) and a Bayesian "
            f"information criterion (BIC) of {number(fit['bic'], 1)}."
        )
    icc = None if analysis.summary is None else analysis.summary["icc"][matrix.index]
    if solution and icc is not None and icc.notna().any():
        noise = (1 - icc).clip(0, solution.uniqueness)
        items = items.assign(
            uniqueness=solution.uniqueness, reliable=solution.uniqueness - noise, noise=noise
        )
        caption = (
            "Each illusion's KMO, and its uniqueness split into reliable variance of its own and "
            "noise (1 − ICC, up to the uniqueness)."
        )
        share = noise.sum() / solution.uniqueness[noise.notna()].sum()
        where = "" if icc.notna().all() else ", where there is an ICC"
        text += f" Noise makes up {percent(share)} of the uniqueness{where}."
    order = _order(solution) if solution else np.arange(len(matrix))
    labels = [analysis.study.label(name) for name in matrix.index[order]]
    plot = Plot(
        "correlations",
        "Correlations, over people, between the illusions' magnitudes.",
        partial(plots.correlation_matrix, matrix.iloc[order, order].to_numpy(), labels),
    )
    parts: list[str | Table | Plot] = [text, plot, Table("correlations", matrix)]
    parts.append(Table("items", items, caption))
    return Section("Correlations, and how well factors fit them", parts, diagnostic=True)


def sensitivity_section(table: pd.DataFrame) -> Section:
    caption = (
        "The factor analysis under other choices. Congruence says how alike two factors' loadings "
        "are, and 0.95 or more counts as equal. The lowest is given, among those factors that can "
        "be paired with a reported one."
    )
    if "model_order" in table:
        caption += " Models are ordered by their mean score on the factors."
    if table["note"].str.contains("Heywood").any():
        caption += " In a Heywood case a uniqueness falls to zero, a sign of too many factors."
    headings = {"parallel_analysis": "Factors by parallel analysis", "factors": "Factors fitted"}
    shown = rounded(table, headings).rename(index=heading)
    if not table["note"].any():
        del shown["Note"]
    return Section("Would other choices matter?", [Table("sensitivity", table, caption, shown)])


def published_section(analysis: Analysis, structure: Structure, paper: Paper) -> Section | None:
    theirs = paper.dataset.factor_summary
    if theirs is None or not paper.is_replicated:
        return None
    ruled_out = sum(exclusion.reason in analysis.rules for exclusion in analysis.exclusions)
    ours = structure.suggested | {
        "recruited": analysis.sessions + ruled_out,
        "kept": analysis.people,
        "kmo": structure.adequacy.kmo,
        "variance": structure.solution.variance.sum() if structure.solution else np.nan,
    }
    rows = [(ours[name], value) for name, value in theirs.items()]
    table = pd.DataFrame(rows, pd.Index(theirs, name="quantity"), ["here", "published"], object)
    shown = rounded(table).rename(index=_PUBLISHED_QUANTITIES)
    caption = (
        f"This factor analysis beside that of {paper.authors}. If you have their loadings, "
        "lightness compare sets them against these."
    )
    return Section("Beside the published factors", [Table("published", table, caption, shown)])
