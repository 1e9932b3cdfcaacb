"""What can be scored: a model, a folder of its saved outputs, or a rule of thumb."""

import ast
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing, suggestion
from lightness._util.user_code import load_function
from lightness.models import MODEL_NAMES, VARIANT_NAMES, Model, check_model, get_model
from lightness.models.checker import run_model
from lightness.models.interface import checked_output
from lightness.models.saved_maps import SavedMaps
from lightness.scoring.baselines import BASELINES, Baseline
from lightness.scoring.presentation import Presentation, View, on_canvas


@runtime_checkable
class FitLike(Protocol):
    """What ``fit`` returns, which a higher layer defines."""

    @property
    def model(self) -> Model: ...


OneModel: TypeAlias = str | Path | Model | FitLike
Models: TypeAlias = OneModel | Sequence[OneModel] | Mapping[str, OneModel]

FIT_FILE = "fit.json"


@dataclass(frozen=True)
class UsersFunction:
    """``file.py:function`` with its parameters. A worker process loads the file for itself."""

    reference: str
    folder: Path
    parameters: dict[str, Any] = field(default_factory=dict)
    # Each mention is loaded afresh, so that an edit between two calls in a notebook is seen.
    mention: str = field(default_factory=lambda: uuid.uuid4().hex, repr=False)

    @property
    def function(self) -> Any:
        return _loaded(self.reference, self.folder, self.mention)

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        return self.function(luminance, pixels_per_degree, **self.parameters)


@lru_cache(maxsize=32)
def _loaded(reference: str, folder: Path, mention: str) -> Any:
    return load_function(reference, folder, afresh=True)


@dataclass(frozen=True)
class NamedModel:
    """``built_in`` is the name for ``get_model``, if it has one.

    The model takes every picture to be ``size_factor`` times as wide as it is.
    """

    name: str
    source: Model | SavedMaps | Baseline
    built_in: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    size_factor: float = 1.0
    fitted_to: tuple[str, ...] = ()  # names of studies
    fitted_figures: tuple[str, ...] = ()  # as scoring.seen_figures labels them

    @property
    def takes_any_image(self) -> bool:
        return callable(self.source)

    @property
    def is_ours(self) -> bool:
        """Whether its code is all this package's. That of a user's subclass is not."""
        module = type(self.source).__module__
        return module.startswith(("lightness.models.", "lightness.scoring.baselines"))

    def attribute(self, name: str, default: Any = None) -> Any:
        """One of the optional attributes by which a model describes itself."""
        source = self.source.function if isinstance(self.source, UsersFunction) else self.source
        return getattr(source, name, default)

    def with_parameters(self, **changes: Any) -> "NamedModel":
        parameters = self.parameters | changes
        source: Model
        if isinstance(self.source, UsersFunction):
            source = replace(self.source, parameters=parameters)
        elif self.built_in:
            source = _built_in_model(self.built_in, parameters)
        else:
            raise InputError(f"{self.name} takes no parameters.")
        return replace(self, source=source, parameters=parameters)

    def shown(self, view: View) -> View:
        """A model with ``reads_grids = True`` takes Murray's figures a pixel a cell."""
        return view if self.attribute("reads_grids") else on_canvas(view)

    def run(self, view: View, stimulus: str = "") -> Array:
        if isinstance(self.source, SavedMaps):
            where = f"The map of {stimulus} in {self.source.folder}"
            return checked_output(self.source.load(stimulus), view.luminance.shape, where)
        if isinstance(self.source, Baseline):
            return self.source.output(view)
        pixels_per_degree = view.pixels_per_degree / self.size_factor
        return run_model(self.source, view.luminance, pixels_per_degree, self.name)


def named_models(
    models: Models, presentation: Presentation | None = None, seed: int = 0
) -> list[NamedModel]:
    """From words as on the command line, callables, a list of either, or a dict that names them.

    A built-in model that has a seed gets the presentation's, or else ``seed``.
    """
    seed = presentation.seed if presentation else seed
    listed = []
    for name, given in _listed(models):
        if callable(given):
            figures = getattr(given, "fitted_figures", ())
            model = NamedModel(_name_of(given), given, fitted_figures=figures)
        else:
            model = _from_word(given, presentation)
        if model.built_in and hasattr(model.source, "seed") and "seed" not in model.parameters:
            model = model.with_parameters(seed=seed)
        declared = model.attribute("fitted_to", ())
        fitted_to = (*([declared] if isinstance(declared, str) else declared), *model.fitted_to)
        listed.append(replace(model, name=name or model.name, fitted_to=fitted_to))
    unfitted = {model.name for model in listed if not model.fitted_to}
    found: dict[str, NamedModel] = {}
    for model in listed:
        if model.fitted_to and model.name in unfitted:
            model = replace(model, name=f"{model.name} (fitted)")
        if model.name in found:
            raise InputError(
                f"Two models are named {model.name!r}. Rename one, or in Python give a dict."
            )
        if callable(model.source) and not model.built_in:
            check_model(model.source, model.name)
        found[model.name] = model
    return list(found.values())


