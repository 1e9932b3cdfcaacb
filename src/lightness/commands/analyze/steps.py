"""From the data that were read to every number of the report."""

from collections import Counter
from dataclasses import dataclass, replace

import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing
from lightness.analysis import bootstrap as resampling
from lightness.analysis import retention
from lightness.analysis.choices import Choices, analyse_choices
from lightness.analysis.correlation import Adequacy, adequacy, factorable_correlations
from lightness.analysis.descriptives import summarise
from lightness.analysis.factors import FactorSolution, factor_analysis
from lightness.analysis.magnitudes import Magnitudes, exclude, magnitudes_of
from lightness.analysis.viewing import viewing_conditions
from lightness.commands.analyze.options import Options
from lightness.commands.analyze.sensitivity import sensitivity
from lightness.data.reader import Data
from lightness.data.sessions import Exclusion, Session, choose, design_of
from lightness.scoring.context import score_intervals, tau_ceiling
from lightness.scoring.effects import by_model
from lightness.scoring.entrants import Entrant, Models, entrants_for
from lightness.scoring.fbm import Basis
from lightness.scoring.readings import DefaultReading, reading_for
from lightness.scoring.scores import Scores, score_entrants
from lightness.study import Study

DEFAULT_MODELS = {"adjustment": "odog,lodog,flodog", "forced_choice": "mir,odog,highpass,retinex"}
_FEWEST_FOR_CEILING = 10


@dataclass(frozen=True, eq=False)
class Structure:
    """The factor analysis. There is no ``solution`` when no factor stands out from noise."""

    correlations: pd.DataFrame
    adequacy: Adequacy
    parallel: retention.Parallel
    map_values: Array
    vss_values: Array
    solution: FactorSolution | None = None
    bootstrap: resampling.Bootstrap | None = None
    factor_counts: pd.Series | None = None

    @property
    def suggested(self) -> dict[str, int]:
        return {
            "parallel": self.parallel.factors,
            "map": int(self.map_values.argmin()) + 1,
            "vss": int(self.vss_values[:, 0].argmax()) + 1,
            "vss_complexity_2": int(self.vss_values[:, 1].argmax()) + 1,
        }


@dataclass(frozen=True, eq=False)
class Analysis:
    """An adjustment study fills ``magnitudes`` to ``viewing``; forced choice fills ``choices``."""

    data: Data
    options: Options
    people: int  # kept
    exclusions: list[Exclusion]
    notes: list[str]
    scores: Scores | None = None
    magnitudes: pd.DataFrame | None = None
    summary: pd.DataFrame | None = None
    structure: Structure | None = None
    sensitivity: pd.DataFrame | None = None
    viewing: pd.DataFrame | None = None
    choices: Choices | None = None

    @property
    def study(self) -> Study:
        return self.data.study

    @property
    def solution(self) -> FactorSolution | None:
        return self.structure.solution if self.structure else None


def analyse(data: Data, options: Options, models: Models | None = None) -> Analysis:
    sessions, left_out = choose(
        data.sessions, design_of(data.study, data.sessions), options.repeats
    )
    exclusions = data.exclusions + left_out
    if not sessions and (data.wide is None or data.wide.empty):
        reasons = "".join(f"\n  {e.reason}: {e.detail}" for e in exclusions[:5])
        raise InputError(f"Too few people: there is no complete session to analyse.{reasons}")
    study = _without(data.study, options.ignore)
    notes = data.notes + _session_notes(sessions, data)
    reading = reading_for(study, options.as_published, options.seed)
    entrants = entrants_for(_models(models, data.study, sessions, notes), reading)
    result = Analysis(replace(data, study=study), options, len(sessions), exclusions, notes)
    if study.task == "adjustment":
        return _adjustment(result, sessions, entrants, reading)

    choices = analyse_choices(sessions, study)
    means = choices.proportions["proportion"][study.names("illusion")] - 0.5
    about = (
        "Counts and tau use these observers' proportions. The tests use the expected directions."
    )
    basis = Basis(pd.DataFrame(index=means.index), about, means, simulated=data.simulated)
    return replace(
        result,
        choices=choices,
        scores=score_entrants(entrants, reading, basis) if entrants else None,
    )


def _without(study: Study, ignore: tuple[str, ...]) -> Study:
    if unknown := set(ignore) - set(study.names()):
        raise InputError(
            f"--ignore: there is no {listing(unknown)} among {listing(study.names(), 40)}."
        )
    return study.restricted(set(study.names()) - set(ignore))


def _models(
    wanted: Models | None, study: Study, sessions: list[Session], notes: list[str]
) -> Models:
    """Models are scored only on the pictures that these people saw."""
    if wanted == "none":
        return "none"
    if not all(e.has_picture for e in study.settings.stimuli if e.role != "filler"):
        obstacle = "the stimuli's pictures are not known. Give a --study that has them"
    elif {session.picture_hash for session in sessions} - {"", study.picture_hash}:
        obstacle = (
            "the study's pictures or targets have changed since these sessions were run. Restore "
            "them: an illusion that runs the other way is scored by people's direction anyway"
        )
    else:
        return DEFAULT_MODELS[study.task] if wanted is None else wanted
    if wanted:
        raise InputError(f"No model can be scored, as {obstacle}.")
    notes.append(f"No model is scored, as {obstacle}.")
    return "none"


