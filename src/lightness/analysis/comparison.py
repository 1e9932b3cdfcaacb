"""Two sets of loadings side by side."""

from dataclasses import dataclass

import pandas as pd

from lightness._util.errors import InputError, listing
from lightness._util.text import name_key
from lightness.analysis.rotation import congruence, match_factors

# Lorenzo-Seva & ten Berge's (2006) bounds.
EQUAL, SIMILAR = 0.95, 0.85


@dataclass(frozen=True, eq=False)
class Comparison:
    """``first`` and ``second`` are the loadings on the shared illusions."""

    first: pd.DataFrame
    second: pd.DataFrame
    congruence: pd.DataFrame
    matches: pd.DataFrame
    simulated: bool


def compare_loadings(
    first: pd.DataFrame, second: pd.DataFrame, simulated: bool = False
) -> Comparison:
    theirs = {name_key(name): name for name in second.index}
    shared = [name for name in first.index if name_key(name) in theirs]
    needed = max(3, first.shape[1] + 1, second.shape[1] + 1)
    if len(shared) < needed:
        raise InputError(
            f"The two share {len(shared)} illusions, and need {needed}. One has "
            f"{listing(first.index, 5)}; the other has {listing(second.index, 5)}."
        )
    first, second = (
        first.loc[shared],
        second.loc[[theirs[name_key(name)] for name in shared]].set_axis(shared),
    )
    ours, others, values = match_factors(first.to_numpy(), second.to_numpy())
    verdicts = [
        "equal" if v >= EQUAL else "similar" if v >= SIMILAR else "different" for v in abs(values)
    ]
    matches = pd.DataFrame(
        {
            "second": second.columns[others],
            "congruence": abs(values),
            "reflected": values < 0,
            "verdict": verdicts,
        },
        pd.Index(first.columns[ours], name="first"),
    )
    table = pd.DataFrame(
        congruence(first.to_numpy(), second.to_numpy()),
        first.columns.rename("first"),
        second.columns,
    )
    return Comparison(first, second, table, matches, simulated)
