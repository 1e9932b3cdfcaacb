"""The report of ``analyze``: findings first, checks after. It goes by the parts a result has."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import pandas as pd

from lightness.data.sessions import Exclusion
from lightness.report import factor_sections as factors
from lightness.report import magnitude_sections as magnitudes
from lightness.report.choice_section import choice_findings, choice_section
from lightness.report.document import Document, Section
from lightness.report.follow_ups import follow_up_parts
from lightness.report.methods import analysis_methods
from lightness.report.model_methods import model_record, model_references, models_sentences
from lightness.report.model_sections import model_finding, model_sections
from lightness.report.paper import Paper, paper_of
from lightness.report.references import references
from lightness.report.sample import Sample

if TYPE_CHECKING:
    from lightness.commands.analyze.result import Analysis

_FILE_COLUMNS = ("name", "used", "reason", "detail", "problem")


def analysis_report(analysis: Analysis) -> Document:
    study, structure, scores = analysis.study, analysis.structure, analysis.scores
    sample, paper, follow_ups = Sample(analysis), paper_of(study), follow_up_parts(analysis)
    findings, notes = [sample.finding()], [*sample.notes(), *analysis.notes]
    sections: list[Section | None] = [sample.section()]
    if analysis.choices:
        findings += choice_findings(analysis.choices, study)
        sections.append(choice_section(analysis.choices, study, paper))
    if analysis.magnitudes is not None and (summary := analysis.summary) is not None:
        findings += magnitudes.magnitude_findings(analysis, summary)
        notes += magnitudes.magnitude_notes(analysis, summary)
        sections.append(magnitudes.magnitude_section(analysis, analysis.magnitudes, summary, paper))
    if structure:
        findings.append(factors.factor_finding(structure))
        if structure.solution:
            sections.append(factors.factor_section(analysis, structure, structure.solution))
        sections += [factors.retention_section(structure), factors.fit_section(analysis, structure)]
    findings += follow_ups.findings
    sections += follow_ups.sections
    if scores:
        findings.append(model_finding(scores))
        sections += model_sections(scores)
    if analysis.sensitivity is not None:
        sections.append(factors.sensitivity_section(analysis.sensitivity))
    if structure and paper:
        sections.append(factors.published_section(analysis, structure, paper))
    sections.append(magnitudes.viewing_section(analysis))

    models = models_sentences(scores) if scores else ""
    methods = analysis_methods(analysis, follow_ups.methods, models)
    cited = [*follow_ups.references, *(model_references(scores) if scores else [])]
    return Document(
        *_titles(analysis, paper),
        findings,
        sorted(filter(None, sections), key=lambda section: section.diagnostic),
        notes=list(dict.fromkeys(notes + follow_ups.notes)),
        simulated=analysis.data.simulated,
        record=_record(analysis),
        private=_private_tables(analysis) | follow_ups.private,
        methods=methods,
        references=references(f"{methods} {paper.authors if paper else ''}", cited),
        label=study.label,
    )


def _titles(analysis: Analysis, paper: Paper | None) -> tuple[str, str]:
    settings = analysis.study.settings
    plain, subtitle = f"Results: {settings.name}", "Analysed with lightness."
    if paper and paper.has_stale_title():
        return plain, f"{subtitle} It is adapted from {paper.authors}."
    return settings.title or plain, f"{subtitle} {settings.note}".strip()


def _private_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    files = [[getattr(file, name) for name in _FILE_COLUMNS] for file in analysis.data.files]
    tables = {
        "exclusions": pd.DataFrame(sorted(analysis.exclusions), columns=list(Exclusion._fields)),
        "files": pd.DataFrame(files, columns=["file", *_FILE_COLUMNS[1:]]),
        "trials": analysis.trials,
        "by_person": analysis.by_person,
    }
    if analysis.choices:
        tables["choices"] = analysis.choices.by_person.reset_index()
    if analysis.magnitudes is not None:
        tables["magnitudes"] = analysis.magnitudes.sort_index().reset_index()
    return {name: table for name, table in tables.items() if table is not None}


def _record(analysis: Analysis) -> dict[str, Any]:
    structure, solution, scores = analysis.structure, analysis.solution, analysis.scores
    record = {
        "study": analysis.study.settings.model_dump(
            mode="json", include={"name", "task", "published", "analysis", "scoring"}
        ),
        "settings": analysis.options.model_dump(mode="json"),
        "files": Counter("used" if file.used else file.reason for file in analysis.data.files),
        "kept": analysis.people,
        "sessions": analysis.sessions,
        "excluded": Counter(exclusion.reason for exclusion in analysis.exclusions),
        "rules": analysis.rules,
        "recorded_viewing": analysis.recorded_viewing and analysis.recorded_viewing._asdict(),
    }
    if analysis.choices:
        record["side_bias"] = analysis.choices.side_bias.to_dict()
    if structure:
        record["adequacy"] = structure.adequacy._asdict()
        record["suggested_factors"] = structure.suggested
        record["parallel_draws"] = structure.parallel.draws
    if solution:
        record["factors"] = solution.loadings.shape[1]
        record["fit"] = solution.fit
        record["heywood"] = solution.heywood
        record["variance_explained"] = solution.variance.sum()
        record["improved_by_restart"] = solution.improved_by_restart
    if structure and structure.bootstrap and structure.factor_counts is not None:
        record["bootstrap"] = {
            "failed": structure.bootstrap.failed,
            "factor_counts": structure.factor_counts.to_dict(),
        }
    if scores:
        record |= model_record(scores)
    return record
