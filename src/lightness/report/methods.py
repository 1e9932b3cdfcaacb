"""A methods paragraph, written from the recorded settings and counts."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from lightness import published
from lightness.report.document import plural
from lightness.report.output import versions
from lightness.scoring.scores import Scores

if TYPE_CHECKING:
    from lightness.commands.analyze.steps import Analysis


_REFERENCES = {
    "Kobayashi": published.KOBAYASHI_SHAPIRO,
    "Murray": published.MURRAY,
    "Blakeslee": "Blakeslee, B., & McCourt, M. E. (1999). Vision Research, 39, 4361–4377.",
    "Robinson": "Robinson, A. E., Hammon, P. S., & de Sa, V. R. (2007). Vision Research, 47, "
    "1631–1644.",
    "Shapiro & Lu": "Shapiro, A., & Lu, Z.-L. (2011). Psychological Science, 22, 1452–1459.",
    "McCann": "McCann, J. J. (1999). Proceedings of the IS&T/SID Seventh Color Imaging Conference, "
    "1–8.",
    "Shrout": "Shrout, P. E., & Fleiss, J. L. (1979). Psychological Bulletin, 86, 420–428.",
    "Horn": "Horn, J. L. (1965). Psychometrika, 30, 179–185.",
    "Schmittwilken": "Schmittwilken, L., Maertens, M., & Vincent, J. (2023). Journal of Open "
    "Source Software, 8(86), 5321.",
}
_MODELS = {
    "odog": "ODOG (Blakeslee & McCourt, 1999)",
    "lodog": "LODOG (Robinson et al., 2007)",
    "flodog": "FLODOG (Robinson et al., 2007)",
    "highpass": "the high-pass model (Shapiro & Lu, 2011)",
    "retinex": "retinex (McCann, 1999)",
    "mir": "MIR (Murray, 2020) at its energy's minimum, in an extension to any image size",
    "mir-bp": "MIR (Murray, 2020) by belief propagation",
}
_RUNNERS = {
    "lab": "in the lab with PsychoPy",
    "browser": "in a browser",
}


def references(methods: str) -> list[str]:
    return sorted(reference for name, reference in _REFERENCES.items() if name in methods)


def software_sentence() -> str:
    found = versions()
    libraries = ", ".join(f"{name} {found[name]}" for name in ("numpy", "scipy", "pandas"))
    return (
        f"The software was lightness {found['lightness']} ({libraries}), with stimupy "
        f"{found['stimupy']} (Schmittwilken et al., 2023)."
    )


def models_sentences(scores: Scores) -> str:
    names = ", ".join(_MODELS.get(name, name) for name in scores.table.index)
    text = f"We scored {names}. {scores.reading.description} {scores.basis.description}"
    if scores.basis.uniqueness is not None:
        change = {"paper": "", "clipped": "clipped at zero and ", "squared": "squared and "}[
            scores.basis.weighting
        ]
        text += (
            f" FBM scores (Kobayashi & Shapiro, 2025) sum the loadings, {change}scaled to sum to "
            "one on each factor, of the illusions whose direction a model predicts."
        )
    if scores.tests is not None:
        text += " Figures and pairs were tested as in Table 1 of Murray (2020)."
    return text


def analysis_methods(analysis: Analysis) -> str:
    sentences = [
        _sample(analysis),
        _choices() if analysis.choices else _magnitudes(analysis),
        _factors(analysis),
    ]
    sentences += [models_sentences(analysis.scores) if analysis.scores else "", software_sentence()]
    return " ".join(filter(None, sentences))


def _sample(analysis: Analysis) -> str:
    study, sessions = analysis.study, analysis.data.sessions
    reasons = Counter(exclusion.reason for exclusion in analysis.exclusions)
    complete = analysis.people + reasons.pop("outlier", 0) + reasons.pop("filler", 0)
    who = plural(complete, "simulated observer" if analysis.data.simulated else "participant")
    if not sessions:
        return (
            "The data were magnitudes of "
            f"{plural(len(study.names('illusion', 'control')), 'figure')} from {who}."
        )
    task = (
        "an adjustment task after Kobayashi & Shapiro (2025)"
        if study.task == "adjustment"
        else "a forced-choice task after Murray (2020)"
    )
    used = [session for session in sessions if session.file.used]
    places = [
        words
        for runner, words in _RUNNERS.items()
        if any(s.facts["runner"] == runner for s in used)
    ]
    if not places:
        task = task.partition(" after")[0]
    text = f"{who} completed {task} on {plural(len(study.names()), 'figure')}"
    text += f", {' or '.join(places)}." if places else "."
    if redrawn := sum(entry.redrawn for entry in study.settings.stimuli):
        text += (
            f" {plural(redrawn, 'figure')} {'was' if redrawn == 1 else 'were'} redrawn from "
            "published descriptions."
        )
    gammas = {s.facts["display_source"] for s in used} & {"assumed", "measured", "estimated"}
    if gammas and not analysis.data.simulated:
        words = (
            f"assumed to be {study.settings.display.gamma:g}" if g == "assumed" else g
            for g in sorted(gammas)
        )
        text += f" Display gamma was {' or '.join(words)}."
    if reasons:
        rule = {
            "first": "Each id's first complete session",
            "last": "Each id's last complete session",
            "separate": "Every complete session",
        }
        text += (
            f" {rule[analysis.options.repeats]} was used, which left out "
            f"{plural(reasons.total(), 'other')}."
        )
    return text


def _choices() -> str:
    return (
        "An answer of 'same' counted half. Each observer's share of expected answers was tested "
        "against 0.5 by two-sided t and sign tests over observers, without correction."
    )


def _magnitudes(analysis: Analysis) -> str:
    rules, reasons = (
        analysis.study.settings.analysis,
        Counter(e.reason for e in analysis.exclusions),
    )
    text = ""
    if analysis.data.sessions:
        unit = "linear luminance, with white at 255" if rules.unit == "luminance" else "grey codes"
        text = (
            "A magnitude was the mean setting for the target expected to look lighter minus that "
            f"for the other, in {unit}. "
        )
    dropped = []
    if analysis.options.exclusions and rules.outlier_sd:
        dropped.append(f"{reasons['outlier']} who lay beyond {rules.outlier_sd:g} SD on any figure")
    if analysis.options.exclusions and rules.filler_rule and analysis.study.names("filler"):
        dropped.append(f"{reasons['filler']} whose filler difference was negative")
    text += (
        f"We excluded {' and then '.join(dropped)}, leaving {analysis.people}."
        if dropped
        else "Nobody was excluded for their answers."
    )
    if analysis.summary is not None and analysis.summary["icc"].notna().any():
        text += " Reliability was ICC(2,k) over the two rotations (Shrout & Fleiss, 1979)."
    return text


def _factors(analysis: Analysis) -> str:
    structure, solution = analysis.structure, analysis.solution
    if structure is None:
        return ""
    text = (
        f"Parallel analysis (Horn, 1965; 95th percentile of {structure.parallel.draws} normal "
        f"samples) of {len(structure.correlations)} illusions suggested "
        f"{plural(structure.parallel.factors, 'factor')}."
    )
    if solution:
        count = solution.loadings.shape[1]
        text += (
            f" We extracted {count} by maximum likelihood"
            + f", with {solution.rotation} rotation" * (count > 1)
            + "."
        )
    if structure.bootstrap:
        text += (
            f" Intervals are 95% percentile intervals from {analysis.options.bootstrap} bootstrap "
            f"samples of people ({structure.bootstrap.failed} failed to converge), each rotated "
            "anew and matched to the sample's factors."
        )
    return f"{text} The random seed was {analysis.options.seed}."
