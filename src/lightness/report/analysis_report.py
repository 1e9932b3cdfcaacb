"""The report of ``analyze``: findings first, diagnostics after."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from lightness import published
from lightness.analysis.choices import Choices
from lightness.analysis.viewing import CONDITIONS, viewing_effects
from lightness.data.sessions import Exclusion
from lightness.report import factor_sections as factors
from lightness.report import people_plots as plots
from lightness.report.document import (
    Document,
    Plot,
    Section,
    Table,
    heading,
    p_phrase,
    plural,
    rounded,
    with_interval,
)
from lightness.report.methods import analysis_methods, references
from lightness.report.model_sections import model_finding, model_sections

if TYPE_CHECKING:
    from lightness.commands.analyze.steps import Analysis


def analysis_report(analysis: Analysis) -> Document:
    study, structure, scores = analysis.study, analysis.structure, analysis.scores
    total = analysis.people + len(analysis.exclusions)
    findings = [f"{analysis.people} of {plural(total, 'session')} are analysed."]
    if reasons := Counter(exclusion.reason for exclusion in analysis.exclusions):
        counts = ", ".join(f"{count} {reason}" for reason, count in reasons.items())
        findings[0] += f" Left out: {counts} (see exclusions.csv)."
    sections: list[Section | None] = [_people(analysis)]
    private = {
        "exclusions": pd.DataFrame(sorted(analysis.exclusions), columns=list(Exclusion._fields)),
        "files": pd.DataFrame(map(asdict, analysis.data.files)).rename(columns={"name": "file"}),
    }
    if analysis.choices:
        sections.append(_choices(analysis, analysis.choices, findings))
        private["choices"] = analysis.choices.by_person.reset_index()
    if analysis.summary is not None and analysis.magnitudes is not None:
        sections.append(_magnitudes(analysis, analysis.magnitudes, analysis.summary, findings))
        private["magnitudes"] = analysis.magnitudes.sort_index().reset_index()
    if structure:
        findings.append(factors.factor_finding(structure))
        if structure.solution:
            sections.append(factors.factor_section(analysis, structure, structure.solution))
        sections += [
            factors.retention_section(analysis, structure),
            factors.fit_section(analysis, structure),
        ]
    if scores:
        findings.append(model_finding(scores))
        sections += model_sections(scores)
    if analysis.sensitivity is not None:
        caption = (
            "The analysis under other choices. Congruence is the lowest among the factors matched "
            "to those reported; 0.95 or more counts as equal. Any models are ordered by their mean "
            "FBM score."
        )
        sections.append(
            Section(
                "Would other choices matter?", [Table("sensitivity", analysis.sensitivity, caption)]
            )
        )
    if structure:
        sections.append(factors.published_section(analysis, structure))
    sections.append(_viewing(analysis))
    methods = analysis_methods(analysis)
    return Document(
        study.settings.title or study.name,
        " ".join([f"Study {study.name}, analysed with lightness.", study.settings.note]),
        findings,
        sorted(filter(None, sections), key=lambda section: section.diagnostic),
        analysis.notes,
        analysis.data.simulated,
        _record(analysis),
        private,
        methods,
        references(methods),
        study.label,
    )


def _record(analysis: Analysis) -> dict[str, Any]:
    structure, solution, scores = analysis.structure, analysis.solution, analysis.scores
    record = {
        "study": analysis.study.settings.model_dump(
            mode="json", include={"name", "task", "published", "analysis", "scoring"}
        ),
        "settings": analysis.options.model_dump(),
        "files": Counter("used" if file.used else file.reason for file in analysis.data.files),
        "kept": analysis.people,
        "excluded": Counter(exclusion.reason for exclusion in analysis.exclusions),
    }
    if analysis.choices:
        record["side_bias"] = analysis.choices.side_bias.to_dict()
    if structure:
        record |= {
            "adequacy": structure.adequacy._asdict(),
            "suggested_factors": structure.suggested,
        }
        record["parallel_draws"] = structure.parallel.draws
    if solution:
        record |= {
            "factors": solution.loadings.shape[1],
            "fit": solution.fit,
            "heywood": solution.heywood,
        }
        record |= {
            "variance_explained": solution.variance.sum(),
            "improved_by_restart": solution.improved_by_restart,
        }
    if structure and structure.bootstrap and structure.factor_counts is not None:
        record["bootstrap"] = {
            "failed": structure.bootstrap.failed,
            "factor_counts": structure.factor_counts.to_dict(),
        }
    if scores:
        record |= {"reading": scores.reading.description, "tau_ceiling": scores.ceiling}
    return record


def _people(analysis: Analysis) -> Section:
    reasons = Counter(exclusion.reason for exclusion in analysis.exclusions)
    words = {
        "outlier": f"Beyond {analysis.study.settings.analysis.outlier_sd:g} SD",
        "filler": "Failed the filler",
    }
    steps = {"Sessions found": analysis.people + reasons.total()}
    steps |= {words.get(reason, heading(reason)): count for reason, count in reasons.items()} | {
        "Analysed": analysis.people
    }
    files = analysis.data.files
    text = f"Files used: {sum(file.used for file in files)} of {len(files)}, as files.csv lists."
    flow = pd.DataFrame({"sessions": steps}).rename_axis("step")
    plot = Plot(
        "exclusion_flow",
        "Sessions left out, in the order in which the rules apply.",
        partial(plots.exclusion_flow, steps),
    )
    return Section("People", [text, plot, Table("exclusion_flow", flow)])


def _magnitudes(
    analysis: Analysis, table: pd.DataFrame, summary: pd.DataFrame, findings: list[str]
) -> Section:
    study = analysis.study
    illusions = summary.loc[study.names("illusion")]
    expected = ((illusions["p"] < 0.05) & (illusions["mean"] > 0)).sum()
    finding = (
        f"{expected} of {plural(len(illusions), 'illusion')} go the expected way at p < 0.05, "
        "uncorrected."
    )
    if illusions["icc"].notna().any():
        finding += f" The median ICC is {illusions['icc'].median():.2f}."
    findings.append(finding)

    shown = rounded(summary[["mean", "sd", "t", "p", "icc"]])
    shown["Mean"] = [with_interval(*row) for row in summary[["mean", "low", "high"]].to_numpy()]
    paper = published.magnitudes(study.settings.published)
    if paper is not None:
        names = {"mean": "Published mean", "sd": "Published SD", "icc": "Published ICC"}
        shown = shown.join(rounded(paper.reindex(summary.index)[list(names)], names))
    roles = pd.Series({name: entry.role for name, entry in study.entries.items()}).replace(
        "illusion", ""
    )
    shown["Note"] = roles.mask(summary["reversed"], "reversed")
    labels = [study.label(name) for name in table]
    draw = partial(
        plots.magnitudes,
        table,
        summary.loc[table.columns],
        None if paper is None else paper["mean"],
        labels,
    )
    caption = (
        "Magnitudes with 95% intervals, t-tests against zero, and ICC(2,k) over rotations (n = "
        f"{len(table)})."
    )
    plot = Plot(
        "magnitudes", "Each person's magnitudes. A positive one goes the expected way.", draw
    )
    return Section("Magnitudes", [plot, Table("summary", summary, caption, shown)])


def _choices(analysis: Analysis, choices: Choices, findings: list[str]) -> Section:
    table, bias = choices.proportions, choices.side_bias
    findings.append(
        f"The expected answer is above chance for {(table['low'] > 0.5).sum()} of {len(table)} "
        "figures and pairs, by its 95% interval."
    )
    findings.append(
        f"Side bias: the share of 'left' is {with_interval(*bias[['proportion', 'low', 'high']])}, "
        f"sign test {p_phrase(bias['sign_p'])}."
    )
    paper = published.proportions(analysis.study.settings.published)
    if paper is not None:
        table = table.assign(published=paper)
    caption = (
        "The share of expected answers ('same' counts half), with t and sign tests against chance "
        "over observers."
    )
    plot = Plot(
        "proportions",
        "As in Murray's Figure 4: single figures above the dashed line, pairs below.",
        partial(plots.proportions, table, paper, len(analysis.study.names())),
    )
    return Section("Choices", [plot, Table("proportions", table, caption)])


def _viewing(analysis: Analysis) -> Section | None:
    conditions, table = analysis.viewing, analysis.magnitudes
    if conditions is None or table is None or conditions.empty:
        return None
    effects = viewing_effects(table, conditions)
    groups = pd.Series(analysis.study.groups, dtype=object)
    means = {str(group): table[names.index].mean(axis=1) for group, names in groups.groupby(groups)}
    draw = partial(
        plots.viewing,
        conditions.rename(columns=CONDITIONS),
        means or {"all illusions": table.mean(axis=1)},
    )
    cells = rounded(effects)
    cells = (
        (cells["ρ"] + " (" + cells["p"] + ")")
        .to_frame("cell")
        .assign(condition=effects["condition"].map(CONDITIONS))
    )
    shown = (
        cells.pivot(columns="condition", values="cell")
        .loc[table.columns]
        .rename_axis(index="illusion", columns=None)
    )
    counts = ", ".join(
        f"{CONDITIONS[name].lower()} for {count} people"
        for name, count in conditions.count().items()
    )
    caption = "Spearman's ρ between each magnitude and the viewing conditions, with uncorrected p."
    plot = Plot("viewing", "Each person's mean magnitude against their viewing conditions.", draw)
    return Section(
        "Screens", [f"Known: {counts}.", plot, Table("viewing", effects, caption, shown)], True
    )
