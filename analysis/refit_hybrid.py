"""Refit hybrid, and print the values that are its defaults in src/lightness/models/hybrid.py.

It is fitted to Kobayashi & Shapiro's Experiment 1 and to Betz et al. (2015), and to nothing else.
"""

import lightness

RANGES = {
    "blur_weight": (0.2, 0.8),
    "blur_deg": (0.07, 0.17),
    "spread_weight": (0.02, 0.08),
    "spread_deg": (0.6, 1.4),
    "contrast_weight": (0.0, 0.4),
}

if __name__ == "__main__":
    result = lightness.fit(
        ["kobayashi-shapiro-1", "betz-2015"], "hybrid", RANGES, out="results/hybrid", workers=-1
    )
    print(result)
    for name, value in result.parameters.items():
        print(f"    {name}: float = {value:.3g}")
