"""What people showed, in the one form that models are scored against."""

from dataclasses import dataclass, field

import pandas as pd

from lightness.analysis.bootstrap import Bootstrap
from lightness.scoring.fbm import Weighting, poles_of, weight_table


@dataclass(frozen=True, eq=False)
class HumanData:
    """``directions`` lists the illusions that are scored. Each is 1 for the expected direction, -1
    for the other, and 0 where no model can be right or wrong."""

    directions: pd.Series
    description: str = ""
    means: pd.Series | None = None
    limits: pd.DataFrame | None = None  # low and high: the means' 95% intervals
    covariance: pd.DataFrame | None = None  # of the means' sampling errors
    conditions: tuple[str, ...] = ()  # the illusions that are points on a curve
    unit: str = ""
    loadings: pd.DataFrame | None = None  # illusions x factors, or 0 and 1 for groups
    uniqueness: pd.Series | None = None
    factor_names: dict[str, str] = field(default_factory=dict)  # the group that each one matches
    are_groups: bool = False
    weighting: Weighting = "paper"
    bootstrap: Bootstrap | None = None
    choices: pd.DataFrame | None = None  # forced choice: see scoring.choices
    dataset: str | None = None  # if these are published numbers
    sizes_only: bool = False  # the data set does not establish directions
    simulated: bool = False

    @property
    def figures(self) -> list[str]:
        """All that the models are run on."""
        if self.choices is None:
            return list(self.directions.index)
        return list(self.choices.index[self.choices["compared_with"] == ""])

    @property
    def determined(self) -> pd.Index:
        return self.directions.index[self.directions != 0]

    def direction_of(self, figures: pd.Index) -> pd.Series:
        known = self.directions if self.choices is None else self.choices["direction"]
        return known[figures]

    @property
    def orientation(self) -> pd.Series:
        """As in the paper, sizes are compared after each reversed illusion is turned round.

        A point on a curve is not turned, as that would break the curve.
        """
        is_turned = (self.directions < 0) & ~self.directions.index.isin(self.conditions)
        return is_turned.map({True: -1.0, False: 1.0})

    def oriented(self, effects: pd.DataFrame) -> pd.DataFrame:
        return effects.loc[self.directions.index].mul(self.orientation, axis=0)

    @property
    def counted_loadings(self) -> pd.DataFrame:
        if self.loadings is None or self.determined.empty:
            return pd.DataFrame(index=self.determined)
        return self.loadings.loc[self.determined]

    @property
    def weights(self) -> pd.DataFrame:
        """Illusions x scores. The weights of each score sum to one."""
        return weight_table(self.counted_loadings, self.weighting)

    @property
    def score_labels(self) -> dict[str, str]:
        """A heading for each column of ``weights``."""
        labels = {}
        for pole in poles_of(self.counted_loadings, self.weighting):
            label = pole.factor[:1].upper() + pole.factor[1:].replace("_", " ")
            if pole.sign:
                label += f", {pole.side} pole"
            elif pole.factor in self.factor_names:
                label += f" ({self.factor_names[pole.factor]})"
            labels[pole.name] = label
        return labels
