"""The noise ceiling: what a model that knew the true means would score against these people."""

import numpy as np

from lightness._util.arrays import Array
from lightness.analysis.bootstrap import interval
from lightness.scoring.human import HumanData
from lightness.scoring.sizes import FEWEST_ILLUSIONS, Estimate

_SAMPLES = 400


def noise_ceiling(human: HumanData, seed: int = 0) -> dict[str, Estimate] | None:
    """For ``r``, ``error`` and ``tau``: the mean, and the middle 95%, over simulated samples.

    Sampling noise spreads the observed means, so they are first shrunk to the spread that is left
    without it. Samples as large as the real one are then drawn about those true means.
    """
    if human.means is None or human.covariance is None or len(human.means) < FEWEST_ILLUSIONS:
        return None
    turn = human.orientation.to_numpy()
    means = human.means.to_numpy() * turn
    covariance = human.covariance.to_numpy() * np.outer(turn, turn)
    count = len(means)
    # Noise that moves all means together does not spread them.
    spread_by_noise = (np.trace(covariance) - covariance.sum() / count) / (count - 1)
    reliable = max(0.0, 1 - spread_by_noise / means.var(ddof=1)) if np.ptp(means) else 0.0
    truth = means.mean() + np.sqrt(reliable) * (means - means.mean())

    samples = truth + _noise(covariance, np.random.default_rng([seed, 3]))
    scales = np.maximum(samples @ truth, 0) / (truth @ truth or 1)
    errors = np.sqrt(np.square(samples - np.outer(scales, truth)).mean(axis=1))
    if not reliable:  # the means differ no more than noise makes them, so they have no order
        return {"r": Estimate(), "error": _summary(errors), "tau": Estimate()}
    first, second = np.triu_indices(count, 1)
    true_order = np.sign(truth[first] - truth[second])
    agreement = [np.sign(sample[first] - sample[second]) @ true_order for sample in samples]
    return {
        "r": _summary(np.corrcoef(truth, samples)[0, 1:]),
        "error": _summary(errors),
        "tau": _summary(np.array(agreement) / np.sqrt(len(first) * np.count_nonzero(true_order))),
    }


def _noise(covariance: Array, rng: np.random.Generator) -> Array:
    """By the symmetric root, which unlike eigenvectors does not jump with rounding error."""
    values, vectors = np.linalg.eigh(covariance)
    root = vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T
    return rng.standard_normal((_SAMPLES, len(covariance))) @ root


def _summary(values: Array) -> Estimate:
    """A few bad samples can pull the mean out of the middle 95%, which is then stretched to it."""
    mean, (low, high) = float(values.mean()), map(float, interval(values))
    return Estimate(mean, min(low, mean), max(high, mean))
