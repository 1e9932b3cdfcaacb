"""One reported factor solution."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness._util.threads import one_blas_thread
from lightness.analysis.correlation import factorable_correlations
from lightness.analysis.descent import fit_draws
from lightness.analysis.extraction import LOWEST_PSI, extract, usual_start
from lightness.analysis.fit import discrepancy, fit_statistics, most_factors, with_unit_diagonal
from lightness.analysis.rotation import Rotation, congruence, explained, rotate

SALIENT = 0.3  # a smaller loading does not make an illusion a member of a factor
FURTHER_STARTS = 20
_ROUNDING = 1e-6  # a discrepancy that is lower by less is the same fit
# A factor takes a group's name if its congruence with membership of that group reaches the first,
# and with no other group the second.
CLEAR_MATCH, CLEAR_MISMATCH = 0.8, 0.5


@dataclass(frozen=True, eq=False)
class FactorSolution:
    """Maximum-likelihood factors, ``factor_1`` onward, in order of the variance they explain."""

    loadings: pd.DataFrame
    uniqueness: pd.Series
    factor_correlations: pd.DataFrame
    variance: pd.Series  # share of the total
    n: int
    rotation: Rotation
    names: dict[str, str]  # for the factors that clearly match a group
    fit: dict[str, float]
    heywood: list[str]
    improved_by_restart: float  # how much lower the discrepancy is than from R's one start

    def label(self, factor: str) -> str:
        plain = factor.replace("factor_", "Factor ")
        return f"{plain} ({self.names[factor]})" if factor in self.names else plain

    def __repr__(self) -> str:
        factors = ", ".join(
            f"{self.label(factor)} {share:.0%}" for factor, share in self.variance.items()
        )
        return (
            f"FactorSolution of {self.n} people x {len(self.loadings)} illusions, {self.rotation}. "
            f"Variance explained: {factors}. See .loadings and .fit."
        )

    def _repr_html_(self) -> str:
        table = self.loadings.rename(columns=self.label).assign(uniqueness=self.uniqueness)
        return table.to_html(float_format="{:.2f}".format)


class BestFit(NamedTuple):
    loadings: Array  # unrotated
    psi: Array
    improved_by_restart: float


def best_fit(matrix: Array, factors: int) -> BestFit:
    """The fit from R's one start, unless a further start ends in a better one."""
    # The starts are part of the method, so their seed is not the user's to vary.
    further = np.random.default_rng(0).uniform(0.1, 1, (FURTHER_STARTS, len(matrix)))
    rough, _ = fit_draws(np.tile(matrix, (FURTHER_STARTS, 1, 1)), factors, further)
    rival = min(
        rough, key=lambda loadings: discrepancy(matrix, with_unit_diagonal(loadings @ loadings.T))
    )
    starts = np.vstack([usual_start(matrix[None]), 1 - (rival**2).sum(axis=1)])
    fits = extract(np.stack([matrix, matrix]), factors, starts)
    if not fits.converged.any():
        raise InputError(f"The fit with {factors} factors did not converge. Try fewer factors.")
    gain = float(fits.objective[0] - fits.objective[1])
    improved = fits.converged[1] and gain > _ROUNDING
    best = 1 if improved or not fits.converged[0] else 0
    return BestFit(fits.loadings[best], fits.psi[best], gain if improved else 0.0)


def factor_analysis(
    table: pd.DataFrame,
    factors: int,
    rotation: Rotation = "varimax",
    groups: Mapping[str, str] | None = None,
) -> FactorSolution:
    """Factor a table of people x illusions. ``groups`` offers names for the factors."""
    if rotation not in get_args(Rotation):
        raise InputError(f"rotation must be varimax or oblimin, not {rotation!r}.")
    matrix = factorable_correlations(table)
    items = len(matrix)
    if not 1 <= factors <= most_factors(items):
        raise InputError(
            f"Too many factors, or none: {items} illusions can determine 1 to "
            f"{most_factors(items)}, not {factors}."
        )
    with one_blas_thread():
        unrotated, psi, improved_by_restart = best_fit(matrix, factors)
    loadings, phi = (stack[0] for stack in rotate(unrotated[None], rotation))
    columns = [f"factor_{k + 1}" for k in range(factors)]
    illusions = pd.Index(table.columns, name="illusion")
    present = table.notna().to_numpy(float)
    matches = matching_groups(loadings, [(groups or {}).get(name) for name in illusions])
    return FactorSolution(
        loadings=pd.DataFrame(loadings, illusions, columns),
        uniqueness=pd.Series(1 - (unrotated**2).sum(axis=1), illusions, name="uniqueness"),
        factor_correlations=pd.DataFrame(phi, columns, columns),
        variance=pd.Series(explained(loadings, phi) / items, columns),
        n=len(table),
        rotation=rotation,
        names={columns[k]: group for k, group in matches.items()},
        fit=fit_statistics(
            matrix, unrotated @ unrotated.T, factors, present.T @ present, len(table)
        ),
        heywood=list(illusions[psi <= LOWEST_PSI * 1.001]),
        improved_by_restart=improved_by_restart,
    )


def matching_groups(loadings: Array, groups: list[str | None]) -> dict[int, str]:
    membership = pd.get_dummies(pd.Series(groups, dtype=object), dtype=float)
    table = congruence(loadings, membership.to_numpy(float))
    clear = (table >= CLEAR_MATCH) & ((table >= CLEAR_MISMATCH).sum(axis=1, keepdims=True) == 1)
    clear &= clear.sum(axis=0) == 1
    return {int(factor): membership.columns[group] for factor, group in np.argwhere(clear)}
