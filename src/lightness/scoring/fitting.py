"""Fit a model's parameters to people's means, and predict each illusion from the others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array
from lightness._util.errors import InputError, suggestion
from lightness.scoring.ceiling import noise_ceiling
from lightness.scoring.effects import averaged
from lightness.scoring.fitting_search import Ranges, Search
from lightness.scoring.human import HumanData
from lightness.scoring.named_models import NamedModel
from lightness.scoring.presentation import Presentation
from lightness.scoring.running import Job, Outcome, outcome_of
from lightness.scoring.sizes import Estimate, best_scale, correlation
from lightness.scoring.spreading import spread
from lightness.study import Study

_FEWEST_LEFT = 3  # of a study's illusions, in any fold
_AT_END = 0.005  # of a range


class Sample(NamedTuple):
    """One study's pictures, and what people saw in them."""

    presentation: Presentation
    human: HumanData


@dataclass(frozen=True, eq=False)
class Fit:
    """``parameters`` are fitted to all the means. The tables are indexed by study first.

    ``table`` has each study's errors, in its own unit, and correlations. ``predictions`` has each
    illusion's ``mean``, the prediction with it ``held_out`` and the ``fitted`` one with it in.
    ``folds`` has the parameters and the scale that were found without each fold.
    """

    parameters: dict[str, float]
    table: pd.DataFrame
    predictions: pd.DataFrame
    folds: pd.DataFrame
    ranges: dict[str, tuple[float, float]]
    at_end_of_range: list[str]
    without_effect: bool  # no parameter changes any effect
    model_name: str
    samples: int
    seed: int
    simulated: bool


def cross_validate(
    model_with: Callable[[dict[str, float]], NamedModel],
    ranges: Ranges,
    data: Sequence[Sample],
    *,
    leave_out: str | None,
    samples: int | None,
    seed: int,
    workers: int | None,
) -> Fit:
    """``model_with(values)`` is the model with these values of its parameters."""
    figures = _figures(data, leave_out)
    means, study_of = figures["mean"].to_numpy(), figures["study"].to_numpy()
    run = _Effects(figures, data, model_with, ranges, workers)
    design = ranges.design(samples, seed)
    sampled = run([design] * len(figures), f"Running the model with {len(design)} sets of values")
    search = Search(design, sampled.T, study_of)

    best = search.best_point(means, np.ones(len(figures), bool))
    points = np.empty((len(figures), len(best)))  # each from the figure's own fold
    scales, constants = np.empty((2, len(figures)))
    folds = {}
    for (study, fold), rows in figures.groupby(["study", "fold"], sort=False).indices.items():
        used = ~np.isin(np.arange(len(figures)), rows)
        rest_of_study = used & (study_of == study)
        points[rows] = point = search.best_point(means, used)
        scale = best_scale(search.effects_at(point)[rest_of_study], means[rest_of_study])
        scales[rows], constants[rows] = scale, means[rest_of_study].mean()
        folds[study, fold] = ranges.values(point) | {"model's scale": scale}

    # What is reported comes from the model itself, and not from the interpolation.
    pairs = [np.array([point, best]) for point in points]
    held_out, effects = run(pairs, "Predicting the illusions that were left out").T
    figures = figures.assign(
        held_out=scales * held_out,
        constant=constants,
        effect=effects,
        interpolated=search.effects_at(best),
    )
    predictions = pd.concat(
        rows.assign(fitted=best_scale(rows["effect"], rows["mean"]) * rows["effect"])
        for _, rows in figures.groupby("study", sort=False)
    ).set_index(["study", "illusion"])
    table = {
        presentation.study.name: _summary(predictions.loc[presentation.study.name], human, seed)
        for presentation, human in data
    }
    at_end = np.minimum(best, 1 - best) < _AT_END
    return Fit(
        parameters=ranges.values(best),
        table=pd.DataFrame.from_dict(table, orient="index").rename_axis("study"),
        predictions=predictions[["fold", "mean", "held_out", "constant", "fitted"]],
        folds=pd.DataFrame.from_dict(folds, orient="index").rename_axis(["study", "fold"]),
        ranges=dict(ranges.bounds),
        at_end_of_range=[name for name, is_at in zip(ranges.bounds, at_end, strict=True) if is_at],
        without_effect=bool(np.ptp(sampled, axis=1).max() <= 1e-9 * abs(sampled).max()),
        model_name=model_with(ranges.values(best)).name,
        samples=len(design),
        seed=seed,
        simulated=any(human.simulated for _, human in data),
    )


