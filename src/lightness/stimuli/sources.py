"""A ``[[stimuli]]`` entry of a study file, and the way from it to a checked ``Stimulus``."""

import reprlib
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, model_validator
from typing_extensions import Self

from lightness._util.errors import InputError, suggestion
from lightness._util.settings_file import Settings
from lightness._util.user_code import load_function, user_traceback
from lightness.stimuli.catalogue import CATALOGUE, LIGHTER_LABEL
from lightness.stimuli.image_files import Levels, read_labels, read_luminance, read_width_deg
from lightness.stimuli.stimulus import Drawing, Role, Stimulus, require_size
from lightness.stimuli.stimupy_bridge import call_stimupy
from lightness.stimuli.stimupy_repairs import repair_stimupy

# Far less than one grey code at any level, yet more than rounding error.
EQUAL_WITHIN = 1e-6


class StimulusEntry(Settings):
    """At most one of ``builtin``, ``image``, ``stimupy`` and ``function`` gives the picture.

    An entry with none serves to analyse data from an experiment that was run elsewhere.
    """

    name: str = Field(min_length=1, max_length=160)
    role: Role = "illusion"
    group: str | None = None
    builtin: str | None = None
    image: str | None = None
    mask: str | None = None
    levels: Levels = "encoded"
    stimupy: str | None = None
    function: str | None = None
    arguments: dict[str, Any] = Field(default_factory=dict)
    vary: dict[str, Any] = Field(default_factory=dict)
    noise: bool = False  # the function takes `seed`, and draws no noise when that is None
    lighter: int | None = Field(default=None, ge=1)
    darker: int | None = Field(default=None, ge=1)
    width_deg: float | None = Field(default=None, gt=0, le=180)
    citation: str = ""
    # One condition of a stimulus, from `vary` or from another lab's columns: the stimulus that it
    # is a condition of, and the value of each variable.
    condition_of: str | None = None
    condition: dict[str, int | float | str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(map(bool, (self.builtin, self.image, self.stimupy, self.function))) > 1:
            raise ValueError("give only one of builtin, image, stimupy and function")
        if bool(self.image) != bool(self.mask):
            raise ValueError("image and mask go together")
        if self.builtin and self.builtin not in CATALOGUE:
            raise ValueError(f"builtin {self.builtin!r}? {suggestion(self.builtin, CATALOGUE)}")
        if self.vary and not (self.stimupy or self.function):
            raise ValueError("vary changes arguments, so it needs a stimupy or function key")
        if self.noise and (not self.function or "seed" in self.arguments):
            raise ValueError("noise = true needs a function, and gives it the argument seed")
        if self.lighter_label == self.darker_label:
            raise ValueError("lighter and darker must be different labels")
        if self.name != self.name.strip() or not self.name.isprintable():
            raise ValueError("name must be one line, with no space at either end")
        return self

    @property
    def lighter_label(self) -> int:
        """Unless the entry says otherwise, a built-in figure's own direction, or else label 1."""
        usual = LIGHTER_LABEL[self.builtin] if self.builtin else 1
        return self.lighter or (_other_label(usual) if self.darker == usual else usual)

    @property
    def darker_label(self) -> int:
        return self.darker or _other_label(self.lighter_label)

    @property
    def was_reversed_in_version_1(self) -> bool:
        """Format version 1 called label 1 "lighter" in any built-in figure without a direction."""
        is_unstated = self.lighter is None and self.darker is None
        return bool(self.builtin) and is_unstated and self.lighter_label == 2

    @property
    def has_picture(self) -> bool:
        return bool(self.builtin or self.image or self.stimupy or self.function)

    @property
    def redrawn(self) -> bool:
        return (self.builtin or "").startswith("redrawn/")


def _other_label(label: int) -> int:
    return 2 if label == 1 else 1


def condition_label(stimulus: str, condition: Mapping[str, int | float | str]) -> str:
    """The name of one condition of a stimulus, such as ``White (bar_deg=0.5, contrast=0.1)``."""
    values = ", ".join(
        f"{variable}={value}" if isinstance(value, str) else f"{variable}={value + 0:.12g}"
        for variable, value in condition.items()
    )
    return f"{stimulus} ({values})" if stimulus and values else stimulus or values


def build(entry: StimulusEntry, folder: Path) -> Stimulus:
    """Draw the entry, whose paths start from ``folder``, and refuse a picture that is unfit.

    Noise is drawn with seed 0. It lies on the targets too, so they are checked without it.
    """
    with _naming(entry):
        stimulus = _stimulus(entry, _draw(entry, folder, seed=0))
        if entry.function:
            _check_repeatable(stimulus, _stimulus(entry, _draw(entry, folder, seed=0)), entry)
        plain = _stimulus(entry, _draw(entry, folder, seed=None)) if entry.noise else stimulus
        _check_targets(plain, entry)
    return stimulus


def build_with_noise(entry: StimulusEntry, folder: Path, seed: int | None) -> Stimulus:
    """The entry's picture with this field of noise, or with none."""
    with _naming(entry):
        return _stimulus(entry, _draw(entry, folder, seed))


@contextmanager
def _naming(entry: StimulusEntry) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Stimulus {entry.name!r}: {error}") from error


def _stimulus(entry: StimulusEntry, drawing: Drawing) -> Stimulus:
    _check_picture(drawing)
    return Stimulus(
        entry.name,
        np.clip(drawing.luminance, 0, 1),
        drawing.labels == entry.lighter_label,
        drawing.labels == entry.darker_label,
        entry.width_deg or drawing.width_deg,
        entry.role,
        entry.citation or drawing.citation,
        drawing.origin,
    )


def _draw(entry: StimulusEntry, folder: Path, seed: int | None) -> Drawing:
    if entry.builtin:
        return CATALOGUE[entry.builtin]()
    if entry.stimupy:
        return call_stimupy(entry.stimupy.removeprefix("stimupy."), **entry.arguments)
    if entry.image and entry.mask:
        luminance, origin = read_luminance(folder / entry.image, entry.levels)
        labels, width_deg = read_labels(folder / entry.mask), read_width_deg(folder / entry.image)
        return Drawing(luminance, labels, width_deg, origin=origin)
    if entry.function:
        arguments = entry.arguments | {"seed": seed} if entry.noise else entry.arguments
        return _call(entry.function, folder, arguments)
    raise InputError("it has no picture. Give it a builtin, image, stimupy or function key.")


def _call(reference: str, folder: Path, arguments: dict[str, Any]) -> Drawing:
    # Run afresh, as each session does, so that no picture depends on those drawn before it.
    function = load_function(reference, folder, afresh=True)
    if "stimupy" in sys.modules:  # the user's file may draw with it
        repair_stimupy()
    try:
        result = function(**deepcopy(arguments))
    except Exception as error:
        raise InputError(f"{function!r} failed.\n{user_traceback(error)}") from error
    try:
        luminance, labels, *_ = result
        return Drawing(np.array(luminance, float), np.array(labels, float), origin=repr(function))
    except (TypeError, ValueError):
        raise InputError(
            f"{function!r} must return two arrays, (luminance, labels), but returned "
            f"{reprlib.repr(result)}."
        ) from None


def _check_repeatable(first: Stimulus, second: Stimulus, entry: StimulusEntry) -> None:
    parts = ("luminance", "lighter", "darker")
    if not all(np.array_equal(getattr(first, part), getattr(second, part)) for part in parts):
        raise InputError(
            f"{entry.function} draws a different picture on each call, so no two people would see "
            "the same one. Seed its random numbers, as in np.random.default_rng(1)."
        )


def _check_picture(drawing: Drawing) -> None:
    luminance = drawing.luminance
    if luminance.ndim != 2 or luminance.shape != drawing.labels.shape or not luminance.size:
        raise InputError(
            f"the picture has shape {luminance.shape} and the mask {drawing.labels.shape}. "
            "Both must be the same rows x columns."
        )
    require_size(luminance.shape[0], luminance.shape[1])
    if not -EQUAL_WITHIN <= luminance.min() <= luminance.max() <= 1 + EQUAL_WITHIN:
        raise InputError(
            f"luminance must lie from 0 to 1, but runs from {luminance.min():g} to "
            f"{luminance.max():g}."
        )


def _check_targets(stimulus: Stimulus, entry: StimulusEntry) -> None:
    for label, mask in (
        (entry.lighter_label, stimulus.lighter),
        (entry.darker_label, stimulus.darker),
    ):
        if not mask.any():
            raise InputError(f"the mask has no label {label}. It must mark two targets.")
    lighter, darker = stimulus.luminance[stimulus.lighter], stimulus.luminance[stimulus.darker]
    found = (
        f"'lighter' is {lighter.min():.4g} to {lighter.max():.4g}, and "
        f"'darker' is {darker.min():.4g} to {darker.max():.4g}"
    )
    if stimulus.role == "filler":
        if lighter.mean() <= darker.mean():
            raise InputError(f"a filler's lighter target must really be lighter, but {found}.")
    elif np.ptp(np.concatenate([lighter, darker])) > EQUAL_WITHIN:
        raise InputError(
            f"the targets must have one and the same luminance, but {found}. Check that the mask "
            "keeps inside them."
        )
