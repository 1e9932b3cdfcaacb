"""``apply``: one model on one image."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness._util.text import file_stem, stimulus_stem
from lightness._util.writing import Output
from lightness.datasets import DATASETS
from lightness.models.interface import checked_image
from lightness.scoring.named_models import NamedModel, OneModel, named_models
from lightness.scoring.presentation import Presentation, View
from lightness.stimuli import Stimulus
from lightness.stimuli.image_files import Levels, read_luminance
from lightness.study import StudyLike, load_study
from lightness.study.scoring_settings import ScoringSettings

_USUAL_WIDTH_DEG = 16.0


class _Input(NamedTuple):
    name: str
    view: View
    title: str = "cd/m²"
    is_stimulus: bool = False


def apply_model(
    model: OneModel,
    image: str | Path | Array | Stimulus,
    out: str | Path | None = None,
    *,
    study: StudyLike | None = None,
    width_deg: float | None = None,
    levels: Levels = "encoded",
) -> Array:
    """A model's output for one image, in the image's shape.

    ``image`` is an array or a .npy file in cd/m2; a .mat file that ``stimuli`` wrote; a picture
    file, shown with black at 3 and white at 89 cd/m2; a ``Stimulus``; or the name of one, in
    ``study`` or else in the first built-in study that has it. ``width_deg`` is by default the
    stimulus's own, or else 16.
    """
    if width_deg is not None and not 0 < width_deg <= 180:
        raise InputError(f"width_deg must be above 0 and at most 180, not {width_deg}.")
    named = named_models(model)
    if len(named) != 1 or not named[0].takes_any_image:
        raise InputError(f"{model} is not one model. Give a name, or file.py:function.")
    given = _input(image, study, levels)
    view = given.view
    if width_deg is not None:
        view = view._replace(pixels_per_degree=view.luminance.shape[1] / width_deg)
    stem = f"{stimulus_stem(given.name)}_{file_stem(named[0].name)}"
    # Each image and model is a run of its own, so that it does not remove another's files.
    output = None if out is None else Output(out, f"apply {stem}")
    if output:
        output.check([f"{stem}.npy", f"{stem}.png"])

    shown = named[0].shown(view) if given.is_stimulus else view  # as `score` shows it
    result = named[0].run(shown)[shown.figure]
    rows, columns = view.luminance.shape
    cell = result.shape[0] // rows
    if cell > 1:
        result = result.reshape(rows, cell, columns, cell).mean(axis=(1, 3))
    if output:
        with output:
            np.save(output.path(f"{stem}.npy"), result)
            output.write(f"{stem}.png", _picture(named[0], given, result))
    return result


def _picture(model: NamedModel, given: _Input, result: Array) -> bytes:
    from lightness.report.output_plot import model_output
    from lightness.report.style import png

    images = {given.title: given.view.luminance, model.name: result}
    if model.attribute("interpret"):
        images["illuminance (lux)"] = np.pi * given.view.luminance / result
    return png(partial(model_output, images))


def _input(image: str | Path | Array | Stimulus, study: StudyLike | None, levels: Levels) -> _Input:
    if isinstance(image, Stimulus):
        return _of_stimulus(image, study or _built_in_with(image.name) or next(iter(DATASETS)))
    if not isinstance(image, str | Path):
        return _Input("image", _without_targets(image))
    path = Path(image)
    if not path.is_file() and (study := study or _built_in_with(str(image))):
        return _of_stimulus(load_study(study).stimulus(str(image)), study)
    if not path.is_file():
        raise InputError(
            f"{image} is neither a file nor a stimulus of a built-in study. For a stimulus of your "
            "own, give --study."
        )
    if path.suffix.lower() == ".mat":
        return _Input(path.stem, _from_matlab(path))
    luminance, origin = read_luminance(path, levels)
    if path.suffix.lower() != ".npy":
        luminance = ScoringSettings().in_cd_m2(luminance)
    return _Input(path.stem, _without_targets(luminance), f"{origin}; cd/m²".replace(", ", "\n"))


def _built_in_with(stimulus: str) -> str | None:
    return next((name for name in DATASETS if stimulus in load_study(name).entries), None)


def _of_stimulus(stimulus: Stimulus, study: StudyLike) -> _Input:
    study = load_study(study)
    title = f"{study.label(stimulus.name)}\n{study.name}; cd/m²"
    return _Input(stimulus.name, Presentation(study).view(stimulus), title, is_stimulus=True)


def _without_targets(luminance: Array, pixels_per_degree: float | None = None) -> View:
    image = checked_image(luminance, 1 if pixels_per_degree is None else pixels_per_degree)
    nowhere = np.zeros(image.shape, bool)
    return View(image, pixels_per_degree or image.shape[1] / _USUAL_WIDTH_DEG, nowhere, nowhere)


def _from_matlab(path: Path) -> View:
    from scipy.io import loadmat

    limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, f"{path}, size in bytes")
    try:
        variables = loadmat(path, variable_names=["luminance", "pixels_per_degree"])
        luminance, scale = variables["luminance"], variables.get("pixels_per_degree")
        pixels_per_degree = None if scale is None else float(scale.item())
    except Exception as error:
        raise InputError(
            f"{path} cannot be read ({error!r}). It needs a matrix named luminance, in cd/m2, and "
            "may have pixels_per_degree. Save it with -v7."
        ) from None
    return _without_targets(luminance, pixels_per_degree)
