"""``fit``: a model's parameters from people's means, with cross-validation."""

import dataclasses
import inspect
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lightness._util import progress
from lightness._util.arrays import Array
from lightness._util.errors import InputError, suggestion
from lightness._util.writing import Output
from lightness.models import Model
from lightness.report.document import Document
from lightness.report.fit_report import fit_report
from lightness.report.output import add_document
from lightness.report.result import Result
from lightness.scoring.fitting import Fit, Sample, cross_validate
from lightness.scoring.fitting_search import Ranges
from lightness.scoring.human_data import Means, human_data, recorded_viewing
from lightness.scoring.named_models import (
    FIT_FILE,
    NamedModel,
    OneModel,
    UsersFunction,
    named_models,
)
from lightness.scoring.presentation import Presentation
from lightness.scoring.seen_figures import count_seen, figure_labels, labels_seen_by
from lightness.study import StudyLike, load_study

_WHAT_PARAMETERS_ARE = (
    "It has none. They are a function's further keywords, or the fields of a dataclass."
)


class FittedModel:
    """A model like any other, which says what it was fitted to."""

    def __init__(self, model: NamedModel) -> None:
        self.named = model
        self.__name__ = f"{model.name.removesuffix(' (fitted)')} (fitted)"
        self.fitted_to, self.fitted_figures = model.fitted_to, model.fitted_figures
        self.reads_grids = model.attribute("reads_grids", False)
        self.returns_reflectance = model.attribute("returns_reflectance", False)

    def __repr__(self) -> str:
        return f"<{self.__name__} to {', '.join(self.fitted_to)}: {self.named.parameters}>"

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        assert callable(self.named.source)
        return self.named.source(luminance, pixels_per_degree)


@dataclass(frozen=True, eq=False)
class FitResult(Result, Fit):
    """A ``Fit`` with its report. ``model`` has the fitted parameters, and can be scored."""

    model: FittedModel
    figures_seen_before: int  # in an earlier fit of the same model

    command = "fit"

    def document(self) -> Document:
        has_name = _word(self.model.named, Path()) is not None
        return fit_report(self, has_name, self.figures_seen_before)

    def save(self, folder: str | Path) -> Path:
        """Write the report, and the file by which ``--models FOLDER`` finds the fitted model."""
        named = self.model.named
        with progress.step("Writing the report"), Output(folder, self.command) as output:
            add_document(self.document(), output)
            # Written even without a name, so that an earlier fit's file never outlives its report.
            record = {
                "model": _word(named, Path(folder)),
                "parameters": named.parameters,
                "fitted_to": list(named.fitted_to),
                "figures": list(named.fitted_figures),
            }
            output.write(FIT_FILE, json.dumps(record, indent=2) + "\n")
        return Path(folder) / "report.html"


def fit(
    study: StudyLike | Sequence[StudyLike],
    model: OneModel,
    parameters: Mapping[str, tuple[float, float]],
    out: str | Path | None = None,
    *,
    means: Means | Sequence[Means | None] | None = None,
    leave_out: str | None = None,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> FitResult:
    """Fit a model's parameters to the means of one or more studies, leaving out illusions in turn.

    ``parameters`` gives each one's lowest and highest value. ``model`` is a word as on the command
    line, or a callable that takes them as keywords. ``means`` is a file, a results folder, an
    analysis or a Series; for several studies it is a list, with None for published means.
    ``leave_out`` is "illusion", "stimulus" or a variable of a sweep. The model is run with
    ``samples`` sets of values. ``workers`` is joblib's ``n_jobs``.
    """
    studies = [load_study(each) for each in _as_list(study)]
    all_means = [None] * len(studies) if means is None else _as_list(means)
    if not studies or len(all_means) != len(studies):
        raise InputError(
            f"Give means for each study, in order: there are {len(all_means)} for {len(studies)}."
        )
    ranges = Ranges(parameters)
    if out is not None:
        files = [Path(given) for given in all_means if isinstance(given, str | Path)]
        Output(out, FitResult.command).check(["report.html", "results.json", FIT_FILE], files)
    data = [
        Sample(Presentation(each, seed, recorded_viewing(given)), human_data(each, given))
        for each, given in zip(studies, all_means, strict=True)
    ]
    named = _named(model, ranges.values(np.full(len(parameters), 0.5)), seed)
    result = cross_validate(
        partial(_with_values, named),
        ranges,
        data,
        leave_out=leave_out,
        samples=samples,
        seed=seed,
        workers=workers,
    )
    fitted = _having_seen(_with_values(named, result.parameters), data)
    seen = sum(count_seen(named, shown.study, human.figures) for shown, human in data)
    finished = FitResult(**vars(result), model=FittedModel(fitted), figures_seen_before=seen)
    if out is not None:
        finished.save(out)
    return finished


def _having_seen(model: NamedModel, data: list[Sample]) -> NamedModel:
    """A copy of a built-in study, with the published means, counts as that study too."""
    studies, figures = list(model.fitted_to), labels_seen_by(model)
    for presentation, human in data:
        studies += filter(None, [presentation.study.name, human.dataset])
        figures |= figure_labels(presentation.study, human.figures)
    fitted_to = tuple(dict.fromkeys(studies))
    return replace(model, fitted_to=fitted_to, fitted_figures=tuple(sorted(figures)))


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _named(model: OneModel, values: dict[str, float], seed: int) -> NamedModel:
    """It is first tried with ``values``, as a function's parameters may have no defaults."""
    if isinstance(model, FitResult):
        model = model.model
    if isinstance(model, FittedModel):
        return _with_values(model.named, values)
    if callable(model):
        (named,) = named_models(_bound(model, values))
        return named
    settings = ", ".join(f"{name}={value!r}" for name, value in values.items())
    found = named_models(f"{model}({settings})", seed=seed)
    if len(found) != 1:
        raise InputError(f"fit takes one model, not {model}.")
    return replace(found[0], name=found[0].name.rpartition("(")[0])


def _with_values(model: NamedModel, values: dict[str, float]) -> NamedModel:
    if model.built_in or isinstance(model.source, UsersFunction):
        return model.with_parameters(**values)
    assert callable(model.source)
    return replace(model, source=_bound(model.source, values), parameters=model.parameters | values)


def _bound(model: Any, values: dict[str, float]) -> Model:
    """The parameters of a dataclass, such as a built-in model, are its fields."""
    if dataclasses.is_dataclass(model) and not isinstance(model, type):
        _require_known(values, [field.name for field in dataclasses.fields(model)])
        return replace(model, **values)  # type: ignore[return-value]
    arguments = list(inspect.signature(model).parameters.values())
    if not any(argument.kind is argument.VAR_KEYWORD for argument in arguments):
        _require_known(values, [argument.name for argument in arguments[2:]])
    bound = partial(model, **values)
    vars(bound).update(getattr(model, "__dict__", {}))  # such as reads_grids
    return bound


def _require_known(values: dict[str, float], known: list[str]) -> None:
    unknown = [name for name in values if name not in known]
    if unknown:
        advice = suggestion(unknown[0], known) if known else _WHAT_PARAMETERS_ARE
        raise InputError(f"The model has no parameter {unknown[0]!r}. {advice}")


def _word(model: NamedModel, folder: Path) -> str | None:
    """The model's name for the command line, as seen from ``folder``. A callable has none."""
    if not isinstance(model.source, UsersFunction):
        return model.built_in
    file, _, function = model.source.reference.rpartition(":")
    relative = os.path.relpath(model.source.folder / file, folder.resolve())
    return f"{Path(relative).as_posix()}:{function}"
