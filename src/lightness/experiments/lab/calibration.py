"""From photometer readings to a display profile."""

from typing import Any

import numpy as np
import pandas as pd

from lightness._util.errors import InputError, listing
from lightness._util.settings_file import validated
from lightness.data.tables import Table
from lightness.experiments.display import Display

PATCH_CODES = (*range(0, 256, 16), 255)
_FEWEST = 5
_NOISE = 0.002  # of white: a fall this small is put down to the photometer
_REPEATS_WITHIN = 0.05  # of their mean
_ADDITIVE_WITHIN = 0.15  # of white


def read_readings(table: Table) -> pd.Series:
    """Luminance by grey code, from a table with those two columns. A code may be repeated."""
    code = table.require(
        "grey_code", "gray_code", "code", "grey", "gray", "level", "grey_level", "gray_level"
    )
    reading = table.require(
        "luminance_cd_m2", "luminance", "cd_m2", "lum", "luminance (cd/m²)", "cd/m²"
    )
    pairs = [
        (table.number(row, code), table.number(row, reading)) for row in range(len(table.rows))
    ]
    for row, (level, luminance) in enumerate(pairs):
        if level not in range(256) or not luminance >= 0:
            raise InputError(
                f"{table.where(row)}: it needs a whole grey code from 0 to 255 and a luminance of "
                f"0 or more, but has {level:g} and {luminance:g}."
            )
    readings = pd.Series([pair[1] for pair in pairs], [int(pair[0]) for pair in pairs], dtype=float)
    return _of_grey(readings, table.source)


def _of_grey(readings: pd.Series, source: str) -> pd.Series:
    """Series that agree; or, of four in which one is the sum of the others, that one.

    PsychoPy and other programs measure grey, and then the red, green and blue guns.
    """
    by_code = readings.groupby(level=0)
    allowed = _REPEATS_WITHIN * by_code.mean() + 2 * _NOISE * readings.max()
    excess = by_code.max() - by_code.min() - allowed
    if not (excess > 0).any():
        return readings
    series = pd.DataFrame(dict(list(readings.groupby(by_code.cumcount().to_numpy()))))
    if series.shape[1] == 4 and series.notna().all(axis=None):
        grey = series.pop(series.max().idxmax()).sort_index()
        guns = (series - series.min()).sum(axis=1)
        if (abs(grey - grey.min() - guns) <= _ADDITIVE_WITHIN * grey.max()).all():
            return grey
    code = excess.idxmax()
    raise InputError(
        f"{source} holds series that disagree: grey code {code} has "
        f"{listing(f'{reading:g}' for reading in readings[[code]])} cd/m2. Keep only the readings "
        "of grey on one screen, or measure again once it has warmed up."
    )


def fit_display(readings: pd.Series, source: object, **profile: Any) -> Display:
    """Average repeated readings, check that they rise, and fit black + range * level ** gamma."""
    from scipy.optimize import minimize_scalar

    mean = readings.groupby(level=0).mean()
    if len(mean) < _FEWEST or not {0, 255} <= set(mean.index):
        raise InputError(f"{source}: it takes {_FEWEST} or more grey codes, 0 and 255 among them.")
    codes, luminance = mean.index.to_numpy(), mean.to_numpy()
    rising = np.maximum.accumulate(luminance)
    noise = _NOISE * luminance.max()
    # Near black a photometer cannot tell steps apart; elsewhere a flat stretch means clipping.
    flat = np.r_[False, (np.diff(luminance) <= 0) & (np.diff(codes) >= 8) & (codes[1:] > 48)]
    faults = np.flatnonzero((rising - luminance > noise) | flat)
    if len(faults):
        i = faults[0]
        raise InputError(
            f"{source}: luminance must rise with the grey code, but is {luminance[i - 1]:g} at "
            f"{codes[i - 1]} and {luminance[i]:g} at {codes[i]}. Measure those again, and turn off "
            "dynamic contrast or lower the screen's contrast setting."
        )
    share = (rising - rising[0]) / max(np.ptp(rising), 1e-300)
    best = minimize_scalar(lambda g: (((codes / 255) ** g - share) ** 2).sum(), bounds=(0.1, 7))
    fitted = {
        "source": "measured",
        "gamma": round(float(best.x), 3),
        "grey_codes": codes.tolist(),
        "luminance_cd_m2": rising.tolist(),
    }
    return validated(Display, fitted | profile, source)
