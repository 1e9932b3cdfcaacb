"""A model of one's own. Score it with

lightness score kobayashi-shapiro-1 --models odog,models/my_model.py:local_ratio
"""

import numpy as np
from scipy.fft import dct, dctn, idctn
from scipy.ndimage import gaussian_filter1d


def local_ratio(
    luminance: np.ndarray, pixels_per_degree: float, surround_deg: float = 0.5
) -> np.ndarray:
    """Luminance, in cd/m2, relative to its mean nearby. Higher is lighter."""
    surround = blurred(luminance, sd_px=surround_deg * pixels_per_degree)
    return luminance / (surround + 1e-6)


def blurred(image: np.ndarray, sd_px: float) -> np.ndarray:
    """What scipy's ``gaussian_filter`` gives. By cosine transform, a wide blur is much faster."""
    impulses = [np.eye(1, side)[0] for side in image.shape]
    gains = [dct(gaussian_filter1d(impulse, sd_px)) / dct(impulse) for impulse in impulses]
    return idctn(dctn(image) * np.outer(*gains))
