"""The report of ``compare``."""

from functools import partial

from lightness._util.errors import listing
from lightness.analysis.comparison import EQUAL, SIMILAR, UNMATCHED, ComparedLoadings
from lightness.report.comparison_plots import compared_loadings
from lightness.report.document import (
    Document,
    Plot,
    Section,
    Table,
    heading,
    number,
    plural,
    rounded,
)
from lightness.report.references import references

_DIGITS = 3  # with two, 0.947 would read as 0.95 and yet not be equal


def comparison_report(
    compared: ComparedLoadings, names: tuple[str, str], simulated: bool
) -> Document:
    methods = (
        f"We compared the two solutions on the {len(compared.first)} illusions that they share, by "
        "Tucker's congruence coefficient. Factors were paired off for the greatest total "
        "congruence, and reflected where needed, but not rotated toward each other. From "
        f"{SIMILAR} a pair counted as similar, and from {EQUAL} as equal (Lorenzo-Seva & ten "
        "Berge, 2006)."
    )
    text = (
        "Congruence says how alike two factors' loadings are: 1 is the same pattern, and 0 is no "
        f"likeness. From {SIMILAR} two factors count as similar, and from {EQUAL} as equal."
    )
    matches = compared.matches
    shown = rounded(matches).rename(index=heading)
    shown["Second"] = [heading(name) for name in matches["second"]]
    shown["Congruence"] = [number(value, _DIGITS) for value in matches["congruence"]]
    every_pair = rounded(compared.congruence).rename(index=heading)
    parts: list[str | Table | Plot] = [
        text,
        Table("matches", matches, "Factors paired for the most congruence.", shown),
        Plot(
            "comparison",
            "Each illusion's loading on the paired factors. On the line the two are the same.",
            partial(compared_loadings, compared),
        ),
        Table(
            "congruence",
            compared.congruence,
            "Congruence between each factor of the first (rows) and each of the second (columns).",
            every_pair,
        ),
    ]
    unshared = {"first": compared.only_in_first, "second": compared.only_in_second}
    return Document(
        "Two factor solutions compared",
        f"First: {names[0]}. Second: {names[1]}. They share {len(compared.first)} illusions.",
        [_overall(compared), *_factor_findings(compared)],
        [Section("How alike the factors are", parts)],
        notes=[
            f"Only the {which} has {listing(illusions)}, so the comparison says nothing of them."
            for which, illusions in unshared.items()
            if illusions
        ],
        simulated=simulated,
        record={"shared_illusions": list(compared.first.index)},
        methods=methods,
        references=references(methods),
    )


def _overall(compared: ComparedLoadings) -> str:
    first, second = compared.congruence.shape
    if first != second:
        return (
            f"The solutions differ: the first has {plural(first, 'factor')} and the second "
            f"{second}."
        )
    equal = (compared.matches["verdict"] == "equal").sum()
    return f"Both have {plural(first, 'factor')}, and {equal} of them can be paired as equal."


def _factor_findings(compared: ComparedLoadings) -> list[str]:
    findings = []
    for row in compared.matches.itertuples():
        if row.verdict == UNMATCHED:
            factor, which = (row.Index, "first") if row.Index else (row.second, "second")
            findings.append(f"{heading(factor)} of the {which} has no counterpart.")
        else:
            findings.append(
                f"{heading(row.Index)} of the first and {heading(row.second)} of the second have a "
                f"congruence of {number(row.congruence, _DIGITS)}: {row.verdict}."
            )
    return findings
