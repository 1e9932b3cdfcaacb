"""A confirmatory factor model with one factor for each group of illusions, as lavaan's ``cfa``.

The model is Sigma = L Phi L' + Theta. Each illusion loads on its group's factor alone, the factors
may correlate, and Theta is diagonal. As in lavaan, no variance is held above zero.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing, no_warnings
from lightness.analysis.correlation import factorable_correlations
from lightness.analysis.factor_scores import regression_scores
from lightness.analysis.fit import discrepancy, rmsea_interval

_MOST_STEPS = 1000
_MARKERS_TRIED = 3
_IMPOSSIBLE = 1e4  # the discrepancy that stands for a model that is no covariance matrix
_Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Confirmatory:
    """``fit`` is confirmatory.csv. ``loadings`` and ``factor_correlations`` are standardised, with
    95% intervals. ``problems`` say why the solution is improper, if it is. An improper solution has
    no ``omega`` or ``scores``, and one that did not converge has no numbers at all."""

    n: int
    converged: bool
    problems: list[str]
    fit: dict[str, float] = field(default_factory=dict)
    loadings: pd.DataFrame | None = None
    factor_correlations: pd.DataFrame | None = None
    omega: pd.Series | None = None
    scores: pd.DataFrame | None = None

    def __repr__(self) -> str:
        shown = [name for name in ("chi2", "df", "cfi", "tli", "rmsea", "srmr") if name in self.fit]
        facts = [f"{name} = {self.fit[name]:.4g}" for name in shown] + self.problems
        return f"Confirmatory model of {self.n} people: {', '.join(facts)}"


def require_identified(groups: Mapping[str, str]) -> None:
    """``groups`` gives each illusion's group."""
    if not groups:
        raise InputError(
            "--confirm groups needs groups. Give each illusion a `group` in the study file, and "
            "name that file with --study."
        )
    if _degrees_of_freedom(groups) < 0 or max(Counter(groups.values()).values()) < 2:
        raise InputError(
            f"--confirm groups: {len(groups)} illusions in {len(set(groups.values()))} groups are "
            "too few to determine the model. Give each group three illusions or more."
        )


def _degrees_of_freedom(groups: Mapping[str, str]) -> int:
    sizes = list(Counter(groups.values()).values())
    items, factors = len(groups), len(sizes)
    unknowns = 2 * items + factors * (factors - 1) // 2 - sizes.count(1)
    return items * (items + 1) // 2 - unknowns


def confirmatory_analysis(table: pd.DataFrame, groups: Mapping[str, str]) -> Confirmatory:
    """Fit people x illusions by maximum likelihood. People with empty cells are not fitted."""
    groups = {name: groups[name] for name in table if groups.get(name)}
    require_identified(groups)
    complete = table[list(groups)].dropna()
    people, items = complete.shape
    if people < items + 2:
        lacking = table[list(groups)].isna().sum().sort_values(ascending=False)
        names = listing(lacking.index[lacking > 0][:3])
        raise InputError(
            f"--confirm groups: {people} people have all {items} illusions, and the model needs at "
            f"least {items + 2}. Leave out --confirm"
            + (f", or --ignore those that most often lack, such as {names}." if names else ".")
        )
    # The model fits the same at any scale of each illusion, so correlations serve as covariances.
    observed = factorable_correlations(complete)
    factor_of, names = pd.factorize(pd.Series(groups))
    solved = _best_solution(observed, factor_of)
    if solved is None:
        problem = (
            "the fit did not converge, which suggests that a group's illusions share no factor"
        )
        return Confirmatory(people, False, [problem])

    model, estimates = solved
    loadings, phi, residuals = model.unpack(estimates)
    implied = model.implied(estimates)
    problems = _problems(pd.Series(residuals, list(groups)), pd.DataFrame(phi, names, names))
    standard = model.standard_solution(estimates, people)
    by_illusion = standard[:items].set_axis(pd.Index(list(groups), name="illusion"))
    by_illusion = by_illusion.rename(columns={"value": "loading"})
    by_illusion.insert(0, "factor", list(groups.values()))
    by_illusion["uniqueness"] = residuals / np.diag(implied)
    first, second = np.triu_indices(len(names), 1)
    pairs = pd.MultiIndex.from_arrays([names[first], names[second]], names=["first", "second"])
    by_pair = standard[items:].set_axis(pairs).rename(columns={"value": "r"})
    fit = _fit(observed, implied, _degrees_of_freedom(groups), people)
    if problems:
        return Confirmatory(people, True, problems, fit, by_illusion, by_pair)

    by_factor = by_illusion.assign(size=by_illusion["loading"].abs()).groupby("factor", sort=False)
    common = by_factor["size"].sum() ** 2
    omega = (common / (common + by_factor["uniqueness"].sum())).where(by_factor.size() > 1)
    scale = model.signs(loadings) / np.sqrt(np.diag(phi))
    scores = regression_scores(
        (table[list(groups)] - complete.mean()) / complete.std(ddof=0),
        implied,
        pd.DataFrame(loadings @ phi * scale, columns=names),
    )
    return Confirmatory(people, True, [], fit, by_illusion, by_pair, omega.rename("omega"), scores)