def _listed(models: Models) -> Iterator[tuple[str | None, str | Model]]:
    if isinstance(models, Mapping):
        for name, model in models.items():
            yield str(name), _word_or_callable(model)
        return
    given: Iterable[Any]
    if isinstance(models, str):
        given = [word.strip() for word in re.split(r",(?![^()]*\))", models)]  # not within ( )
    else:
        given = models if isinstance(models, Iterable) and not callable(models) else [models]
    seen = {"", "none"}
    for model in map(_word_or_callable, given):
        if callable(model):
            yield None, model
            continue
        for word in MODEL_NAMES if model == "all" else [model]:
            if word not in seen:
                seen.add(word)
                yield None, word


def _word_or_callable(model: OneModel) -> str | Model:
    if callable(model):
        return model
    return model.model if isinstance(model, FitLike) else str(model)


def _name_of(model: Model) -> str:
    function = getattr(model, "func", model)  # of a partial
    return getattr(function, "__name__", type(function).__name__.lower())


def _from_word(word: str, presentation: Presentation | None, folder: Path = Path()) -> NamedModel:
    path = folder / word
    if word.lower() in (*MODEL_NAMES, *VARIANT_NAMES):
        return _built_in(word.lower(), presentation)
    if word in BASELINES:
        return NamedModel(word, BASELINES[word])
    if (path / FIT_FILE).is_file() or (path.suffix == ".json" and path.is_file()):
        return _fitted(path / FIT_FILE if path.is_dir() else path, presentation)
    if path.is_dir():
        return _saved_maps(path, presentation)
    if call := re.fullmatch(r"(.+?)\s*\(([^()]*)\)", word):
        model, parameters = _from_word(call[1], presentation, folder), _parameters(call[2], word)
        shown = ", ".join(f"{key}={value}" for key, value in parameters.items())
        name = f"{model.name}({shown})" if shown else model.name
        return replace(model.with_parameters(**parameters), name=name)
    if ".py" in word:
        load = UsersFunction(word, folder.resolve())
        return NamedModel(word.rpartition(":")[2], load)
    raise InputError(
        f"Unknown model {word!r}. {suggestion(word, MODEL_NAMES)} Your own is given as "
        "file.py:function, as a folder that `fit` wrote, or as a folder of saved maps. Parameters "
        'go in brackets and quotes: "mir(twist=100)".'
    )


def _parameters(text: str, word: str) -> dict[str, Any]:
    """``twist=100, preset=multyscale``. A value is a number, true, false or a word."""
    parameters: dict[str, Any] = {}
    for item in filter(str.strip, text.split(",")):
        key, _, value = (part.strip() for part in item.partition("="))
        if not key.isidentifier() or not value or key in parameters:
            raise InputError(f"{word}: write each parameter once, as NAME=VALUE.")
        try:
            is_keyword = value.lower() in ("true", "false", "none")
            parameters[key] = ast.literal_eval(value.capitalize() if is_keyword else value)
        except (ValueError, SyntaxError):
            parameters[key] = value
    return parameters


def _built_in(name: str, presentation: Presentation | None) -> NamedModel:
    paper = presentation.paper if presentation else None
    if paper and name in paper.models:
        theirs = paper.models[name]
        source = get_model(theirs.model, **theirs.parameters)
        return NamedModel(name, source, theirs.model, theirs.parameters, theirs.size_factor)
    return NamedModel(name, get_model(name), name)


def _built_in_model(name: str, parameters: dict[str, Any]) -> Model:
    try:
        return get_model(name, **parameters)
    except TypeError as error:  # a word where the model compares a number
        raise InputError(f"{name} cannot take {parameters}: {error}.") from error


def _fitted(path: Path, presentation: Presentation | None) -> NamedModel:
    try:
        fit = json.loads(path.read_text("utf-8"))
        word, parameters, studies = fit["model"], dict(fit["parameters"]), tuple(fit["fitted_to"])
        figures = tuple(fit.get("figures", ()))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a file that lightness fit wrote: {error!r}.") from error
    if not isinstance(word, str):
        raise InputError(
            f"{path} is the fit of a Python object, which has no name. Score the result's .model, "
            "or fit the model as file.py:function."
        )
    model = _from_word(word, presentation, path.parent).with_parameters(**parameters)
    name = path.resolve().parent.name if path.name == FIT_FILE else path.stem
    return replace(model, name=name, fitted_to=(*model.fitted_to, *studies), fitted_figures=figures)


def _saved_maps(folder: Path, presentation: Presentation | None) -> NamedModel:
    maps = SavedMaps(folder)
    if presentation and not any(map(maps.files, names := presentation.study.names())):
        raise InputError(f"{folder} has no .npy or .mat file named after any of {listing(names)}.")
    return NamedModel(folder.resolve().name, maps)
