"""Forced choice: does a model predict each figure, and which of two figures is the stronger?"""

import numpy as np
import pandas as pd

from lightness.scoring.effects import by_model
from lightness.scoring.human import HumanData


def figure_tests(effects: pd.DataFrame, human: HumanData) -> pd.DataFrame:
    """Tests x models: 1 passes and 0 fails. NaN could not run, or people are undetermined."""
    assert human.choices is not None
    values, within = by_model(effects), by_model(effects, "tie_within")
    rows = {}
    for test in human.choices[human.choices["is_test"]].itertuples():
        margin = values.loc[test.figure]
        if test.compared_with:
            margin = margin - values.loc[test.compared_with]
            is_tie = margin.abs() <= within.loc[test.figure] + within.loc[test.compared_with]
            margin = margin.mask(is_tie, 0)
        if test.passes_on_tie:
            rows[test.Index] = np.where(margin.isna(), np.nan, margin >= 0)
        else:
            no_verdict = margin.isna() | (test.direction == 0)
            rows[test.Index] = np.where(no_verdict, np.nan, margin * test.direction > 0)
    return pd.DataFrame(rows, values.columns).T.rename_axis(index="test", columns=None)