def _best_solution(observed: Array, factor_of: Array) -> "tuple[_Model, Array] | None":
    """Weak factors have several minima, and which one is found depends on the start."""
    models = [_Model(observed, factor_of, marker) for marker in (None, *range(_MARKERS_TRIED))]
    solved = [(model, found) for model in models if (found := model.solve()) is not None]
    return min(solved, key=lambda pair: round(pair[0].discrepancy(pair[1]), 8), default=None)


class _Model:
    """The unknowns, in order: the loadings, the upper triangle of Phi, the residual variances.

    Each factor has the scale of one illusion, whose loading stays at 1: the ``marker``-th of its
    group, or else the most typical. An illusion alone in its group keeps a residual variance of 0.
    """

    def __init__(self, observed: Array, factor_of: Array, marker: int | None) -> None:
        self.observed, self.factor_of = observed, factor_of
        self.items, self.factors = len(observed), factor_of.max() + 1
        self.upper = np.triu_indices(self.factors)
        self.start, markers = self._start(marker)
        alone = np.bincount(factor_of)[factor_of] == 1
        self.free = np.concatenate([~markers, np.ones(len(self.upper[0]), bool), ~alone])

    def _start(self, marker: int | None) -> tuple[Array, Array]:
        """From each group's first principal component, or from its correlations with the marker."""
        loadings, variances = np.zeros(self.items), np.zeros(self.factors)
        markers = np.zeros(self.items, bool)
        for factor in range(self.factors):
            members = np.flatnonzero(self.factor_of == factor)
            within = self.observed[np.ix_(members, members)]
            if marker is None:
                values, vectors = np.linalg.eigh(within)
                shared = values[-1] - (values[:-1].mean() if len(members) > 1 else 0)
                component = vectors[:, -1] * np.sqrt(max(shared, 0.05))
                best = int(abs(component).argmax())
            else:
                best = marker % len(members)
                component = 0.7 * within[best]
            loadings[members], variances[factor] = component / component[best], component[best] ** 2
            markers[members[best]] = True
        residuals = 1 - loadings**2 * variances[self.factor_of]
        return np.concatenate([loadings, np.diag(variances)[self.upper], residuals]), markers

    def unpack(self, estimates: Array) -> tuple[Array, Array, Array]:
        loadings = np.eye(self.factors)[self.factor_of] * estimates[: self.items, None]
        phi = np.zeros((self.factors, self.factors))
        phi[self.upper] = phi.T[self.upper] = estimates[self.items : -self.items]
        return loadings, phi, estimates[-self.items :]

    def implied(self, estimates: Array) -> Array:
        loadings, phi, residuals = self.unpack(estimates)
        return loadings @ phi @ loadings.T + np.diag(residuals)

    def discrepancy(self, estimates: Array) -> float:
        implied = self.implied(estimates)
        possible = np.linalg.eigvalsh(implied)[0] > 0
        return discrepancy(self.observed, implied) if possible else np.inf

    def _directions(self, estimates: Array) -> tuple[Array, Array]:
        """The derivative of Sigma by each free unknown is ab' + ba', for one column of a and b."""
        loadings, phi, _ = self.unpack(estimates)
        unit, (first, second) = np.eye(self.items), self.upper
        halved = loadings[:, second] * np.where(first == second, 0.5, 1)
        a = np.hstack([unit, loadings[:, first], unit])[:, self.free]
        b = np.hstack([(loadings @ phi)[:, self.factor_of], halved, unit / 2])[:, self.free]
        return a, b

    def gradient(self, estimates: Array) -> Array:
        (a, b), inverse = self._directions(estimates), np.linalg.inv(self.implied(estimates))
        return 2 * (a * ((inverse - inverse @ self.observed @ inverse) @ b)).sum(axis=0)

    def information(self, estimates: Array) -> Array:
        """Fisher's information in one person."""
        (a, b), inverse = self._directions(estimates), np.linalg.inv(self.implied(estimates))
        mixed = a.T @ inverse @ b
        return (a.T @ inverse @ a) * (b.T @ inverse @ b) + mixed * mixed.T

    def solve(self) -> Array | None:
        """None if there is no minimum to be found, or one that is not a single point."""
        from scipy.optimize import minimize

        estimates = self.start.copy()

        def value_and_gradient(free: Array) -> tuple[float, Array]:
            estimates[self.free] = free
            value = self.discrepancy(estimates)
            if not np.isfinite(value):  # a wall, from which the search steps back
                return _IMPOSSIBLE, np.zeros_like(free)
            return value, self.gradient(estimates)

        options = {"gtol": 1e-8, "maxiter": _MOST_STEPS}
        with no_warnings():
            best = minimize(
                value_and_gradient, estimates[self.free], method="BFGS", jac=True, options=options
            )
        estimates[self.free] = best.x
        is_point = np.linalg.eigvalsh(self.information(estimates))[0] > 1e-9
        return estimates if abs(best.jac).max() < 1e-5 and is_point else None

    def signs(self, loadings: Array) -> Array:
        """Each factor points the way of most of its loadings."""
        return np.where(loadings.sum(axis=0) < 0, -1, 1)

    def standard_solution(self, estimates: Array, people: int) -> pd.DataFrame:
        """The loadings and then the factors' correlations, with intervals by the delta method."""
        from scipy.optimize import approx_fprime

        signs = self.signs(self.unpack(estimates)[0])

        def standardised(values: Array) -> Array:
            loadings, phi, _ = self.unpack(values)
            sd = signs * np.sqrt(np.where(np.diag(phi) > 0, np.diag(phi), np.nan))
            on_own = loadings.sum(axis=1) * sd[self.factor_of]
            between = (phi / np.outer(sd, sd))[np.triu_indices(self.factors, 1)]
            return np.concatenate([on_own / np.sqrt(np.diag(self.implied(values))), between])

        slopes = approx_fprime(estimates, standardised)[:, self.free]
        covariance = np.linalg.inv(people * self.information(estimates))
        value = standardised(estimates)
        margin = _Z_95 * np.sqrt(abs((slopes @ covariance * slopes).sum(axis=1)))
        return pd.DataFrame({"value": value, "low": value - margin, "high": value + margin})


