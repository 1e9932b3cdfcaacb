"""Numbers that stand for an empty cell, such as -99 and 999."""

import re
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array, Mask

_NINES = re.compile(r"-?99+(\.9+)?")
# Also what survey programs use: -1, -7 to -9, 9, 77, -88, 998, -9997 and their like.
_CODE_LIKE = re.compile(r"-[1789]|9|-?([5-9])\1+|-?9+[5-8]|-?99+\.9+")
_LARGE = 55  # smaller codes, such as -1 and 9, are often real values too
_IQR_IN_SDS = 1.349


class Codes(NamedTuple):
    """``certain`` ones cannot be measurements. ``possible`` ones stand out, but could be."""

    certain: list[float]
    possible: list[float]


def find_codes(values: Array) -> Codes:
    """The undeclared codes in one column, or in people x columns that share a unit."""
    values = values.reshape(len(values), -1)
    numbers, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    codes = Codes([], [])
    if len(numbers) < 3:
        return codes
    code_like = _code_like(numbers)
    at_an_end = np.isin(numbers, numbers[[0, -1]])
    suspect = code_like | (at_an_end & (numbers % 1 == 0) & (counts > 1))
    for number, count in zip(numbers[suspect], counts[suspect], strict=True):
        # Larger codes must not hide this one by widening the range.
        is_larger_code = code_like & (abs(numbers) >= max(abs(number), _LARGE))
        is_other = (numbers != number) & ~is_larger_code
        others = numbers[is_other]
        if len(others) < 2:
            continue
        neighbours = values[:, (values == number).any(axis=0)]
        rest = np.where(np.isin(neighbours, others), neighbours, np.nan)
        if np.count_nonzero(~np.isnan(rest)) < 2:
            rest = others
        sd = max(spread(rest), np.diff(others).min())
        gap = max(others[0] - number, number - others[-1]) / sd  # negative among the others
        distance = abs(number - np.nanmedian(rest)) / sd
        fractional = np.average(others % 1 != 0, weights=counts[is_other]) > 0.8
        piled_up = count >= 4 and count > 3 * counts[is_other & (numbers != 0)].max()

        text = f"{number:.12g}"
        if _NINES.fullmatch(text):
            certain = gap > 2 and distance > 6
            possible = gap > 1 or (fractional and (piled_up or distance > 4))
        elif _CODE_LIKE.fullmatch(text):
            certain = False
            possible = (gap > 1.2 and (count > 1 or distance > 6)) or (fractional and piled_up)
        else:
            certain, possible = False, gap > np.ptp(others) / sd and number != 0
        if certain or possible:
            (codes.certain if certain else codes.possible).append(float(number))
    return codes


def _code_like(numbers: Array) -> Mask:
    like = (abs(numbers) >= 99) | (numbers % 1 == 0)  # most are ruled out without a pattern
    like[like] = [bool(_CODE_LIKE.fullmatch(f"{number:.12g}")) for number in numbers[like]]
    return like


def without_large_codes(values: Array) -> Array:
    """The filled cells of a column, less any that could be a code and would distort its scale."""
    filled = values[~np.isnan(values)]
    plain = filled[~(_code_like(filled) & (abs(filled) >= _LARGE))]
    return plain if len(plain) else filled


def spread(values: Array) -> float:
    """An SD that a few wild values do not move; the plain one if values are few or mostly equal."""
    filled = values[~np.isnan(values)]
    low, high = np.percentile(filled, [25, 75])
    return float((high - low) / _IQR_IN_SDS if len(filled) >= 30 and high > low else filled.std())
