"""From the data that were read to every number of the report."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from lightness._util import progress
from lightness._util.errors import InputError, listing
from lightness.analysis.choices import analyze_choices
from lightness.analysis.descriptives import summarise
from lightness.analysis.viewing import viewing_conditions
from lightness.commands.analyze.follow_ups import check_requests, follow_ups
from lightness.commands.analyze.options import Options
from lightness.commands.analyze.result import Analysis
from lightness.commands.analyze.sample import Sample, take_sample
from lightness.commands.analyze.sensitivity import sensitivity
from lightness.commands.analyze.structure import find_structure
from lightness.commands.score import ScoreResult
from lightness.data.reader import Data
from lightness.data.recorded_viewing import (
    differences_in_the_lab,
    recorded_luminance,
    recorded_widths_deg,
)
from lightness.data.sessions import Session
from lightness.data.tidy import condition_table, session_table, without_absent
from lightness.scoring.against_data import Models, Viewing, check_models, score_against_data
from lightness.scoring.effects import by_model
from lightness.study import Study


def analyze_data(data: Data, options: Options, models: Models | None = None) -> Analysis:
    study = _without(data.study, options.ignore)
    selection = data.select(options.repeats, study.names())
    options = options.model_copy(update={"repeats": selection.repeats})
    notes = selection.notes + _file_notes(selection.sessions, data)
    check_requests(study, options)
    models = _models(models, data.study, selection.sessions, notes)
    check_models(study, models, options.as_published)

    sample = take_sample(data, selection, study, options, notes)
    result = _described(replace(data, study=sample.study), options, sample, notes)
    result = replace(result, ran_as_stated=_ran_as_stated(sample.sessions, data, notes))
    if result.magnitudes is not None:
        illusions = result.magnitudes[sample.study.names("illusion")]
        result = replace(result, structure=find_structure(illusions, sample.study, options, notes))
    result = replace(result, recorded_viewing=_viewing(sample.sessions, data.study))
    notes += _size_notes(result.recorded_viewing, sample.study)
    if models != "none":
        result = _scored(result, models)
    if result.structure and result.solution:
        with progress.step("Checking other choices"):
            other_choices = sensitivity(
                sample,
                result.solution,
                result.structure.parallel,
                by_model(result.scores.effects) if result.scores else None,
                options,
            )
        result = replace(result, sensitivity=other_choices)
    further = follow_ups(result)
    return replace(result, follow_ups=further, notes=notes + further.notes)


def _without(study: Study, ignore: tuple[str, ...]) -> Study:
    """A stimulus's name stands for all of its conditions too."""
    stimuli = study.conditions["stimulus"]
    if unknown := set(ignore) - {*stimuli, *stimuli.index}:
        raise InputError(
            f"--ignore: there is no {listing(unknown)} among {listing(study.names(), 40)}."
        )
    kept = study.restricted(stimuli.index[~(stimuli.isin(ignore) | stimuli.index.isin(ignore))])
    if not kept.names("illusion", "control"):
        raise InputError("No stimulus is left to analyse.")
    return kept


def _file_notes(sessions: list[Session], data: Data) -> list[str]:
    notes = []
    clones = len(sessions) - len({hash(tuple(session.answers())) for session in sessions})
    if clones and data.study.task_definition.results.measures_size:
        notes.append(
            f"Sessions with the very same answers as another: {clones}. Both are analysed; look "
            "for equal rows in by_person.csv."
        )
    if differences := differences_in_the_lab(sessions):
        notes.append(f"The lab sessions are pooled, though {', and '.join(differences)}.")
    worth_a_look = ("unreadable", "no trial columns", "no wanted trials", "identical copy")
    if counts := Counter(file.reason for file in data.files if file.reason in worth_a_look):
        reasons = ", ".join(f"{count} {reason}" for reason, count in counts.items())
        notes.append(f"Files skipped: {reasons}. See files.csv.")
    return notes


def _models(
    wanted: Models | None, study: Study, sessions: list[Session], notes: list[str]
) -> Models | None:
    """Models are scored only on the pictures that these people saw."""
    pictures = {session.picture_hash for session in sessions} - {""}
    if not all(e.has_picture for e in study.settings.stimuli if e.role != "filler"):
        if wanted == "none":
            return "none"
        obstacle = "the stimuli's pictures are not known. Give a --study that has them"
    elif pictures and pictures != {study.picture_hash}:
        obstacle = (
            "the study's pictures or targets have changed since these sessions were run. Restore "
            "them: an illusion that runs the other way is scored by people's direction anyway"
        )
    else:
        return wanted
    if wanted and wanted != "none":
        raise InputError(f"No model can be scored, as {obstacle}.")
    notes.append(f"No model is scored, as {obstacle}.")
    return "none"