def _figures(data: Sequence[Sample], leave_out: str | None) -> pd.DataFrame:
    """One row an illusion. As in scoring, a reversed one is turned round."""
    known = {column for presentation, _ in data for column in presentation.study.conditions}
    if leave_out is not None and leave_out not in {"illusion", *known}:
        advice = suggestion(leave_out, ["illusion", *sorted(known)])
        raise InputError(f"There is no {leave_out!r} to leave out. {advice}")
    tables = []
    for presentation, human in data:
        study = presentation.study
        if human.means is None:
            raise InputError(
                f"A fit needs the size of each illusion, and {study.name} has none published. "
                "Give people's with --means. Forced choices hold no sizes."
            )
        names = human.means.index
        folds = pd.Series([_fold(study, name, leave_out) for name in names], names)
        left = len(folds) - folds.value_counts()
        if left.min() < _FEWEST_LEFT:
            raise InputError(
                f"Without {left.idxmin()}, {study.name} has {left.min()} illusions left to fit, "
                f"and needs {_FEWEST_LEFT}. For a sweep, --leave-out illusion leaves out less."
            )
        columns = {"fold": folds, "mean": human.means * human.orientation}
        table = pd.DataFrame(columns).assign(study=study.name, orientation=human.orientation)
        tables.append(table.rename_axis("illusion").reset_index())
    figures = pd.concat(tables, ignore_index=True)
    if figures["study"].nunique() < len(data):
        raise InputError("Two of the studies have the same name. Give each once.")
    return figures


def _fold(study: Study, name: str, leave_out: str | None) -> str:
    """Illusions with the same fold are left out together.

    Neighbours on a curve foretell each other, so by default a sweep of several variables loses a
    whole level of its first.
    """
    entry = study.entries[name]
    if not entry.condition or leave_out == "illusion":
        return name
    if leave_out == "stimulus":
        return entry.condition_of or name
    variable = leave_out if leave_out in entry.condition else next(iter(entry.condition))
    return f"{entry.condition_of} ({variable}={entry.condition[variable]})"


@dataclass(frozen=True)
class _Effects:
    """Runs the model on every figure, each at its own points. One picture is one joblib job."""

    figures: pd.DataFrame
    data: Sequence[Sample]
    model_with: Callable[[dict[str, float]], NamedModel]
    ranges: Ranges
    workers: int | None

    def __call__(self, points: Sequence[Array], label: str) -> Array:
        """Figures x points."""
        models = [[self.model_with(self.ranges.values(p)) for p in own] for own in points]
        outcomes: list[list[list[Outcome]]] = [[] for _ in models]  # by figure, view and point
        for figure, of_view in spread(_run, self._jobs(models, label), models[0], self.workers):
            outcomes[figure].append(of_view)
        effects = [
            [
                averaged(model, [of_view[k] for of_view in views]).effect
                for k, model in enumerate(own)
            ]
            for own, views in zip(models, outcomes, strict=True)
        ]
        return np.array(effects) * self.figures[["orientation"]].to_numpy()

    def _jobs(
        self, models: list[list[NamedModel]], label: str
    ) -> Iterator[tuple[Job, list[NamedModel]]]:
        presentations = {presentation.study.name: presentation for presentation, _ in self.data}
        for figure in progress.track(range(len(models)), label):
            study, name = self.figures.loc[figure, ["study", "illusion"]]
            for view in presentations[study].views(name):
                yield Job(figure, view, stimulus=name), models[figure]


def _run(job: Job, models: list[NamedModel]) -> tuple[int, list[Outcome]]:
    outcomes = []
    for model in models:
        outcomes.append(outcome := outcome_of(model, job))
        if outcome.note:
            raise InputError(
                f"A fit needs every effect, but on {job.stimulus} with {model.parameters}, "
                f"{model.name} {outcome.note}"
            )
    return job.key, outcomes


def _summary(rows: pd.DataFrame, human: HumanData, seed: int) -> dict[str, Any]:
    def error(column: str) -> float:
        return float(np.sqrt(np.square(rows[column] - rows["mean"]).mean()))

    ceiling = noise_ceiling(human, seed) or {"r": Estimate(), "error": Estimate()}
    r = correlation(rows["held_out"], rows["mean"])
    scale = best_scale(rows["effect"], rows["mean"])
    missed_by = scale * (rows["interpolated"] - rows["effect"])
    return {
        "illusions": len(rows),
        "folds": rows["fold"].nunique(),
        "unit": human.unit,
        "held_out_error": error("held_out"),
        "constant_error": error("constant"),
        "ceiling_error": ceiling["error"].value,
        "fitted_error": error("fitted"),
        "held_out_r": r.value,
        "held_out_r_low": r.low,
        "held_out_r_high": r.high,
        "ceiling_r": ceiling["r"].value,
        "fitted_r": correlation(rows["fitted"], rows["mean"]).value,
        "scale": scale,
        "interpolation_error": float(np.sqrt(np.square(missed_by).mean())),
    }
