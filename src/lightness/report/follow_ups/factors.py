"""Factor scores with their reliability, and the confirmatory model."""

import pandas as pd

from lightness.analysis.confirmatory import Confirmatory
from lightness.analysis.factor_scores import ALL_ILLUSIONS
from lightness.analysis.factors import SALIENT, FactorSolution
from lightness.report.document import Section, Table, number, p_phrase, plural, rounded, series
from lightness.report.follow_ups.parts import Parts, intervals

_FEW_FOR_CONFIRMATION = 100
_MCDONALD = "McDonald, R. P. (1999). Test theory: A unified treatment. Lawrence Erlbaum."
_HU_BENTLER = (
    "Hu, L., & Bentler, P. M. (1999). Cutoff criteria for fit indexes in covariance structure "
    "analysis: Conventional criteria versus new alternatives. Structural Equation Modeling, "
    "6, 1–55."
)


def add_factor_scores(
    parts: Parts, scores: pd.DataFrame, omega: pd.DataFrame, solution: FactorSolution
) -> None:
    parts.private["factor_scores"] = scores.sort_index().rename_axis("participant").reset_index()
    text = (
        "factor_scores.csv places each person on each factor. Determinacy is the correlation "
        "between those scores and the factor itself. Omega and alpha are the reliability of a "
        "plain sum of standardised magnitudes."
    )
    caption = (
        f"A factor's sum is over the illusions that load most on it, by {SALIENT} or more, "
        "and needs three. They were chosen in these data, so a new sample will give less."
    )
    labels = {factor: solution.label(factor) for factor in solution.loadings}
    shown = rounded(omega).rename(index=labels | {ALL_ILLUSIONS: ALL_ILLUSIONS.capitalize()})
    table = Table("omega", omega, caption, shown)
    parts.sections.append(Section("How well each person's factors are measured", [text, table]))
    parts.methods.append(
        "Factor scores were found by the regression method, and the reliability of each factor's "
        "illusions is omega total (McDonald, 1999)."
    )
    parts.cite(_MCDONALD)


def add_confirmatory(parts: Parts, model: Confirmatory, people: int) -> None:
    text = (
        "The confirmatory model has one factor for each group of the study file. An illusion loads "
        "on its own group's factor alone, and the factors may correlate. It leaves out any "
        "illusion that has no group, or that most people lack."
    )
    if model.n < people:
        text += (
            f" It also leaves out {plural(people - model.n, 'person', 'people')} with empty cells."
        )
    section = Section("Do the study's groups fit?", [text])
    parts.sections.append(section)
    parts.methods.append(
        "A confirmatory model with one factor for each group of illusions, and correlated factors, "
        f"was fitted by maximum likelihood to the {model.n} people with complete data."
    )
    if model.loadings is None or model.factor_correlations is None:
        parts.findings.append(f"The confirmatory model has no solution: {series(model.problems)}.")
        section.parts.append(parts.findings[-1])
        return

    parts.findings.append(_finding(model))
    if model.n < people:
        parts.findings[-1] += (
            f" It was fitted to the {model.n} of {people} people with no empty cell."
        )
    if model.problems:
        section.parts.append(f"The solution is improper: {series(model.problems)}.")
    if model.n < _FEW_FOR_CONFIRMATION:
        parts.notes.append(
            f"With {model.n} people, the confirmatory model's test and indices are unreliable."
        )
    fit = pd.DataFrame([model.fit | {"improper": "; ".join(model.problems)}])
    headings = {"chi2": "χ²", "cfi": "CFI", "tli": "TLI", "srmr": "SRMR"}
    shown = rounded(fit[["chi2", "df", "p", "n"]], headings)
    for name in ("cfi", "tli", "srmr"):
        shown[headings[name]] = number(float(model.fit[name]), 3)
    shown["RMSEA [90%]"] = intervals(fit, "rmsea", "rmsea_low", "rmsea_high")
    caption = (
        "The model's fit. A small p rejects it. CFI and TLI from 0.95, RMSEA to 0.06 and SRMR to "
        "0.08 are commonly called good (Hu & Bentler, 1999)."
    )
    shown = shown.set_axis(pd.Index(["groups"], name="model"))
    section.parts.append(Table("confirmatory", fit, caption, shown))
    parts.cite(_HU_BENTLER)

    loadings, pairs = model.loadings, model.factor_correlations
    shown = rounded(loadings[["factor", "uniqueness"]])
    shown.insert(1, "Loading", intervals(loadings, "loading"))
    caption = "Standardised loadings, with 95% intervals."
    if (loadings["factor"].value_counts() == 1).any():
        caption += " An illusion that is alone in its group is taken to be its factor."
    section.parts.append(Table("confirmatory_loadings", loadings, caption, shown))
    if len(pairs):
        shown = pd.DataFrame({"r": intervals(pairs, "r")}, pairs.index)
        caption = "Correlations between the groups' factors, with 95% intervals."
        section.parts.append(Table("confirmatory_correlations", pairs, caption, shown))
    if model.omega is not None and model.scores is not None:
        caption = "Omega: the reliability of the sum of a group's standardised magnitudes."
        section.parts.append(Table("confirmatory_omega", model.omega.to_frame(), caption))
        scores = model.scores.sort_index().rename_axis("participant")
        parts.private["confirmatory_scores"] = scores.reset_index(allow_duplicates=True)


def _finding(model: Confirmatory) -> str:
    fit = model.fit
    if model.problems:
        return (
            f"The confirmatory model's solution is improper: {series(model.problems)}. Its fit "
            "does not support the groups."
        )
    if fit["df"] == 0:
        return "The confirmatory model has no degrees of freedom, so its fit cannot be tested."
    cfi, rmsea, srmr = (number(float(fit[name]), 3) for name in ("cfi", "rmsea", "srmr"))
    return (
        f"The confirmatory model of the study's groups has χ²({fit['df']}) = "
        f"{number(float(fit['chi2']))}, {p_phrase(fit['p'])}, CFI {cfi}, RMSEA {rmsea} and "
        f"SRMR {srmr}."
    )
