"""How well people's magnitudes repeat from one visit to the next."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtri, stdtr, stdtrit

from lightness._util.arrays import Array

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
    if np.ptp(values, axis=0).max() <= 1e-9 * abs(values).max():
        return row | {"note": "no ICC, as everyone has the same magnitude"}
    icc, low, high = icc_a1(values)
    if icc < -1:
        return row | {"note": "no ICC, as people differ far less than their own visits do"}
    return row | {"icc": icc, "icc_low": max(low, -1), "icc_high": high}


def _change(changes: Array) -> dict[str, float]:
    """The mean with its t interval and test, and Bland & Altman's (1986) limits of agreement."""
    mean, df = changes.mean(), len(changes) - 1
    if np.ptp(changes) <= 1e-9 * abs(changes).max():
        return {"mean_change": mean}
    sd = changes.std(ddof=1)
    error = sd / np.sqrt(len(changes))
    return {
        "mean_change": mean,
        "change_low": mean - stdtrit(df, 0.975) * error,
        "change_high": mean + stdtrit(df, 0.975) * error,
        "change_p": 2 * stdtr(df, -abs(mean / error)),
        "agreement_low": mean - 1.96 * sd,
        "agreement_high": mean + 1.96 * sd,
    }


def icc_a1(values: Array) -> tuple[float, float, float]:
    """McGraw & Wong's (1996) ICC(A,1) of people x visits, with its 95% interval."""
    n, k = values.shape
    person_means, visit_means = values.mean(axis=1, keepdims=True), values.mean(axis=0)
    between_people, between_visits = k * person_means.var(ddof=1), n * visit_means.var(ddof=1)
    error = ((values - person_means - visit_means + values.mean()) ** 2).sum() / ((n - 1) * (k - 1))

    def icc(scale: float) -> float:
        people = scale * between_people
        noise = (k - 1) * error + k * (between_visits - error) / n
        return float((people - error) / (people + noise))

    estimate = icc(1)
    a, b = k * estimate * between_visits, (n * (1 + (k - 1) * estimate) - k * estimate) * error
    with np.errstate(all="ignore"):  # visits that agree exactly leave no interval
        df = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1)))  # Satterthwaite
        low, high = icc(1 / fdtri(n - 1, df, 0.975)), icc(fdtri(df, n - 1, 0.975))
    return (estimate, low, high) if low <= estimate <= high else (estimate, np.nan, np.nan)
