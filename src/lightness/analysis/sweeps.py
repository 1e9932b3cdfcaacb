"""A stimulus that was shown under several conditions: its curves and their tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lightness.analysis.descriptives import t_tests
from lightness.analysis.repeated_measures import anova, paired_contrasts


@dataclass(frozen=True, eq=False)
class Sweep:
    """Conditions go by their names as illusions, and ``design`` has the variables of each.

    ``magnitudes`` and ``margins`` are people x conditions; a margin is half a 95% interval.
    ``curve`` is the group's ``mean`` with ``low``, ``high`` and ``n``. ``predictions`` is
    conditions x models, each model multiplied by its entry in ``scales``.
    """

    stimulus: str
    design: pd.DataFrame
    magnitudes: pd.DataFrame
    margins: pd.DataFrame
    curve: pd.DataFrame
    predictions: pd.DataFrame
    scales: pd.Series
    crossed: bool  # if not, the tests take the conditions as the levels of one variable
    anova: pd.DataFrame
    contrasts: pd.DataFrame

    def __repr__(self) -> str:
        return (
            f"Sweep of {self.stimulus} over {', '.join(self.design)}: see .curve, .anova and "
            ".contrasts"
        )


def sweeps(
    magnitudes: pd.DataFrame,
    by_person: pd.DataFrame | None,
    conditions: pd.DataFrame,
    effects: pd.DataFrame | None = None,
) -> list[Sweep]:
    """One for each stimulus that has two conditions or more.

    ``conditions`` is ``Study.conditions``, and ``effects`` is the models', as illusions x models.
    """
    analysed = conditions[conditions.index.isin(magnitudes.columns)]
    varied = analysed[analysed["stimulus"].duplicated(keep=False)]
    if varied.empty:
        return []
    margins = (pd.DataFrame() if by_person is None else _margins(by_person)).reindex_like(
        magnitudes
    )
    effects = pd.DataFrame() if effects is None else effects
    return [
        _sweep(str(stimulus), rows.drop(columns="stimulus"), magnitudes, margins, effects)
        for stimulus, rows in varied.groupby("stimulus", sort=False)
    ]


def _sweep(
    stimulus: str,
    variables: pd.DataFrame,
    magnitudes: pd.DataFrame,
    margins: pd.DataFrame,
    effects: pd.DataFrame,
) -> Sweep:
    design = _design(variables)
    values = magnitudes[design.index].dropna(how="all")
    curve = t_tests(values)[["mean", "low", "high", "n"]]
    mean = curve["mean"]
    effects = effects.reindex(design.index).dropna(axis=1, how="all")
    scales = pd.Series({model: _scale(effects[model], mean) for model in effects}, dtype=float)

    crossed = len(design) == design.nunique().prod()
    tested = design if crossed else pd.DataFrame({"condition": design.index}, design.index)
    tests = pd.DataFrame(), pd.DataFrame()
    if len(values) > 1:
        tests = anova(values, tested), paired_contrasts(values, tested)
    return Sweep(
        stimulus,
        design,
        values,
        margins.loc[values.index, design.index],
        curve,
        effects * scales,
        scales,
        crossed,
        *tests,
    )


def _design(variables: pd.DataFrame) -> pd.DataFrame:
    """The variables that vary. One that is not a number in every condition becomes text."""
    design = variables.loc[:, variables.nunique(dropna=False) > 1].infer_objects()
    for variable, levels in design.items():
        if levels.isna().any() or not pd.api.types.is_numeric_dtype(levels):
            design[variable] = levels.astype(object).fillna("none").map(str)
    return design


def _scale(effect: pd.Series, mean: pd.Series) -> float:
    """What gives a model the root mean square of people's means. It never turns a curve over."""
    both = effect.notna() & mean.notna()
    size = np.linalg.norm(effect[both])
    return float(np.linalg.norm(mean[both]) / size) if size else 1.0


def _margins(by_person: pd.DataFrame) -> pd.DataFrame:
    """Half of each person's 95% interval: from their trials, or else from their visits."""
    rows = by_person.dropna(subset="magnitude").assign(variance=lambda rows: rows["se"] ** 2)
    cells = rows.groupby(["participant", "illusion"], observed=True)
    visits = cells.size()
    error = np.sqrt(cells["variance"].mean() / visits)
    df = cells["n"].sum() - 2 * visits  # each visit's magnitude takes two means
    from_trials = stdtrit(df, 0.975) * error
    from_visits = stdtrit(visits - 1, 0.975) * cells["magnitude"].sem()
    return from_trials.fillna(from_visits).unstack("illusion")
