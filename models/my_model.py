"""A model of one's own. Score it with

lightness score kobayashi-shapiro-1 --models odog,models/my_model.py:local_ratio
"""

import numpy as np
from scipy.ndimage import gaussian_filter


def local_ratio(
    luminance: np.ndarray, pixels_per_degree: float, surround_deg: float = 0.5
) -> np.ndarray:
    """Luminance, in cd/m2, relative to its mean nearby. Higher is lighter."""
    surround = gaussian_filter(luminance, sigma=surround_deg * pixels_per_degree)
    return luminance / (surround + 1e-6)
