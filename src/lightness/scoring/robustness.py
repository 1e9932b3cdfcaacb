"""Does a model stay right when a figure is resized, turned, weakened or made noisy?"""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from scipy import ndimage

from lightness import models
from lightness._util import progress
from lightness._util.arrays import Array, enlarge
from lightness._util.errors import CannotRun, InputError
from lightness.scoring.effects import effect_in
from lightness.scoring.entrants import Entrant
from lightness.scoring.readings import DefaultReading, View

Variants = Mapping[str, Sequence[float]]

# One thing changes at a time: width in degrees, angle in degrees, contrast as a factor, and the SD
# of pixel noise as a fraction of the targets' luminance.
DEFAULT_VARIANTS: Variants = {
    "size_deg": (4, 8, 32),
    "rotation_deg": (45, 90),
    "contrast": (0.25, 0.5),
    "noise": (0.05, 0.2),
}
_RANGES = {
    "size_deg": (0.5, 180),
    "rotation_deg": (-360, 360),
    "contrast": (0.001, 1),
    "noise": (0, 10),
}


def vary(view: View, kind: str, amount: float, seed: int = 0) -> View:
    """The targets keep their luminance in every variant."""
    luminance, targets = view.luminance, view.lighter | view.darker
    level = luminance[targets].mean()
    if kind == "size_deg":
        return view._replace(pixels_per_degree=luminance.shape[1] / amount)
    if kind == "contrast":
        return view._replace(luminance=level + amount * (luminance - level))
    if kind == "noise":
        noise = np.random.default_rng([seed, 5]).normal(0, amount * level, luminance.shape)
        return view._replace(luminance=np.maximum(luminance + noise * ~targets, 0))
    factor = (
        max(1, 512 // max(luminance.shape)) if amount % 90 else 1
    )  # cells cannot be turned whole

    def turned(image: Array, outside: float) -> Array:
        if amount % 90 == 0:
            return np.rot90(image, round(amount / 90)).copy()
        return ndimage.rotate(enlarge(image, factor), amount, order=0, cval=outside)

    border = np.concatenate([luminance[[0, -1]].ravel(), luminance[:, [0, -1]].ravel()]).mean()
    lighter, darker = turned(view.lighter, 0), turned(view.darker, 0)
    return View(turned(luminance, border), view.pixels_per_degree * factor, lighter, darker)


def sweep(
    entrants: Sequence[Entrant],
    reading: DefaultReading,
    directions: pd.Series,
    variants: Variants,
    cache: Path | None,
    seed: int = 0,
    workers: int | None = None,
) -> pd.DataFrame:
    """One row for each model, figure and variant. People's direction is taken to stay the same.

    The work goes through joblib, so ``joblib.parallel_config(backend="dask")`` sends it to a
    cluster. Each result is kept in ``cache`` under a hash of the model and the image.
    """
    for kind, amounts in variants.items():
        if kind not in _RANGES:
            raise InputError(f"Unknown variant {kind!r}. Choose from: {', '.join(_RANGES)}.")
        low, high = _RANGES[kind]
        if not all(low <= amount <= high for amount in amounts):
            raise InputError(f"{kind} must be from {low} to {high}, but is {list(amounts)}.")
    runnable = [entrant for entrant in entrants if entrant.is_model]
    prints = {entrant.name: _fingerprint(entrant) for entrant in runnable}
    images = {
        name: joblib.hash(reading.bare(reading.study.stimulus(name))) for name in directions.index
    }
    # Variants come outermost, so that a worker builds the filters once for each size.
    tasks = [
        (kind, float(amount), name, entrant)
        for kind, amounts in variants.items()
        for amount in amounts
        for name in directions.index
        for entrant in runnable
    ]
    memory = joblib.Memory(cache and cache.resolve(), verbose=0)
    cached = memory.cache(_variant_effect, ignore=["entrant", "bare"])
    calls = (
        joblib.delayed(cached)(
            (prints[entrant.name], images[name]),
            kind,
            amount,
            seed,
            entrant,
            reading.bare(reading.study.stimulus(name)),
        )
        for kind, amount, name, entrant in tasks
    )
    effects = joblib.Parallel(n_jobs=workers)(
        progress.track(calls, "Running the variants", len(tasks))
    )
    table = pd.DataFrame(
        [(entrant.name, name, kind, amount) for kind, amount, name, entrant in tasks],
        columns=["model", "illusion", "variant", "amount"],
    ).assign(effect=effects)
    right = table["effect"] * directions[table["illusion"]].to_numpy() > 0
    return table.assign(correct=right.astype(float).mask(table["effect"].isna()))


def _variant_effect(
    content: tuple[str, str], kind: str, amount: float, seed: int, entrant: Entrant, bare: View
) -> float:
    """``content`` stands for the entrant and the image in the cache's key."""
    view = entrant.shown(vary(bare, kind, amount, seed))
    try:
        return effect_in(entrant.run(view), view).effect
    except CannotRun:
        return np.nan


def _fingerprint(entrant: Entrant) -> str:
    """The model's code and settings; and its output on a probe, which also catches a change in
    files that it loads."""
    model = entrant.source
    own_file = model.__code__.co_filename if inspect.isfunction(model) else ""
    files = [Path(own_file), Path(__file__), *sorted(Path(models.__file__).parent.rglob("*.py"))]
    probe = enlarge(np.random.default_rng(0).uniform(10, 80, (8, 8)), 8)
    try:
        output = entrant.run(View(probe, 16, probe > 0, probe > 0))
    except CannotRun:
        output = probe
    code = [file.read_bytes() for file in files if file.is_file()]
    return joblib.hash((entrant.name, repr(model) if is_dataclass(model) else "", code, output))
