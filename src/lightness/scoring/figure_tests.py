"""Forced choice: does a model predict each figure, and which of two figures is the stronger?"""

import pandas as pd

from lightness.scoring.effects import by_model


def margins(effects: pd.DataFrame, choices: pd.DataFrame) -> pd.DataFrame:
    """Figures and pairs x models: the effect, or the first effect minus the second. A tie is 0."""
    values, within = by_model(effects), by_model(effects, "tie_within")
    rows = []
    for figure, other in zip(choices["figure"], choices["compared_with"], strict=True):
        margin = values.loc[figure]
        if other:
            margin = margin - values.loc[other]
            margin = margin.mask(margin.abs() <= within.loc[figure] + within.loc[other], 0)
        rows.append(margin)
    return pd.DataFrame(rows, choices.index).rename_axis(index="test", columns=None)


def figure_tests(effects: pd.DataFrame, choices: pd.DataFrame) -> pd.DataFrame:
    """Tests x models: 1 passes and 0 fails. NaN could not run, or people are undetermined."""
    tests = choices[choices["is_test"]]
    values = margins(effects, tests)
    verdicts = (values.mul(tests["direction"], axis="index") > 0).astype(float)
    verdicts.loc[tests["direction"] == 0] = float("nan")
    verdicts.loc[tests["passes_on_tie"]] = (values >= 0).astype(float)
    return verdicts.where(values.notna())
