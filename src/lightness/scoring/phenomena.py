"""The phenomena of Murray's Figures 7 and 12 to 14, for any model.

He gives neither the luminances of the glow stimulus nor the size of the perturbations, so those
figures are redrawn here from the levels of his other figures.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array, enlarge
from lightness._util.errors import InputError
from lightness.scoring.effects import Predictions
from lightness.scoring.named_models import NamedModel
from lightness.scoring.presentation import Presentation, View
from lightness.scoring.running import Job, Runner
from lightness.study import Study, load_study

PHENOMENA = ["highest_luminance", "glow", "codetermination", "articulation"]
GLOW_WIDTHS = (1, 3, 5, 7, 13)  # cells
RIGHT_SURROUNDS_CD_M2 = (16, 31, 47, 62)
BLOCKS = (2, 16, 64)  # 2 is the plain figure
SAMPLES = 20  # of each articulated figure; he took 100
LEAST_CHANGE = 0.01  # of the largest value; any less is no trend
WHITE = (0.7, 0.95)  # reflectances that count as white
_MOST_SAMPLES = 10_000
_DARK_CD_M2, _BRIGHT_CD_M2 = 35 / 3, 70.0
_PERTURBATION = 0.5  # the range of his articulated figure


class Phenomena(NamedTuple):
    values: pd.DataFrame  # model, phenomenon, x, value
    shown: pd.DataFrame  # models x phenomena: 1, 0, or NaN where it cannot be tested
    changes: pd.DataFrame  # the same: last value minus first, over the largest


def check_samples(samples: int) -> None:
    if not 0 <= samples <= _MOST_SAMPLES:
        raise InputError(f"samples must be from 0 to {_MOST_SAMPLES:,}, not {samples}.")


def contrast_figure(study: Study) -> str | None:
    """The figure that the phenomena start from, if the study has its paper's."""
    if study.dataset is None or study.dataset.phenomena is None:
        return None
    name = study.dataset.phenomena.figure
    theirs = load_study(study.dataset.name).entries[name]
    return name if name in study.entries and study.entries[name].builtin == theirs.builtin else None


def phenomena(
    models: Sequence[NamedModel],
    presentation: Presentation,
    predictions: Predictions,
    runner: Runner,
    samples: int = SAMPLES,
) -> Phenomena | None:
    """None unless the study has the figures for them."""
    study, name = presentation.study, contrast_figure(presentation.study)
    if name is None or not samples:
        return None
    contrast = presentation.view(study.stimulus(name))
    jobs = [
        *_glow(),
        *_codetermination(contrast),
        *_articulation(contrast, samples, presentation.seed),
    ]
    runnable = [model for model in models if model.takes_any_image]
    outcomes = runner.run(runnable, lambda: progress.track(jobs, "Testing the phenomena"))

    rows = []
    for model in runnable:
        for job in jobs:
            phenomenon, x, _ = job.key
            outcome = outcomes[model.name, job.key]
            value = outcome.effect if phenomenon == "articulation" else outcome.lighter
            rows.append((model.name, phenomenon, x, value))
        on_figures = [predictions.outcomes[model.name, name] for name in predictions.stimuli]
        if not any(outcome.note for outcome in on_figures):
            highest = [value for outcome in on_figures for value in outcome.highest_reflectances]
            rows += [(model.name, "highest_luminance", x, value) for x, value in enumerate(highest)]
    values = pd.DataFrame(rows, columns=["model", "phenomenon", "x", "value"])
    values = values.groupby(["model", "phenomenon"]).filter(lambda c: c["value"].notna().all())
    values = values.groupby(["model", "phenomenon", "x"], sort=False, as_index=False).median()

    names = pd.Index([model.name for model in models], name="model")
    shown, changes = (pd.DataFrame(np.nan, names, PHENOMENA) for _ in range(2))
    for cell, curve in values.groupby(["model", "phenomenon"])["value"]:
        shown.loc[cell] = float(_is_shown(cell[1], curve.to_numpy()))
        changes.loc[cell] = (curve.iloc[-1] - curve.iloc[0]) / (curve.abs().max() or 1)
    return Phenomena(values, shown, changes.drop(columns="highest_luminance"))


def _is_shown(phenomenon: str, values: Array) -> bool:
    if phenomenon == "highest_luminance":
        return bool(WHITE[0] <= np.median(values) <= WHITE[1])
    steps = np.diff(values) * (1 if phenomenon == "articulation" else -1)
    least = LEAST_CHANGE * np.abs(values).max()
    return bool(steps.sum() > least and steps.min() >= -least)


def _glow() -> Iterator[Job]:
    """The output on a bright square should fall as the square grows."""
    distance = abs(np.indices((16, 16)) - 7).max(axis=0)
    for width in GLOW_WIDTHS:
        square = distance <= width // 2
        view = View(np.where(square, _BRIGHT_CD_M2, _DARK_CD_M2), 2, square, ~square)
        yield Job(("glow", width, 0), view)


def _codetermination(contrast: View) -> Iterator[Job]:
    """The output on the left centre should fall as the right surround brightens."""
    right = contrast.luminance == contrast.luminance.max()
    for level in RIGHT_SURROUNDS_CD_M2:
        view = contrast._replace(luminance=np.where(right, level, contrast.luminance))
        yield Job(("codetermination", level, 0), view)


def _articulation(contrast: View, samples: int, seed: int) -> Iterator[Job]:
    """The median contrast effect should grow with the number of blocks."""
    rng = np.random.default_rng([seed, 4])
    surround = ~(contrast.lighter | contrast.darker)
    yield Job(("articulation", BLOCKS[0], 0), contrast)
    for blocks in BLOCKS[1:]:
        side = round(np.sqrt(blocks))
        changes = rng.uniform(-_PERTURBATION, _PERTURBATION, ((samples + 1) // 2, side, side))
        # Each comes with its negative, so that a linear model shows no trend by chance.
        for sample, change in enumerate([*changes, *-changes]):
            luminance = contrast.luminance * (1 + surround * enlarge(change, 16 // side))
            yield Job(("articulation", blocks, sample), contrast._replace(luminance=luminance))
