"""Bias and coverage of the psychometric fits, for simulated observers whose truth is known.

uv run python benchmarks/psychometric_coverage.py [observers]
"""

import sys

import numpy as np
import pandas as pd
from measure import header, row

from lightness.tasks.nulling.fit import chance_of_lighter, fit_psychometric

OFFSETS = np.linspace(-0.1, 0.2, 7)


def observers(count, sigma, lapse, rng):
    """Their PSEs lie anywhere in the middle half of the offsets."""
    slope = 1 / (sigma * np.sqrt(2 * np.pi))
    return pd.DataFrame({"pse": rng.uniform(-0.025, 0.125, count), "slope": slope, "lapse": lapse})


def answer(truth, offsets, rng):
    lighter = rng.random(len(truth)) < chance_of_lighter(offsets, *truth.to_numpy().T)
    return pd.DataFrame({"who": truth.index, "offset_luminance": offsets, "chose_lighter": lighter})


def constant_stimuli(truth, trials, rng):
    return pd.concat([answer(truth, x, rng) for x in np.resize(OFFSETS, trials)], ignore_index=True)


def staircases(truth, trials, rng):
    """One from each end, one up and one down, with steps of 0.05 and later of 0.025."""
    rows = []
    for start in OFFSETS[[0, -1]]:
        offsets = np.full(len(truth), start)
        for trial in range(trials // 2):
            rows.append(answer(truth, offsets, rng))
            step = 0.05 if trial < 5 else 0.025
            offsets = offsets + np.where(rows[-1]["chose_lighter"], step, -step)
    return pd.concat(rows, ignore_index=True)


def check(method, trials, sigma, lapse, count, rng):
    truth = observers(count, sigma, lapse, rng)
    fits = fit_psychometric(method(truth, trials, rng), ["who"])
    fitted = fits["pse"].notna()
    truth, fits = truth[fitted], fits[fitted]
    error = 255 * (fits["pse"] - truth["pse"])
    covered = [
        truth[name].between(fits[f"{name}_low"], fits[f"{name}_high"]).mean()
        for name in ("pse", "slope")
    ]
    return (
        f"{fitted.mean():.1%}",
        f"{error.mean():+.2f} ± {error.sem():.2f}",
        f"{np.polyfit(truth['pse'], fits['pse'], 1)[0]:.2f}",
        *(f"{share:.1%}" for share in covered),
    )


if __name__ == "__main__":
    count, rng = int(sys.argv[1]) if sys.argv[1:] else 2000, np.random.default_rng(0)
    design = "Method", "Trials", "Sigma", "Lapses"
    header(*design, "With a PSE", "Bias", "Gain", "PSE covered", "Slope covered")
    for method in (constant_stimuli, staircases):
        for trials in (14, 42, 140):
            for sigma, lapse in ((0.02, 0), (0.04, 0.02), (0.08, 0.05)):
                name = method.__name__.replace("_", " ")
                row(name, trials, sigma, lapse, *check(method, trials, sigma, lapse, count, rng))
