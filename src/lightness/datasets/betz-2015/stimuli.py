"""White's illusion in narrowband noise, as Betz et al. (2015) gave it to models."""

import numpy as np

from lightness.stimuli.narrowband import narrowband_noise

SIDE_PX = 512
PIXELS_PER_DEGREE = 31.277
GREY, BAR_STEP, NOISE_SD = 0.5, 0.025, 0.05
GRATINGS = {0.2: (80, 4), 0.4: (40, 6), 0.8: (20, 12)}  # a bar's height in pixels, and their number
TARGET_GAP_PX = 30  # from the middle of the picture


def white_in_noise(
    grating_cpd: float, noise_cpd: float, seed: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Label 1 is the target in a dark bar. There is no noise without a frequency and a seed."""
    if grating_cpd not in GRATINGS:
        raise ValueError(f"grating_cpd must be one of {list(GRATINGS)}")
    bar, bars = GRATINGS[grating_cpd]
    middle = SIDE_PX // 2
    square = slice(middle - bar * bars // 2, middle + bar * bars // 2)
    luminance = np.full((SIDE_PX, SIDE_PX), GREY)
    is_light = np.arange(bar * bars) // bar % 2 == 0
    luminance[square, square] += np.where(is_light, BAR_STEP, -BAR_STEP)[:, None]

    labels = np.zeros(luminance.shape, int)
    corners = (middle - bar, middle - TARGET_GAP_PX - bar), (middle, middle + TARGET_GAP_PX)
    for top, left in corners:
        target = np.s_[top : top + bar, left : left + bar]
        labels[target] = 1 if luminance[top, left] < GREY else 2
        luminance[target] = GREY
    if noise_cpd and seed is not None:
        most_sds = 4.3 if noise_cpd > 2 else 4.0  # the authors' limits
        field = narrowband_noise(SIDE_PX, PIXELS_PER_DEGREE, noise_cpd, most_sds, seed)
        luminance += NOISE_SD * field
    return luminance, labels