def _described(data: Data, options: Options, sample: Sample, notes: list[str]) -> Analysis:
    """The tables that need no model and no factor."""
    study, conditions = sample.study, condition_table(sample.study)
    result = Analysis(
        data,
        options,
        people=sample.people,
        sessions=len(sample.sessions) or sample.people,
        exclusions=sample.exclusions,
        notes=notes,
        rules=sample.rules,
        psychometric=sample.psychometric,
    )
    if sample.trials is not None and sample.by_person is not None:
        at_end = study.task_definition.results.at_range_end(sample.trials, study)
        stimuli = sample.trials["stimulus"].astype(object)
        result = replace(
            result,
            trials=_beside(
                without_absent(sample.trials), "stimulus", conditions.drop(columns="stimulus")
            ),
            by_person=_beside(sample.by_person, "illusion", conditions),
            facts=session_table(sample.sessions),
            range_ends=None
            if at_end is None
            else at_end.groupby(stimuli).sum().reindex(study.names(), fill_value=0),
        )
    if sample.kept is None:
        return replace(result, choices=analyze_choices(sample.trials, study))
    table = sample.kept.table
    magnitudes = table.drop(columns=study.names("filler"))
    magnitudes.attrs["already_cleaned"] = options.exclusions  # should it be analysed again
    return replace(
        result,
        magnitudes=magnitudes,
        summary=summarise(table, sample.kept.by_rotation, study.names("illusion")),
        viewing=None if result.facts is None else viewing_conditions(result.facts),
    )


def _beside(table: pd.DataFrame, key: str, conditions: pd.DataFrame) -> pd.DataFrame:
    """The table with each row's condition after the column that names it."""
    table, names = table.copy(deep=False), table[key].astype(object)
    for place, variable in enumerate(conditions, list(table).index(key) + 1):
        table.insert(place, variable, names.map(conditions[variable]))
    if "stimulus" in conditions:  # a pair of figures is no entry of the study
        table["stimulus"] = table["stimulus"].fillna(names)
    return table


def _ran_as_stated(sessions: list[Session], data: Data, notes: list[str]) -> bool:
    hashes = {session.facts["study_hash"].casefold() for session in sessions}
    entries = data.study.settings.stimuli
    if not (data.design_is_stated and all(s.ours for s in sessions)):
        return False
    if not all(entry.has_picture for entry in entries):
        return False
    same_pictures = {session.picture_hash for session in sessions} == {data.study.picture_hash}
    if same_pictures and data.study.content_hash not in hashes:
        notes.append(
            "No session was run with the study file as it is now: a size, a text or a setting has "
            "changed. Unless the sessions recorded their sizes, models get those of the file."
        )
    return hashes == {data.study.content_hash}


def _viewing(sessions: list[Session], study: Study) -> Viewing | None:
    has_pictures = all(entry.has_picture for entry in study.settings.stimuli)
    viewing = Viewing(
        recorded_widths_deg(sessions, study) if has_pictures else None,
        recorded_luminance(sessions, "black_cd_m2"),
        recorded_luminance(sessions, "white_cd_m2"),
    )
    return None if viewing == Viewing() else viewing


def _size_notes(viewing: Viewing | None, study: Study) -> list[str]:
    """A condition's size in degrees holds only if its picture had the size that was meant."""
    widths = (viewing and viewing.widths_deg) or {}
    name = next((e.name for e in study.settings.stimuli if e.condition and e.name in widths), None)
    ratio = widths[name] / study.stimulus(name).width_deg if name else 1
    if abs(ratio - 1) < 0.05:
        return []
    return [
        f"People saw the pictures at a median of {ratio:.2f} times their width_deg. Conditions "
        "that are sizes in degrees are given as in the study file, so multiply those by this."
    ]


def _scored(result: Analysis, models: Models | None) -> Analysis:
    options = result.options
    scores = score_against_data(
        result.study, models, result, options.weights, options.as_published, options.seed
    )
    return replace(result, scores=ScoreResult(**vars(scores)) if scores else None)
