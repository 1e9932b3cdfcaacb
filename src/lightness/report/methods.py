"""A methods section, which says only what the data and the settings record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from lightness.report.document import plural, series
from lightness.report.factor_sections import suggestions
from lightness.report.magnitude_sections import UNITS, figures_with_fewer_people
from lightness.report.output import versions
from lightness.report.sample import Sample

if TYPE_CHECKING:
    from lightness.commands.analyze.result import Analysis

_RUNNERS = {"lab": "in the lab with PsychoPy (Peirce et al., 2019)", "browser": "in a browser"}
_GAMMA_SOURCES = {
    "assumed": "assumed",
    "measured": "measured with a photometer",
    "estimated": "estimated by eye",
}
_BRIEF_SESSION_S = 120


def software_sentence(with_stimupy: bool = True) -> str:
    found = versions()
    libraries = ", ".join(f"{name} {found[name]}" for name in ("numpy", "scipy", "pandas"))
    text = f"The software was lightness {found['lightness']} ({libraries})"
    stimupy = f", with stimupy {found['stimupy']} (Schmittwilken et al., 2023)"
    return f"{text}{stimupy if with_stimupy else ''}."


def analysis_methods(analysis: Analysis, follow_ups: Sequence[str], models: str) -> str:
    """``follow_ups`` and ``models`` are the sentences about those parts."""
    sample, facts = Sample(analysis), analysis.facts
    has_pictures = any(entry.has_picture for entry in analysis.study.entries.values())
    paragraphs = {
        "Participants": [sample.participants(), sample.exclusions()],
        "Stimuli": [_figures(analysis), *([] if facts is None else _display(analysis, facts))],
        "Procedure": [] if facts is None else _procedure(analysis, facts),
        "Analysis": [*_measures(analysis), *_factors(analysis), *follow_ups],
        "Models": [models],
        "Software": [
            software_sentence(with_stimupy=has_pictures),
            f"The random seed was {analysis.options.seed}.",
        ],
    }
    texts = {title: " ".join(filter(None, sentences)) for title, sentences in paragraphs.items()}
    return "\n\n".join(f"{title}. {text}" for title, text in texts.items() if text)


def _figures(analysis: Analysis) -> str:
    study = analysis.study
    entries = study.entries.values()
    roles = Counter(entry.role for entry in entries)
    text = f"We analysed {plural(len(entries), 'figure')}"
    if set(roles) != {"illusion"}:
        text += f": {series(plural(count, role) for role, count in roles.items())}"
    sentences = [f"{text}."]
    if roles["filler"]:
        sentences.append("A filler's targets really differ, so it serves as a check of attention.")
    conditions = study.conditions.loc[[bool(entry.condition) for entry in entries]]
    for stimulus, rows in conditions.groupby("stimulus", sort=False):
        variables = rows.drop(columns="stimulus").dropna(axis="columns", how="all")
        levels = series(f"{name} ({_levels(variables[name])})" for name in variables)
        which = "There were" if len(rows) == len(entries) else f"{stimulus} had"
        sentences.append(f"{which} {plural(len(rows), 'condition')} of {levels}.")
    if redrawn := sum(entry.redrawn for entry in entries):
        verb = "was" if redrawn == 1 else "were"
        sentences.append(f"{plural(redrawn, 'figure')} {verb} redrawn from published descriptions.")
    if analysis.options.ignore:
        sentences.append(f"We did not analyse {series(analysis.options.ignore)}.")
    return " ".join(sentences)


def _levels(values: pd.Series) -> str:
    return ", ".join(f"{v:g}" if isinstance(v, float) else str(v) for v in values.dropna().unique())


def _numbers(facts: pd.DataFrame, column: str) -> pd.Series:
    """Those sessions' values that are known."""
    return pd.to_numeric(facts.reindex(columns=[column])[column], errors="coerce").dropna()


def _spread(values: pd.Series, unit: str = "", digits: int = 3) -> str:
    """As in "57 cm", or "a median of 57 cm (range 40 to 81)"."""
    low, middle, high = (f"{float(f'{v:.{digits}g}'):g}" for v in values.quantile([0, 0.5, 1]))
    if low == high:
        return f"{middle}{unit}"
    return f"a median of {middle}{unit} (range {low} to {high})"


def _in_sessions(known: pd.Series | pd.DataFrame, facts: pd.DataFrame) -> str:
    return "" if len(known) == len(facts) else f" in {len(known)} of {len(facts)} sessions"


def _display(analysis: Analysis, facts: pd.DataFrame) -> list[str]:
    sentences, unknown = [], []
    distances, heights = _numbers(facts, "distance_cm"), _numbers(facts, "image_height_deg")
    if len(distances):
        sentences.append(
            f"The viewing distance was {_spread(distances, ' cm')}{_in_sessions(distances, facts)}."
        )
        if (facts.loc[distances.index, "runner"] == "browser").any():
            sentences.append(
                "In the browser, the screen's size came from a card held against it, and the "
                "distance from the blind spot (Li et al., 2020)."
            )
    else:
        unknown.append("the viewing distance")
    if len(heights):
        sentences.append(
            f"The height of the largest figure was {_spread(heights, '°')} of visual angle"
            f"{_in_sessions(heights, facts)}."
        )
    else:
        unknown.append("the figures' size in degrees")
        if analysis.ran_as_stated:
            settings = analysis.study.task_settings
            sentences.append(
                f"Figures were scaled to at most {settings.image_height:g} of the screen's height."
            )
    black, white = _numbers(facts, "black_cd_m2"), _numbers(facts, "white_cd_m2")
    if len(black) and len(white):
        sentences.append(
            f"The display's black was {_spread(black, ' cd/m²')} and its white "
            f"{_spread(white, ' cd/m²', 4)}{_in_sessions(white, facts)}."
        )
    else:
        unknown.append("the display's luminance in cd/m²")
    if analysis.ran_as_stated:
        background = analysis.study.settings.session.background
        sentences.append(f"The background had {background:g} of white's luminance.")
    gammas = _gammas(facts)
    if not gammas:
        unknown.append("its gamma")
    missing = [f"The data do not record {series(unknown, 'or')}."] if unknown else []
    return [*sentences, *gammas, *missing]


