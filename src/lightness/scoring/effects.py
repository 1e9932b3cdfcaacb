"""What each model predicts for each figure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.errors import InputError
from lightness.models.saved_maps import SavedMaps
from lightness.scoring.baselines import BASELINES
from lightness.scoring.named_models import NamedModel, OneModel, named_models
from lightness.scoring.pictures import StimulusPicture, stimulus_picture
from lightness.scoring.presentation import Presentation, on_canvas
from lightness.scoring.running import Job, Outcome, Runner
from lightness.study import StudyLike, load_study

MARGINAL = 0.01  # of the model's largest effect
_COLUMNS = ["effect", "lighter", "darker", "tie_within", "note"]


class Predictions(NamedTuple):
    """``effects`` is by model and figure, with NaN and a ``note`` where a model cannot run."""

    effects: pd.DataFrame
    outcomes: dict[tuple[str, str], Outcome]
    stimuli: dict[str, StimulusPicture]
    baselines: pd.DataFrame  # the effects of the rules of thumb: figures x baselines
    widths_deg: dict[str, float]


def model_effects(
    model: OneModel | NamedModel,
    study: StudyLike,
    names: Sequence[str] | None = None,
    *,
    seed: int = 0,
) -> pd.Series:
    """One model's effect on each illusion, or on these stimuli. NaN where it cannot run."""
    presentation = Presentation(load_study(study), seed)
    names = presentation.study.names("illusion") if names is None else list(names)
    if isinstance(model, NamedModel):
        models = [model]
    else:
        models = [NamedModel("model", model)] if callable(model) else named_models(model)
    if len(models) != 1:
        raise InputError(f"{model} is not one model.")
    effects = predict(models, presentation, names, Runner(None), pictures=False).effects
    return by_model(effects).iloc[:, 0]


def predict(
    models: Sequence[NamedModel],
    presentation: Presentation,
    names: Sequence[str],
    runner: Runner,
    pictures: bool = True,
) -> Predictions:
    study = presentation.study
    stimuli: dict[str, StimulusPicture] = {}
    widths_deg: dict[str, float] = {}
    rules: dict[str, dict[int, float]] = {name: {} for name in names}  # assimilation, by view

    def jobs() -> Iterator[Job]:
        label = f"Running the models on {study.name}"
        if stimuli:  # a second pass
            label = f"Running your own models on {study.name}"
        for name in progress.track(names, label) if pictures else names:
            for k, view in enumerate(presentation.views(name)):
                widths_deg[name] = view.luminance.shape[1] / view.pixels_per_degree
                rules[name][k] = BASELINES["always-assimilation"].effect(on_canvas(view))
                if pictures and name not in stimuli:
                    stimuli[name] = stimulus_picture(view)
                yield Job((name, k), view, stimuli[name].line if pictures else None, name)

    by_view = runner.run(models, jobs)
    outcomes = {
        (model.name, name): averaged(model, [by_view[model.name, (name, k)] for k in rules[name]])
        for model in models
        for name in names
    }
    effects = pd.DataFrame(
        [[getattr(outcome, column) for column in _COLUMNS] for outcome in outcomes.values()],
        pd.MultiIndex.from_tuples(outcomes, names=["model", "illusion"]),
        _COLUMNS,
    )
    size = effects["effect"].abs()
    largest = size.groupby(level="model").transform("max")
    effects["marginal"] = (size > 0) & (size < MARGINAL * largest)
    assimilation = pd.Series({name: np.mean([*rules[name].values()]) for name in names}).round(9)
    baselines = pd.DataFrame({name: rule.sign * assimilation for name, rule in BASELINES.items()})
    return Predictions(effects, outcomes, stimuli, baselines, widths_deg)


def averaged(model: NamedModel, outcomes: list[Outcome]) -> Outcome:
    """Over the noise fields. The thumbnail is the first field's."""
    first = outcomes[0]
    if len(outcomes) == 1:
        return first
    if isinstance(model.source, SavedMaps):
        return Outcome(note="cannot run: one saved map cannot be averaged over noise fields")
    if declined := [outcome for outcome in outcomes if outcome.note]:
        return declined[0]
    lighter, darker, tie_within = np.mean([outcome[:3] for outcome in outcomes], axis=0)
    mean = first._replace(lighter=lighter, darker=darker, tie_within=tie_within)
    if first.picture is None:
        return mean
    profiles = [outcome.picture.profile for outcome in outcomes if outcome.picture]
    return mean._replace(picture=first.picture._replace(profile=np.mean(profiles, axis=0)))


def by_model(effects: pd.DataFrame, column: str = "effect") -> pd.DataFrame:
    """One column of the effects as illusions x models, both in their own order."""
    models, illusions = (effects.index.unique(level) for level in ("model", "illusion"))
    return effects[column].unstack("model").loc[illusions, models]
