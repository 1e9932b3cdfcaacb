"""A study's relation to the published one from which it began."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lightness.datasets import Dataset
from lightness.stimuli.sources import StimulusEntry
from lightness.study import Study, load_study

_NOT_SEEN = {"group", "role", "citation"}  # keys that change nothing in a picture


@dataclass(frozen=True)
class Paper:
    """A paper's numbers stand only beside figures that are still the paper's."""

    study: Study
    dataset: Dataset

    @cached_property
    def _original(self) -> Study:
        return load_study(self.dataset.study_file)

    @cached_property
    def figures(self) -> list[str]:
        theirs = self._original.entries
        ours = self.study.entries.items()
        return [name for name, entry in ours if name in theirs and _same(entry, theirs[name])]

    @property
    def is_replicated(self) -> bool:
        """Whether the study has the paper's task, and all of its figures and no others."""
        ours, theirs = (set(s.names("illusion", "control")) for s in (self.study, self._original))
        same_task = self.study.task_definition is self._original.task_definition
        return same_task and ours == theirs and ours <= set(self.figures)

    @property
    def authors(self) -> str:
        return self.dataset.description.authors

    @property
    def magnitudes(self) -> pd.DataFrame | None:
        table = self.dataset.magnitudes
        shared = [name for name in self.figures if table is not None and name in table.index]
        return table.loc[shared] if table is not None and shared else None

    @property
    def proportions(self) -> pd.Series | None:
        shares = self.dataset.proportions
        if shares is None:
            return None
        return shares[[set(name.split(">")) <= set(self.figures) for name in shares.index]]

    def has_stale_title(self) -> bool:
        title = self.study.settings.title
        return title == self._original.settings.title and not self.is_replicated


def _same(ours: StimulusEntry, theirs: StimulusEntry) -> bool:
    def picture(entry: StimulusEntry) -> dict[str, object]:
        return entry.model_dump(exclude=_NOT_SEEN) | {"lighter": entry.lighter_label}

    return not ours.has_picture or picture(ours) == picture(theirs)


def paper_of(study: Study) -> Paper | None:
    return Paper(study, study.dataset) if study.dataset else None
