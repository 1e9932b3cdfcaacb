"""The phenomena of Murray's Figures 7 and 12 to 14, for any model.

He gives neither the luminances of the glow stimulus nor the size of the perturbations, so those
figures are redrawn here from the levels of his other figures.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array, enlarge
from lightness._util.errors import CannotRun
from lightness.scoring.effects import Effect, effect_in
from lightness.scoring.entrants import Entrant
from lightness.scoring.readings import DefaultReading, View

GLOW_WIDTHS = (1, 3, 5, 7, 13)  # cells
RIGHT_SURROUNDS_CD_M2 = (16, 31, 47, 62)
BLOCKS = (2, 16, 64)  # 2 is the plain figure
SAMPLES = 20  # of each articulated figure; he took 100
_DARK_CD_M2, _BRIGHT_CD_M2 = 35 / 3, 70.0
_PERTURBATION = 0.5  # the range of his articulated figure
_LEAST_CHANGE = 0.01  # of the largest value; any less is no trend
WHITE = (0.7, 0.95)  # reflectances that count as white


class Phenomena(NamedTuple):
    values: pd.DataFrame  # model, phenomenon, x, value
    shown: pd.DataFrame  # models x phenomena: 1, 0, or NaN where it cannot be tested


def phenomena(
    entrants: Sequence[Entrant], reading: DefaultReading, samples: int = SAMPLES, seed: int = 0
) -> Phenomena:
    """The study must have Murray's ``simcon``."""
    figures = [reading.bare(stimulus) for stimulus in reading.study.stimuli]
    contrast = reading.bare(reading.study.stimulus("simcon"))
    rows, shown = [], {}
    for entrant in progress.track(entrants, "Testing the phenomena"):
        curves = {}
        try:
            if entrant.is_model:
                curves["glow"] = _glow(entrant)
                curves["codetermination"] = _codetermination(entrant, contrast)
                curves["articulation"] = _articulation(entrant, contrast, samples, seed)
            if hasattr(entrant.source, "interpret"):
                curves["highest_luminance"] = dict(
                    enumerate(_highest_reflectances(entrant, figures))
                )
            elif getattr(entrant.source, "returns_reflectance", False):
                views = map(entrant.shown, figures)
                curves["highest_luminance"] = dict(
                    enumerate(entrant.run(v)[v.figure].max() for v in views)
                )
        except CannotRun:
            pass
        rows += [
            (entrant.name, name, x, y) for name, curve in curves.items() for x, y in curve.items()
        ]
        shown[entrant.name] = {
            name: _verdict(name, list(curve.values())) for name, curve in curves.items()
        }
    names = ["highest_luminance", "glow", "codetermination", "articulation"]
    return Phenomena(
        pd.DataFrame(rows, columns=["model", "phenomenon", "x", "value"]),
        pd.DataFrame(list(shown.values()), pd.Index(shown, name="model"), names, dtype=float),
    )


def _verdict(name: str, values: list[float]) -> bool:
    if name == "highest_luminance":
        return bool(WHITE[0] <= np.median(values) <= WHITE[1])
    steps = np.diff(values) * (1 if name == "articulation" else -1)
    least = _LEAST_CHANGE * np.abs(values).max()
    return bool(steps.sum() > least and steps.min() >= -least)


def _effect(entrant: Entrant, bare: View) -> Effect:
    view = entrant.shown(bare)
    return effect_in(entrant.run(view), view)


def _glow(entrant: Entrant) -> dict[int, float]:
    """The output on a bright square should fall as the square grows."""
    distance = abs(np.indices((16, 16)) - 7).max(axis=0)
    squares = {width: distance <= width // 2 for width in GLOW_WIDTHS}
    return {
        width: _effect(
            entrant, View(np.where(square, _BRIGHT_CD_M2, _DARK_CD_M2), 2, square, ~square)
        ).lighter
        for width, square in squares.items()
    }


def _codetermination(entrant: Entrant, contrast: View) -> dict[int, float]:
    """The output on the left centre should fall as the right surround brightens."""
    right = contrast.luminance == contrast.luminance.max()
    return {
        level: _effect(
            entrant, contrast._replace(luminance=np.where(right, level, contrast.luminance))
        ).lighter
        for level in RIGHT_SURROUNDS_CD_M2
    }


def _articulation(entrant: Entrant, contrast: View, samples: int, seed: int) -> dict[int, float]:
    """The median contrast effect should grow with the number of blocks."""
    rng = np.random.default_rng([seed, 4])
    surround = ~(contrast.lighter | contrast.darker)
    curve = {BLOCKS[0]: _effect(entrant, contrast).effect}
    for blocks in BLOCKS[1:]:
        side = round(np.sqrt(blocks))
        changes = rng.uniform(-_PERTURBATION, _PERTURBATION, ((samples + 1) // 2, side, side))
        # Each comes with its negative, so that a linear model shows no trend by chance.
        images = (
            contrast.luminance * (1 + surround * enlarge(c, 16 // side))
            for c in (*changes, *-changes)
        )
        curve[blocks] = float(
            np.median([_effect(entrant, contrast._replace(luminance=i)).effect for i in images])
        )
    return curve


def _highest_reflectances(entrant: Entrant, figures: list[View]) -> list[float]:
    """The highest reflectance in each region that the model takes to be evenly lit."""
    highest = []
    for figure in figures:
        result = entrant.source.interpret(*figure[:2])  # type: ignore[union-attr]
        regions = _evenly_lit(np.log10(result.illuminance))
        large = np.flatnonzero(np.bincount(regions.ravel()) >= 16)
        highest += [float(result.reflectance[regions == region].max()) for region in large]
    return highest


def _evenly_lit(log_illuminance: Array) -> Array:
    """Label the cells that are joined by steps of less than one of Murray's levels."""
    from scipy.ndimage import label

    joined = np.zeros([2 * side - 1 for side in log_illuminance.shape], bool)
    joined[::2, ::2] = True
    joined[1::2, ::2] = abs(np.diff(log_illuminance, axis=0)) < 0.05
    joined[::2, 1::2] = abs(np.diff(log_illuminance, axis=1)) < 0.05
    return label(joined)[0][::2, ::2]
