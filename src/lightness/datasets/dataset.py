"""One published study: a folder with ``study.toml``, ``dataset.toml`` and tables.

| File                | Holds                                                        |
|---------------------|--------------------------------------------------------------|
| ``means.csv``       | illusion, mean, and if known sd, icc and group               |
| ``by_person.csv``   | observer, illusion, magnitude; in place of ``means.csv``     |
| ``proportions.csv`` | condition, proportion; for forced choice                     |
| ``model_*.csv``     | the paper's own results for models: scores, outputs or tests |
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import tomli

from lightness._util.settings_file import validated
from lightness.datasets.description import AsPublished, Description, PublishedPhenomena

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Dataset:
    """Whatever the paper does not give is None."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def study_file(self) -> Path:
        return self.folder / "study.toml"

    @cached_property
    def description(self) -> Description:
        path = self.folder / "dataset.toml"
        return validated(Description, tomli.loads(path.read_text("utf-8")), path)

    @property
    def citation(self) -> str:
        return self.description.citation

    @property
    def by_person(self) -> "pd.DataFrame | None":
        """People x illusions, in the paper's unit."""
        table = self._table("by_person")
        if table is None:
            return None
        return table.pivot(columns="illusion", values="magnitude")[table["illusion"].unique()]

    @property
    def means(self) -> "pd.DataFrame | None":
        """The mean, sd, n and icc of each illusion, in the paper's unit."""
        people = self.by_person
        table = self._table("means") if people is None else people.agg(["mean", "std"]).T
        if table is None:
            return None
        table = table.rename(columns={"std": "sd"})
        table["n"] = self.description.people if people is None else people.count()
        return table.assign(**{name: float("nan") for name in ("sd", "icc") if name not in table})

    @property
    def magnitudes(self) -> "pd.DataFrame | None":
        """The same in the unit of our own analyses, if the two can be compared."""
        table, factor = self.means, self.description.to_magnitude
        if table is None or not factor:
            return None
        return table.assign(mean=table["mean"] * factor, sd=table["sd"] * factor)

    @property
    def proportions(self) -> "pd.Series | None":
        """The share of expected answers for each figure and pair."""
        table = self._table("proportions")
        return None if table is None else table["proportion"]

    @property
    def factor_summary(self) -> dict[str, int | float] | None:
        return self.description.factor_summary

    @property
    def model_scores(self) -> "pd.DataFrame | None":
        return self._table("model_scores")

    @property
    def model_outputs(self) -> "pd.DataFrame | None":
        return self._about_models._table("model_outputs")

    @property
    def model_tests(self) -> "pd.DataFrame | None":
        """Tests x models: 1 where the paper's model passed."""
        return self._about_models._table("model_tests")

    @property
    def model_names(self) -> dict[str, str]:
        return self._about_models.description.model_names

    @property
    def as_published(self) -> AsPublished | None:
        return self._about_models.description.as_published

    @property
    def phenomena(self) -> PublishedPhenomena | None:
        return self._about_models.description.phenomena

    @property
    def _about_models(self) -> "Dataset":
        return DATASETS[self.description.models_as_in or self.name]

    def _table(self, name: str) -> "pd.DataFrame | None":
        import pandas as pd

        path = self.folder / f"{name}.csv"
        return pd.read_csv(path, index_col=0) if path.exists() else None


def _place(description: Path) -> tuple[int, Path]:
    """Read without validation, which would slow the start of every command."""
    order = tomli.loads(description.read_text("utf-8")).get("order")
    return order or Description.model_fields["order"].default, description


DATASETS = {
    path.parent.name: Dataset(path.parent)
    for path in sorted(Path(__file__).parent.glob("*/dataset.toml"), key=_place)
}