def _gammas(facts: pd.DataFrame) -> list[str]:
    sentences = []
    for source, words in _GAMMA_SOURCES.items():
        gammas = _numbers(facts[facts["display_source"] == source], "gamma")
        if len(gammas):
            sentences.append(
                f"Luminance was corrected for the display's gamma, which was {words} to be "
                f"{_spread(gammas)}{_in_sessions(gammas, facts)}."
            )
    unused = _numbers(facts[facts["display_source"] != "estimated"], "gamma_estimate")
    if len(unused):
        sentences.append(
            f"Gamma was also estimated by eye, at {_spread(unused)}{_in_sessions(unused, facts)}, "
            "and that estimate was not applied."
        )
    return sentences


def _procedure(analysis: Analysis, facts: pd.DataFrame) -> list[str]:
    study, task = analysis.study, analysis.study.task_definition
    places = [
        f"{words}{_in_sessions(sessions, facts)}"
        for runner, words in _RUNNERS.items()
        if len(sessions := facts[facts["runner"] == runner])
    ]
    sentences = [f"Observers did {task.wording.name}{', ' + series(places) if places else ''}."]
    if analysis.ran_as_stated:
        session = study.settings.session
        sentences.append(task.wording.procedure(study.task_settings))
        sentences.append(f"A blank of {session.blank_s:g} s separated the trials.")
        if session.practice_trials:
            practice = plural(session.practice_trials, "practice trial")
            sentences.append(f"A session began with {practice}, which we did not analyse.")
        if session.break_every:
            sentences.append(f"A break was offered after every {session.break_every} trials.")
    if (versions := facts.loc[facts["study_hash"] != "", "study_hash"].str.lower().nunique()) > 1:
        sentences.append(
            f"The study was edited while it ran, and we pooled {versions} versions of it."
        )
    sentences.append(f"Each session gave {_spread(facts['n_trials'], ' analysed trials', 7)}.")
    if analysis.magnitudes is not None and analysis.by_person is not None:
        sentences.append(f"Each figure had {_spread(analysis.by_person['n'], ' of them', 7)}.")
    durations = _numbers(facts, "duration_s").loc[lambda seconds: seconds > 0]
    if len(durations):
        brief = durations.median() < _BRIEF_SESSION_S
        length = _spread(durations, " s") if brief else _spread(durations / 60, " minutes")
        sentences.append(
            f"A session's response times added up to {length}{_in_sessions(durations, facts)}."
        )
    return sentences


def _measures(analysis: Analysis) -> list[str]:
    study, summary = analysis.study, analysis.summary
    if analysis.trials is None:
        sentences = ["The data were a table with one magnitude for each person and figure."]
    else:
        unit = UNITS[study.settings.analysis.unit]
        sentences = [study.task_definition.wording.measure.format(unit=unit)]
    if analysis.people < 2:
        return sentences
    if analysis.choices:
        sentences.append(
            "A mean share was taken to differ from chance if its 95% interval excluded 0.5, "
            "without correction. The interval was that of Korn & Graubard (1998), with observers "
            "as clusters."
        )
    if summary is not None:
        sentences.append(
            "Each mean magnitude was tested against zero by a two-sided t-test over observers, "
            "without correction. Cohen's d was the mean divided by the SD."
        )
        if fewer := figures_with_fewer_people(analysis):
            sentences.append(f"{fewer} Each mean, and each correlation, used those who had one.")
        if summary["icc"].notna().any():
            pooled = ", with visits averaged" if analysis.sessions > analysis.people else ""
            sentences.append(
                f"Reliability was ICC(2,k) over the rotations{pooled} (Shrout & Fleiss, 1979)."
            )
    return sentences


def _factors(analysis: Analysis) -> list[str]:
    structure, solution = analysis.structure, analysis.solution
    if structure is None:
        return []
    suggested, counts = structure.suggested, suggestions(structure)
    sentences = [
        f"Parallel analysis (Horn, 1965; 95th percentile of {structure.parallel.draws} normal "
        f"samples) of the Pearson correlations between {len(structure.correlations)} illusions "
        f"suggested {plural(suggested['parallel'], 'factor')}. The minimum average partial "
        f"(Velicer, 1976) suggested {counts['map']}, and very simple structure (Revelle & "
        f"Rocklin, 1979) {counts['vss']}."
    ]
    if solution:
        count = solution.loadings.shape[1]
        verb = "extracted" if analysis.options.factors is None else "chose to extract"
        rotation = f", with {solution.rotation} rotation" if count > 1 else ""
        sentences.append(f"We {verb} {plural(count, 'factor')} by maximum likelihood{rotation}.")
    if structure.bootstrap:
        sentences.append(
            "The loadings' intervals were 95% percentile intervals from "
            f"{analysis.options.bootstrap} bootstrap samples of people "
            f"({structure.bootstrap.failed} failed to converge), each "
            "fitted anew and matched to the sample's factors."
        )
    return sentences
