"""Two sets of loadings side by side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lightness._util.errors import InputError, listing
from lightness._util.text import name_key
from lightness.analysis.rotation import congruence, match_factors

# Lorenzo-Seva & ten Berge's (2006) bounds.
EQUAL, SIMILAR = 0.95, 0.85
UNMATCHED = "unmatched"


@dataclass(frozen=True, eq=False)
class ComparedLoadings:
    """``first`` and ``second`` are the loadings on the shared illusions.

    ``matches`` has a row for each pair of factors, and one for each factor that is left over.
    """

    first: pd.DataFrame
    second: pd.DataFrame
    congruence: pd.DataFrame
    matches: pd.DataFrame
    only_in_first: list[str]
    only_in_second: list[str]

    @property
    def pairs(self) -> pd.DataFrame:
        return self.matches[self.matches["verdict"] != UNMATCHED]


def compare_loadings(first: pd.DataFrame, second: pd.DataFrame) -> ComparedLoadings:
    spelling = {name_key(name): name for name in first.index}
    second = second.rename(index=lambda name: spelling.get(name_key(name), name))
    shared = first.index.intersection(second.index, sort=False)
    needed = max(3, first.shape[1] + 1, second.shape[1] + 1)
    if len(shared) < needed:
        raise InputError(
            f"The two share {len(shared)} illusions, and need {needed}. One has "
            f"{listing(first.index, 5)}; the other has {listing(second.index, 5)}."
        )
    unshared = list(first.index.drop(shared)), list(second.index.drop(shared))
    first, second = first.loc[shared], second.loc[shared]
    values = congruence(first.to_numpy(), second.to_numpy())
    table = pd.DataFrame(values, first.columns.rename("first"), second.columns)
    return ComparedLoadings(first, second, table, _matches(first, second), *unshared)


def _matches(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    ours, theirs, values = match_factors(first.to_numpy(), second.to_numpy())
    rows = [
        (one, other, abs(value), bool(value < 0), _verdict(abs(value)))
        for one, other, value in zip(
            first.columns[ours], second.columns[theirs], values, strict=True
        )
    ]
    rows += [(one, "", np.nan, False, UNMATCHED) for one in first.columns.delete(ours)]
    rows += [("", other, np.nan, False, UNMATCHED) for other in second.columns.delete(theirs)]
    columns = ["first", "second", "congruence", "reflected", "verdict"]
    return pd.DataFrame(rows, columns=columns).set_index("first")


def _verdict(value: float) -> str:
    return "equal" if value >= EQUAL else "similar" if value >= SIMILAR else "different"
