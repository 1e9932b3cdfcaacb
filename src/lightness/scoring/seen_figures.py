"""Which of a study's figures was a model fitted to?

Studies share figures, and a fit may use only some of a study's. So a fit keeps labels by which each
figure is known again, in its own study or in any other.
"""

import hashlib
from collections.abc import Iterable
from pathlib import PurePath

from lightness.scoring.named_models import NamedModel
from lightness.study import BUILTIN_STUDIES, Study, load_study


def figure_labels(study: Study, names: Iterable[str]) -> set[str]:
    """Each figure's name in its study, and where its picture comes from."""
    return {label for name in names for label in (f"{study.name}: {name}", _source(study, name))}


def labels_seen_by(model: NamedModel) -> set[str]:
    """A model that only names its studies is taken to have seen all of their illusions."""
    if model.fitted_figures:
        return set(model.fitted_figures)
    labels = set(model.fitted_to)
    for name in labels & set(BUILTIN_STUDIES):
        study = load_study(name)
        labels |= figure_labels(study, study.names("illusion"))
    return labels


def count_seen(model: NamedModel, study: Study, names: Iterable[str]) -> int:
    if not (seen := labels_seen_by(model)):
        return 0
    published = study.settings.published
    return sum(
        not seen.isdisjoint({study.name, f"{published}: {name}", *figure_labels(study, [name])})
        for name in names
    )


def _source(study: Study, name: str) -> str:
    entry = study.entries[name]
    if entry.image:
        return hashlib.sha256((study.source_folder / entry.image).read_bytes()).hexdigest()[:16]
    if function := entry.stimupy or entry.function:
        return f"{PurePath(function).name} {sorted(entry.arguments.items())}"
    return entry.builtin or f"{study.name}: {name}"
