"""The model results of Murray (2020): Table 1 and Figures 5 to 14.

python analysis/murray.py [number of articulated figures; he took 100]
"""

import sys

import pandas as pd

import lightness
from lightness.datasets import DATASETS

OUT = "results/murray"

samples = int(sys.argv[1]) if sys.argv[1:] else 100
scores = lightness.score("murray-1", out=OUT, as_published=True, samples=samples)
print("Table 1", scores.tests.astype(int), sep="\n")

# Belief propagation is random, so Figure 8 stands beside five seeds.
seeds = {f"seed {seed}": lightness.get_model("mir-bp", seed=seed) for seed in range(5)}
effects = lightness.score("murray-1", seeds, samples=0).effects["effect"].unstack("model")
figure8 = pd.concat(
    [DATASETS["murray-1"].model_outputs["mir_diff"].rename("Figure 8"), effects], axis=1
)
print(figure8.round(2).to_string(), f"See {OUT}/report.html", sep="\n")
