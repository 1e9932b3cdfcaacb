"""How well people's magnitudes repeat from one visit to the next."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness.analysis.descriptives import t_tests, varies
from lightness.analysis.icc import agreement

FEWEST_PEOPLE = 3
_COLUMNS = [
    *("icc", "icc_low", "icc_high"),
    *("mean_change", "change_low", "change_high", "change_p"),
    *("agreement_low", "agreement_high", "n", "visits", "note"),
]


@dataclass(frozen=True, eq=False)
class Retest:
    """``table`` is retest.csv. ``magnitudes`` has, for each illusion, the people x visits used."""

    table: pd.DataFrame
    magnitudes: dict[str, Array]

    def __repr__(self) -> str:
        return f"Retest of {len(self.table)} illusions: see .table"


def retest(by_person: pd.DataFrame, illusions: list[str]) -> Retest | None:
    """From ``participant``, ``visit``, ``illusion`` and ``magnitude``. None if nobody came back."""
    if by_person.groupby("participant")["visit"].nunique().max() < 2:
        return None
    table = by_person.pivot(index="participant", columns=["illusion", "visit"], values="magnitude")
    measured = [name for name in illusions if name in table]
    magnitudes = {name: _shared_visits(table[name].sort_index(axis=1)) for name in measured}
    rows = [_reliability(values) for values in magnitudes.values()]
    table = pd.DataFrame(rows, pd.Index(list(magnitudes), name="illusion"), _COLUMNS)
    return Retest(table, magnitudes)


def _shared_visits(table: pd.DataFrame) -> Array:
    """The first k visits of those who made them all, with the k that leaves most to go on."""
    candidates = [table.iloc[:, :k].dropna() for k in range(2, table.shape[1] + 1)]

    def worth(part: pd.DataFrame) -> tuple[bool, int]:
        people, visits = part.shape
        return people >= FEWEST_PEOPLE, people * (visits - 1)

    return max(candidates, key=worth).to_numpy(float) if candidates else np.empty((0, 2))


def _reliability(values: Array) -> dict[str, float | str]:
    people, visits = values.shape
    row: dict[str, float | str] = {"n": people, "visits": visits, "note": ""}
    if people:
        row |= _change(values[:, -1] - values[:, 0])
    if people < FEWEST_PEOPLE:
        return row | {"note": f"an ICC needs {FEWEST_PEOPLE} people who came back"}
    if not varies(values):
        return row | {"note": "no ICC, as everyone has the same magnitude"}
    icc, low, high = icc_a1(values)
    if not icc >= -1:
        return row | {"note": "no ICC, as people differ far less than their own visits do"}
    return row | {"icc": icc, "icc_low": max(low, -1), "icc_high": high}


def _change(changes: Array) -> dict[str, float]:
    """The mean with its t interval and test, and Bland & Altman's (1986) limits of agreement."""
    if not varies(changes):
        return {"mean_change": changes.mean()}
    test = t_tests(pd.DataFrame(changes)).iloc[0]
    return {
        "mean_change": test["mean"],
        "change_low": test["low"],
        "change_high": test["high"],
        "change_p": test["p"],
        "agreement_low": test["mean"] - 1.96 * test["sd"],
        "agreement_high": test["mean"] + 1.96 * test["sd"],
    }


def icc_a1(values: Array) -> tuple[float, float, float]:
    """McGraw & Wong's (1996) ICC(A,1) of people x visits, with its 95% interval."""
    estimate, low, high = agreement(values, of_mean=False)
    return (estimate, low, high) if low <= estimate <= high else (estimate, np.nan, np.nan)