def _problems(residuals: pd.Series, phi: pd.DataFrame) -> list[str]:
    problems = []
    if (residuals < 0).any():
        problems.append(
            f"the residual variance of {listing(residuals.index[residuals < 0])} is negative"
        )
    variances = np.diag(phi)
    if (variances <= 0).any():
        problems.append(f"the variance of factor {listing(phi.index[variances <= 0])} is negative")
    elif np.linalg.eigvalsh(phi)[0] < 0:
        beyond = np.argwhere(np.triu(phi**2 > np.outer(variances, variances), 1))
        pairs = [" and ".join(phi.index[pair]) for pair in beyond]
        problems.append(
            f"the correlation of factors {listing(pairs)} is beyond 1"
            if pairs
            else "the factors' correlations are impossible together (not positive definite)"
        )
    return problems


def _fit(observed: Array, implied: Array, df: int, people: int) -> dict[str, float]:
    """lavaan's formulas, which use n where psych's use n - 1 and Bartlett's correction."""
    items = len(observed)
    chi2 = people * discrepancy(observed, implied)
    null_chi2, null_df = -people * np.linalg.slogdet(observed)[1], items * (items - 1) / 2
    excess = max(chi2 - df, 0)
    fit = dict.fromkeys(
        ["chi2", "df", "p", "cfi", "tli", "rmsea", "rmsea_low", "rmsea_high"], np.nan
    )
    fit |= {"chi2": chi2, "df": df}
    if df == 0:  # any data fit, and these are the values by convention
        fit |= {"cfi": 1.0, "tli": 1.0, "rmsea": 0.0}
    else:
        fit["rmsea_low"], fit["rmsea_high"] = rmsea_interval(chi2, df, people)
        fit |= {
            "p": chdtrc(df, chi2),
            "cfi": 1 - excess / max(excess, null_chi2 - null_df) if excess else 1.0,
            "tli": (null_chi2 / null_df - chi2 / df) / (null_chi2 / null_df - 1),
            "rmsea": np.sqrt(excess / (df * people)),
        }
    srmr = np.sqrt(((observed - implied)[np.triu_indices(items)] ** 2).mean())
    return fit | {"srmr": srmr, "n": people}
