"""How many people to recruit: run the real analysis on simulated samples of several sizes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lightness._util import limits, progress
from lightness._util.errors import InputError
from lightness.analysis.bootstrap import interval
from lightness.analysis.correlation import SINGULAR, correlations
from lightness.analysis.extraction import extract
from lightness.analysis.magnitudes import Magnitudes, exclude
from lightness.analysis.retention import factor_eigenvalues, null_thresholds, retained
from lightness.analysis.rotation import aligned, congruence, rotate
from lightness.experiments.observers import Population
from lightness.experiments.schedule import design_for
from lightness.scoring.fbm import factor_weights

GOOD_CONGRUENCE = 0.9
_COINS = 50


@dataclass(frozen=True, eq=False)
class SamplePlan:
    """``recruit`` is the smallest size tried from which on ``success`` reaches ``power``."""

    population: Population
    table: pd.DataFrame
    samples: int
    power: float
    good_congruence = GOOD_CONGRUENCE
    seed: int

    @property
    def recruit(self) -> int | None:
        enough = (self.table["success"] >= self.power)[::-1].cummin()
        return int(enough.index[enough].min()) if enough.any() else None


def plan_sizes(
    population: Population,
    sizes: Sequence[int],
    samples: int,
    power: float,
    seed: int,
    workers: int | None,
) -> SamplePlan:
    items = len(population.study.names("illusion"))
    if population.loadings.shape[1] == 0 or items < 3:
        raise InputError(
            "There are no factors to find. Give each illusion a `group`, or use --pilot."
        )
    if not (20 <= samples <= 10_000 and 0 < power < 1 and seed >= 0 and sizes):
        raise InputError(
            "samples must be from 20 to 10,000, power between 0 and 1, and the seed 0 or more."
        )
    if min(sizes) < 2 * items:
        raise InputError(
            f"Too few people: for {items} illusions, try sizes of {2 * items} or more."
        )
    limits.require_at_most(max(sizes), limits.PARTICIPANTS, "The sample size")
    sizes = sorted(set(sizes))
    rows = [
        _at_size(population, n, samples, seed, workers)
        for n in progress.track(sizes, "Simulating studies")
    ]
    return SamplePlan(
        population, pd.DataFrame(rows, pd.Index(sizes, name="recruited")), samples, power, seed
    )


def _at_size(
    population: Population, recruited: int, samples: int, seed: int, workers: int | None
) -> dict[str, float]:
    study, rng = population.study, np.random.default_rng([seed, recruited])
    illusions, levels = study.names("illusion"), np.array(design_for(study).levels)
    truth = rotate(
        population.loadings.reindex(illusions, fill_value=0).to_numpy(float)[None], "varimax"
    )[0][0]
    kept, matrices = [], []
    for _ in range(samples):
        settings = levels[population.draw(recruited, rng).settings].mean(axis=-1)
        table = Magnitudes.from_settings(settings, [""] * recruited, study.names()).table
        values = table[illusions].to_numpy()[exclude(table, study)[0]]
        kept.append(len(values))
        matrices.append(correlations(values))
    stack = np.nan_to_num(matrices)
    stack = stack[np.linalg.eigvalsh(stack)[:, 0] > SINGULAR]  # the others count as failures
    if not len(stack):
        raise InputError(f"No sample of {recruited} people could be factored. Try larger sizes.")

    # The few people by whom samples differ hardly move the thresholds, so they are drawn once.
    thresholds = null_thresholds(round(np.mean(kept)), len(illusions), seed=seed, workers=workers)
    found = retained(factor_eigenvalues(stack), thresholds) == truth.shape[1]
    loadings = aligned(rotate(extract(stack, truth.shape[1]).loadings, "varimax")[0], truth)
    worst = np.einsum("bkk->bk", congruence(truth, loadings)).min(axis=1)
    scores = rng.integers(2, size=(_COINS, len(illusions))) @ factor_weights(loadings)
    success = (found & (worst >= GOOD_CONGRUENCE)).sum() / samples
    return {
        "kept": float(np.mean(kept)),
        "finds_factors": found.sum() / samples,
        "congruence": float(np.median(worst)),
        "success": success,
        "success_se": float(np.sqrt(success * (1 - success) / samples)),
        "loading_width": float(np.ptp(interval(loadings), axis=0).mean()),
        "fbm_width": float(np.ptp(interval(scores), axis=0).mean()),
    }
