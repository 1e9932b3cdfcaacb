"""Do magnitudes vary with the size and gamma of people's screens?"""

import pandas as pd

from lightness._util.errors import no_warnings

CONDITIONS = {"image_height_deg": "Image height (degrees)", "gamma_estimate": "Estimated gamma"}
_FEWEST = 5


def viewing_conditions(facts: pd.DataFrame) -> pd.DataFrame:
    """People x those conditions that were measured and differ between them.

    ``facts`` has one row a session. A person's visits are averaged.
    """
    values = facts.reindex(columns=list(CONDITIONS)).apply(pd.to_numeric, errors="coerce")
    table = values.astype(float).groupby(facts["participant"].astype(object)).mean().round(9)
    return table.loc[:, (table.count() >= _FEWEST) & (table.nunique() > 1)]


def viewing_effects(magnitudes: pd.DataFrame, conditions: pd.DataFrame) -> pd.DataFrame:
    """Spearman's correlation of each illusion with each condition; p is not corrected."""
    from scipy.stats import spearmanr

    rows = []
    for condition, values in conditions.items():
        for illusion in magnitudes:
            pairs = pd.concat([magnitudes[illusion], values], axis=1).dropna()
            with no_warnings():  # a constant has no correlation, and gets NaN
                rho, p = spearmanr(*pairs.to_numpy().T)
            rows.append((illusion, condition, rho, p, len(pairs)))
    return pd.DataFrame(rows, columns=["illusion", "condition", "rho", "p", "n"]).set_index(
        "illusion"
    )
