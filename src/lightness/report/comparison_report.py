"""The report of ``compare``."""

from functools import partial

from lightness.analysis.comparison import EQUAL, SIMILAR, Comparison
from lightness.report import comparison_plots
from lightness.report.document import Document, Plot, Section, Table


def comparison_report(comparison: Comparison, names: tuple[str, str]) -> Document:
    findings = [
        f"{factor} matches {row['second']} with a congruence of {row['congruence']:.2f}: "
        f"{row['verdict']}."
        for factor, row in comparison.matches.iterrows()
    ]
    caption = (
        f"Factors paired for the most congruence. From {SIMILAR} they count as similar and from "
        f"{EQUAL} as equal."
    )
    draw = partial(
        comparison_plots.compared_loadings, comparison.first, comparison.second, comparison.matches
    )
    parts: list[str | Table | Plot] = [
        Table("matches", comparison.matches, caption),
        Plot("comparison", "Each illusion's loading on the paired factors.", draw),
        Table(
            "congruence", comparison.congruence, "Tucker's congruence between every two factors."
        ),
    ]
    return Document(
        "Two factor solutions compared",
        f"First: {names[0]}. Second: {names[1]}. They share {len(comparison.first)} illusions.",
        findings,
        [Section("Congruence", parts)],
        simulated=comparison.simulated,
        record={"shared_illusions": list(comparison.first.index)},
    )
