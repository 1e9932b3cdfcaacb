"""Which of a study's figures was a model fitted to?

Studies share figures, and a fit may use only some of a study's. So a fit keeps labels by which each
figure is known again, in its own study or in any other.
"""

import json
from collections.abc import Iterable

from lightness._util.writing import checksum
from lightness.scoring.named_models import NamedModel
from lightness.stimuli.catalogue import DRAWN_BY_STIMUPY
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
    """Drawing every picture to compare its pixels would take longer than a cached score does."""
    entry = study.entries[name]
    if entry.builtin:
        source = DRAWN_BY_STIMUPY.get(entry.builtin, entry.builtin)
    elif entry.stimupy:
        source = entry.stimupy.removeprefix("stimupy.")
    elif entry.function:
        file, _, function = entry.function.rpartition(":")
        source = f"{checksum(study.source_folder / file)}:{function}"
    elif entry.image:
        source = checksum(study.source_folder / entry.image)
    else:
        return f"{study.name}: {name}"
    as_text = json.dumps(entry.arguments, sort_keys=True, default=str)
    return f"{source} {json.loads(as_text, parse_int=float)}"  # 1 is 1.0
