"""How often the 95% bootstrap intervals cover the truth, in simulated samples of 219 x 26.

    uv run python benchmarks/interval_coverage.py [samples]

Two populations: the simulator's clean loadings, and the same with random cross-loadings. The true
FBM scores are those of the ODOG family's real answers under the true loadings.
"""

import sys

import numpy as np
import pandas as pd
from measure import header, row

import lightness
from lightness.analysis.bootstrap import bootstrap_factors, interval
from lightness.analysis.rotation import match_factors, rotate
from lightness.experiments.observers import published_population
from lightness.scoring.effects import by_model
from lightness.scoring.fbm import factor_weights
from lightness.scoring.fbm_intervals import score_draws


def coverage(loadings, means, effects, samples, rng):
    truth = rotate(loadings[None], "varimax")[0][0]
    covariance = truth @ truth.T
    np.fill_diagonal(covariance, 1)
    hits, failed = [], 0
    for seed in range(samples):
        table = pd.DataFrame(rng.multivariate_normal(means, covariance, 219))
        solution = lightness.factor_analysis(table, 3)
        _, order, congruences = match_factors(solution.loadings.to_numpy(), truth)
        true_loadings = truth[:, order] * np.sign(congruences)
        true_scores = (effects > 0) @ factor_weights(true_loadings)
        draws = bootstrap_factors(table, solution, seed=seed)
        scores = score_draws(effects, draws, "paper")[..., :3]
        pairs = (
            (draws.loadings, true_loadings),
            (scores, true_scores),
            (scores - np.roll(scores, 1, axis=1), true_scores - np.roll(true_scores, 1, axis=0)),
        )
        limits = [(interval(drawn), true) for drawn, true in pairs]
        hits.append([np.mean((low <= true) & (true <= high)) for (low, high), true in limits])
        failed += draws.failed
    errors = np.std(hits, axis=0) / np.sqrt(samples)
    return *(
        f"{m:.1%} ± {e:.1%}" for m, e in zip(np.mean(hits, axis=0), errors, strict=True)
    ), failed


if __name__ == "__main__":
    samples, rng = int(sys.argv[1]) if sys.argv[1:] else 200, np.random.default_rng(0)
    study = lightness.load_study("kobayashi-shapiro-1")
    population, effects = published_population(study), by_model(lightness.score(study).effects)
    clean = population.loadings.to_numpy()
    means = (population.stimuli["mean"] / population.stimuli["sd"])[effects.index]
    header("Population", "Loadings", "FBM scores", "Paired differences", "Failed draws")
    for name, loadings in (
        ("Clean", clean),
        ("Cross-loadings of SD 0.12", clean + rng.normal(0, 0.12, clean.shape)),
    ):
        row(name, *coverage(loadings, means, effects.to_numpy().T, samples, rng))
