"""Two rules of thumb that any model should beat. Unlike a model, they know the targets."""

from dataclasses import dataclass

import numpy as np

from lightness._util.arrays import Array, Mask
from lightness.scoring.presentation import View


@dataclass(frozen=True)
class Baseline:
    """A target looks like what touches it (``sign`` 1), or unlike it (-1)."""

    sign: int

    def output(self, view: View) -> Array:
        painted = self.sign * view.luminance
        for target in (view.lighter, view.darker):
            painted[target] = self.sign * _touching(view.luminance, target)
        return painted

    def effect(self, view: View) -> float:
        lighter, darker = (_touching(view.luminance, mask) for mask in (view.lighter, view.darker))
        return self.sign * (lighter - darker)


BASELINES = {"always-contrast": Baseline(-1), "always-assimilation": Baseline(1)}


def _touching(luminance: Array, target: Mask) -> float:
    """The mean luminance of the pixels that share a side with the target."""
    near = np.zeros_like(target)
    near[1:] |= target[:-1]
    near[:-1] |= target[1:]
    near[:, 1:] |= target[:, :-1]
    near[:, :-1] |= target[:, 1:]
    return float(luminance[near & ~target].mean())