def _session_notes(sessions: list[Session], data: Data) -> list[str]:
    notes = []
    clones = len(sessions) - len({tuple(answer[:2] for answer in s.answers) for s in sessions})
    if clones and data.study.task == "adjustment":
        notes.append(
            f"Sessions with the very same settings as one under another id: {clones}. Both are "
            "analysed; look for equal rows in magnitudes.csv."
        )
    if counts := Counter(
        f.reason
        for f in data.files
        if f.reason in ("unreadable", "no trial columns", "identical copy")
    ):
        reasons = ", ".join(f"{count} {reason}" for reason, count in counts.items())
        notes.append(f"Files skipped: {reasons}. See files.csv.")
    return notes


def _adjustment(
    result: Analysis, sessions: list[Session], entrants: list[Entrant], reading: DefaultReading
) -> Analysis:
    study, options, wide = result.study, result.options, result.data.wide
    everyone = magnitudes_of(sessions, study) if wide is None else Magnitudes(wide[study.names()])
    kept, excluded = exclude(everyone.table, study) if options.exclusions else (slice(None), [])
    people = everyone.only(kept)
    if people.table.empty:
        raise InputError("Too few people: the exclusion rules leave nobody. Try --no-exclusions.")
    illusions = people.table[study.names("illusion")]
    summary = summarise(people.table, people.by_rotation)
    summary["reversed"] = (summary["mean"] < -1e-9 * summary["sd"].fillna(0)) & summary.index.isin(
        illusions.columns
    )

    notes = list(result.notes)
    if summary["reversed"].any():
        notes.append(
            "The mean runs against the expected direction for "
            f"{listing(summary.index[summary['reversed']])}."
        )
    if people.by_rotation is None:
        notes.append("ICCs could not be computed: they need each magnitude in two rotations.")
    if not study.names("filler") and options.exclusions:
        notes.append("The filler rule could not be applied: there is no filler.")
    structure = None if options.factors == 0 else _structure(illusions, study, options, notes)
    result = replace(
        result,
        people=len(illusions),
        exclusions=result.exclusions + excluded,
        notes=notes,
        magnitudes=people.table.drop(columns=study.names("filler")),
        summary=summary,
        structure=structure,
        viewing=viewing_conditions(sessions, illusions.index),
    )
    if entrants:
        result = replace(result, scores=_scores(result, illusions, entrants, reading))
    if structure and structure.solution:
        with progress.step("Checking other choices"):
            effects = by_model(result.scores.effects) if result.scores else None
            table = sensitivity(
                everyone.table,
                illusions,
                structure.solution,
                structure.parallel,
                effects,
                study,
                options,
            )
        result = replace(result, sensitivity=table)
    return result


def _structure(table: pd.DataFrame, study: Study, options: Options, notes: list[str]) -> Structure:
    matrix = factorable_correlations(table)
    with progress.step("Parallel analysis"):
        found = Structure(
            pd.DataFrame(matrix, pd.Index(table.columns, name="illusion"), table.columns),
            adequacy(matrix, len(table)),
            retention.parallel_analysis(table, seed=options.seed, workers=options.workers),
            retention.minimum_average_partial(matrix),
            retention.very_simple_structure(matrix),
        )
    if len(table) < 5 * table.shape[1]:
        notes.append(
            f"{len(table)} people are few for {table.shape[1]} illusions, so the factors may not "
            "replicate."
        )
    factors = found.parallel.factors if options.factors is None else options.factors
    if factors == 0:
        notes.append(
            "Parallel analysis finds no common factor, so there are no loadings. --factors fits "
            "some anyway."
        )
        return found
    solution = factor_analysis(table, factors, options.rotation, study.groups)
    found = replace(found, solution=solution)
    if solution.heywood:
        notes.append(
            f"Heywood case: the uniqueness of {listing(solution.heywood)} ended at its lower "
            "bound. This often means too many factors, and such loadings should not be trusted."
        )
    if solution.improved_by_restart:
        notes.append(
            "A further start fitted better than the usual one (discrepancy "
            f"{solution.improved_by_restart:.3g} lower) and is reported. R's psych, which has one "
            "start, may differ."
        )
    if not options.bootstrap:
        return found
    draws = options.bootstrap, options.seed, options.workers
    try:
        with progress.step(f"Bootstrap, {options.bootstrap} draws"):
            bootstrap = resampling.bootstrap_factors(table, solution, *draws)
            counts = resampling.bootstrap_factor_counts(table, *draws)
    except resampling.NoIntervals as reason:
        notes.append(str(reason))
        return found
    if bootstrap.failed:
        notes.append(
            f"{bootstrap.failed} of {options.bootstrap} bootstrap draws failed to converge and are "
            "left out."
        )
    if options.bootstrap < 200:
        notes.append(
            f"Intervals from only {options.bootstrap} draws are rough and tend to be too narrow."
        )
    return replace(found, bootstrap=bootstrap, factor_counts=counts)


def _scores(
    result: Analysis, illusions: pd.DataFrame, entrants: list[Entrant], reading: DefaultReading
) -> Scores:
    solution, options = result.solution, result.options
    basis = Basis(
        solution.loadings if solution else pd.DataFrame(index=illusions.columns),
        "Directions, tau and any loadings are those of this analysis.",
        illusions.mean(),
        solution.uniqueness if solution else None,
        {factor: solution.label(factor) for factor in solution.loadings} if solution else {},
        options.weights,
        result.data.simulated,
    )
    scores = score_entrants(entrants, reading, basis)
    if len(illusions) >= _FEWEST_FOR_CEILING and illusions.shape[1] >= 3:
        scores = replace(scores, ceiling=tau_ceiling(illusions, options.seed))
    if result.structure and (bootstrap := result.structure.bootstrap):
        single, paired = score_intervals(
            by_model(scores.effects), scores.table, bootstrap, options.weights
        )
        scores = replace(scores, intervals=single, differences=paired)
    return scores
