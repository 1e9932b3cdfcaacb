"""How many people it takes to find the factors: the real analysis, run on simulated studies."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.analysis.bootstrap import interval
from lightness.analysis.correlation import correlations, factorable
from lightness.analysis.descent import fit_draws
from lightness.analysis.draws import Stream, in_batches
from lightness.analysis.magnitudes import apply_rules
from lightness.analysis.retention import factor_eigenvalues, null_thresholds, retained
from lightness.analysis.rotation import aligned, congruence, rotate
from lightness.scoring.fbm import factor_weights
from lightness.tasks.population import Population

GOOD_CONGRUENCE = 0.9
_COINS = 50  # models that are right on a random half of the illusions
_NOISE_DRAWS = 500
_PEOPLE_FOR_EACH_ILLUSION = (3, 5, 7, 10, 13, 16, 20)

# From a number of people to their magnitudes, as people x stimuli.
Measure = Callable[[int, np.random.Generator], Array]


class _Studies(NamedTuple):
    """Simulated studies of one size. Those that could not be factored are in ``kept`` alone."""

    kept: Array
    eigenvalues: Array
    loadings: Array


def usual_sizes(illusions: int) -> list[int]:
    items = max(illusions, 14)
    return [10 * round(items * each / 10 + 0.49) for each in _PEOPLE_FOR_EACH_ILLUSION]


def factor_table(
    population: Population,
    measure: Measure,
    sizes: Sequence[int],
    samples: int,
    seed: int,
    workers: int | None,
) -> pd.DataFrame:
    """One row for each of the rising ``sizes``."""
    study = population.study
    names, illusions = pd.Index(study.names()), study.names("illusion")
    if sizes[0] < 2 * len(illusions):
        raise InputError(
            f"Too few people: for {len(illusions)} illusions, try sizes of {2 * len(illusions)} or "
            "more."
        )
    unrotated = population.loadings.reindex(illusions, fill_value=0).to_numpy(float)
    truth, columns = rotate(unrotated[None], "varimax")[0][0], names.get_indexer(illusions)
    is_filler, rules = names.isin(study.names("filler")), study.settings.analysis

    def batch(streams: list[Stream]) -> list[_Studies]:
        generators = [stream.rng for stream in streams for _ in range(stream.draws)]
        kept = np.empty((len(sizes), len(generators)), int)
        matrices = np.empty((*kept.shape, len(illusions), len(illusions)))
        for sample, rng in enumerate(generators):
            # Each smaller study is the first people of the largest, as if recruiting had stopped.
            everyone = measure(sizes[-1], rng)
            magnitudes = everyone[:, columns]
            for i, size in enumerate(sizes):
                outlying, careless, _ = apply_rules(everyone[:size], is_filler, rules)
                values = magnitudes[:size][~(outlying | careless)]
                kept[i, sample], matrices[i, sample] = len(values), correlations(values)
        return [_factored(*both, truth) for both in zip(kept, matrices, strict=True)]

    batches = in_batches(batch, samples, 2 * len(illusions), [seed, 2], workers)
    rows = []
    for size, parts in zip(sizes, zip(*batches, strict=True), strict=True):
        studies = _Studies(*map(np.concatenate, zip(*parts, strict=True)))
        if not len(studies.loadings):
            raise InputError(f"No sample of {size} people could be factored. Try larger sizes.")
        rows.append(_outcome(studies, truth, seed, workers))
    return pd.DataFrame(rows, pd.Index(sizes, name="recruited"))


def _factored(kept: Array, matrices: Array, truth: Array) -> _Studies:
    matrices = matrices[factorable(matrices)]
    if not len(matrices):
        return _Studies(kept, np.empty((0, len(truth))), np.empty((0, *truth.shape)))
    loadings = rotate(fit_draws(matrices, truth.shape[1])[0], "varimax")[0]
    return _Studies(kept, factor_eigenvalues(matrices), aligned(loadings, truth))


def _outcome(studies: _Studies, truth: Array, seed: int, workers: int | None) -> dict[str, float]:
    samples, (items, factors) = len(studies.kept), truth.shape
    # The few people by whom samples differ hardly move the thresholds, so they are drawn once.
    people = max(round(studies.kept.mean()), items + 2)
    thresholds = null_thresholds(np.zeros((people, items), bool), _NOISE_DRAWS, seed, workers)
    found = retained(studies.eigenvalues, thresholds) == factors
    worst = np.einsum("bkk->bk", congruence(truth, studies.loadings)).min(axis=1)
    success = (found & (worst >= GOOD_CONGRUENCE)).sum() / samples
    coins = np.random.default_rng([seed, 3]).integers(2, size=(_COINS, items))
    scores = coins @ factor_weights(studies.loadings)
    return {
        "kept": float(studies.kept.mean()),
        "finds_factors": found.sum() / samples,
        "congruence": float(np.median(worst)),
        "success": success,
        "success_se": float(np.sqrt(success * (1 - success) / samples)),
        "loading_width": float(np.ptp(interval(studies.loadings), axis=0).mean()),
        "fbm_width": float(np.ptp(interval(scores), axis=0).mean()),
    }
