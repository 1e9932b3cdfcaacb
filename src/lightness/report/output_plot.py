"""One image beside a model's output for it."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from lightness._util.arrays import Array
from lightness.report.style import canvas, picture


def model_output(images: Mapping[str, Array]) -> Figure:
    figure, axes = canvas(
        4 * len(images), 3.9, len(images), margins=(0.1, 0.15, 0.4, 0.4), gaps=(0.2, 0)
    )
    for ax, (title, image) in zip(axes, images.items(), strict=True):
        step = max(1, max(np.shape(image)) // 1024)  # the screen shows no more
        picture(ax, image[::step, ::step], title, interpolation="auto")
        figure.colorbar(ax.images[0], fraction=0.045)
    return figure
