"""Does a model stay right when a figure is resized, turned, weakened or made noisy?"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array, enlarge
from lightness._util.errors import InputError
from lightness.scoring.effects import averaged
from lightness.scoring.named_models import NamedModel
from lightness.scoring.presentation import Presentation, View
from lightness.scoring.running import Job, Runner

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
    # A grid's cells are enlarged first, as single pixels cannot be turned by an oblique angle.
    factor = max(1, 512 // max(luminance.shape)) if amount % 90 else 1

    def turned(image: Array, outside: float) -> Array:
        if amount % 90 == 0:
            return np.rot90(image, round(amount / 90)).copy()
        image = enlarge(image, factor)
        return np.append(image, image.dtype.type(outside))[_turned_places(image.shape, amount)]

    border = np.concatenate([luminance[[0, -1]].ravel(), luminance[:, [0, -1]].ravel()]).mean()
    lighter, darker = turned(view.lighter, 0), turned(view.darker, 0)
    return View(turned(luminance, border), view.pixels_per_degree * factor, lighter, darker)


@lru_cache(maxsize=1)
def _turned_places(shape: tuple[int, int], degrees: float) -> Array:
    """For each pixel of a turned picture, its place in the flat original, or -1 outside it."""
    from scipy import ndimage

    places = np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)
    return ndimage.rotate(places, degrees, order=0, cval=-1)


def check_variants(variants: Variants) -> None:
    for kind, amounts in variants.items():
        if kind not in _RANGES:
            raise InputError(f"Unknown variant {kind!r}. Choose from: {', '.join(_RANGES)}.")
        low, high = _RANGES[kind]
        if not all(low <= amount <= high for amount in amounts):
            raise InputError(f"{kind} must be from {low} to {high}, but is {list(amounts)}.")


def sweep(
    models: Sequence[NamedModel],
    presentation: Presentation,
    directions: pd.Series,
    variants: Variants,
    runner: Runner,
) -> pd.DataFrame:
    """One row for each model, figure and variant. People's direction is taken to stay the same."""
    runnable = [model for model in models if model.takes_any_image]
    # Variants come outermost, so that the filters are built once for each size.
    cases = [
        (name, kind, float(amount))
        for kind, amounts in variants.items()
        for amount in dict.fromkeys(amounts)
        for name in directions.index
    ]
    view_counts = {}

    def jobs() -> Iterator[Job]:
        for name, kind, amount in progress.track(cases, "Running the variants"):
            for k, view in enumerate(presentation.views(name)):
                view_counts[name] = k + 1
                yield Job((name, kind, amount, k), vary(view, kind, amount, presentation.seed))

    outcomes = runner.run(runnable, jobs)
    rows = []
    for case in cases:
        for model in runnable:
            by_view = [outcomes[model.name, (*case, k)] for k in range(view_counts[case[0]])]
            rows.append((model.name, *case, averaged(model, by_view).effect))
    table = pd.DataFrame(rows, columns=["model", "illusion", "variant", "amount", "effect"])
    peoples = directions[table["illusion"]].to_numpy()
    is_right = table["effect"] * peoples > 0
    return table.assign(
        correct=is_right.astype(float).mask(table["effect"].isna() | (peoples == 0))
    )
