"""Everything that is known about some models on one study."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lightness.scoring.ceiling import noise_ceiling
from lightness.scoring.effects import Predictions, by_model, predict
from lightness.scoring.fbm import correctness
from lightness.scoring.fbm_intervals import score_intervals
from lightness.scoring.figure_tests import figure_tests
from lightness.scoring.human import HumanData
from lightness.scoring.named_models import NamedModel
from lightness.scoring.phenomena import Phenomena
from lightness.scoring.presentation import Presentation
from lightness.scoring.running import Runner
from lightness.scoring.seen_figures import count_seen
from lightness.scoring.sizes import FEWEST_ILLUSIONS, Estimate, correlation, kendall, scaled_error
from lightness.study import Study

CONSTANT, CEILING = "constant", "noise ceiling"
_SIZE_COLUMNS = [f"{name}{end}" for name in ("r", "error") for end in ("", "_low", "_high")]


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """``table`` is scores.csv and ``effects`` is effects.csv.

    ``sizes`` and ``ceiling`` need people's means, ``tests`` forced choice, ``phenomena`` Murray's
    figures, ``robustness`` a sweep, and ``intervals`` and ``differences`` a bootstrap.
    """

    presentation: Presentation
    human: HumanData
    models: Sequence[NamedModel]
    predictions: Predictions
    table: pd.DataFrame
    sizes: pd.DataFrame | None = None
    ceiling: dict[str, Estimate] | None = None
    tests: pd.DataFrame | None = None
    phenomena: Phenomena | None = None
    robustness: pd.DataFrame | None = None
    intervals: pd.DataFrame | None = None
    differences: pd.DataFrame | None = None

    @property
    def study(self) -> Study:
        return self.presentation.study

    @property
    def effects(self) -> pd.DataFrame:
        return self.predictions.effects

    @property
    def what_models_saw(self) -> str:
        return self.presentation.describe(self.predictions.widths_deg.values())

    @cached_property
    def figures_seen(self) -> dict[str, int]:
        """How many of these figures each fitted model saw, with these people's data or others'."""
        counts = {m.name: count_seen(m, self.study, self.human.figures) for m in self.models}
        return {name: count for name, count in counts.items() if count}

    @property
    def fitted(self) -> list[str]:
        """The models that were fitted to data from this study, or from its paper."""
        names = {self.study.name, self.study.settings.published}
        same_study = [model.name for model in self.models if names & set(model.fitted_to)]
        return [name for name in same_study if name in self.figures_seen]

    def __repr__(self) -> str:
        table = self.table.dropna(axis="columns", how="all").round(2).to_string(na_rep="-")
        stamp = " (simulated data)" if self.human.simulated else ""
        return f"Scores on {self.study.name}{stamp}\n{table}"


def score_models(
    models: Sequence[NamedModel], presentation: Presentation, human: HumanData, runner: Runner
) -> Scores:
    predictions = predict(models, presentation, human.figures, runner)
    effects, values = predictions.effects, by_model(predictions.effects)
    right = correctness(values.to_numpy().T, human.direction_of(values.index).to_numpy())
    effects.insert(1, "correct", pd.array(right.ravel(), dtype="boolean"))
    table = score_table(values, human)
    ceiling = noise_ceiling(human, presentation.seed)
    sizes = tests = intervals = differences = None
    if human.choices is not None:
        tests = figure_tests(effects, human.choices)
        pairs = tests[human.choices.loc[tests.index, "compared_with"] != ""]
        for name, part in (("tests", tests), ("pairs", pairs)):
            table[f"{name}_passed"], table[f"{name}_of"] = part.sum().astype(int), part.count()
    elif human.means is not None and len(human.means) >= FEWEST_ILLUSIONS:
        sizes = size_table(values, predictions.baselines, human, ceiling)
        table[["r", "error"]] = sizes.loc[table.index, ["r", "error"]]
    if human.bootstrap and len(human.determined):
        intervals, differences = score_intervals(values, table, human, human.bootstrap)
    return Scores(
        presentation,
        human,
        models,
        predictions,
        table,
        sizes,
        ceiling,
        tests,
        intervals=intervals,
        differences=differences,
    )


def score_table(effects: pd.DataFrame, human: HumanData) -> pd.DataFrame:
    """Kobayashi & Shapiro's Table 7, from effects as illusions x models.

    A model that cannot run on every illusion is counted on the rest, with no weighted score.
    """
    counted = human.determined
    right = correctness(
        effects.loc[counted].to_numpy(float).T, human.directions[counted].to_numpy(float)
    )
    table = pd.DataFrame(
        {"count": (right == 1).sum(axis=1), "of": (~np.isnan(right)).sum(axis=1)}, effects.columns
    )
    weights = human.weights
    table[list(weights)] = right @ weights.to_numpy() if len(counted) else np.nan
    table[["uniqueness", "tau", "tau_p"]] = np.nan
    if human.uniqueness is not None and len(counted):
        table["uniqueness"] = right @ human.uniqueness[counted].to_numpy()
    if human.means is not None:
        means = human.means * human.orientation
        for model, column in human.oriented(effects).items():
            ran = column.notna()
            table.loc[model, ["tau", "tau_p"]] = kendall(
                column[ran].to_numpy(), means[ran].to_numpy()
            )
    return table


def size_table(
    effects: pd.DataFrame,
    baselines: pd.DataFrame,
    human: HumanData,
    ceiling: dict[str, Estimate] | None,
) -> pd.DataFrame:
    """r and scaled error of the models, of the baselines, of a constant and of a perfect model."""
    assert human.means is not None
    means = human.means * human.orientation
    predictions = human.oriented(effects.join(baselines.drop(columns=effects, errors="ignore")))
    rows = {
        name: (*correlation(column, means), *scaled_error(column, means))
        for name, column in predictions.items()
    }
    constant = np.full(len(means), np.sign(means.mean()))
    rows.setdefault(CONSTANT, (*Estimate(), *scaled_error(constant, means)))
    if ceiling:
        rows.setdefault(CEILING, (*ceiling["r"], *ceiling["error"]))
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="model"), _SIZE_COLUMNS)
