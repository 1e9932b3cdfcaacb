"""A display's readings beside their fit."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lightness.experiments.display import Display
from lightness.report.style import BLUE, GREY, canvas


def calibration(display: Display, readings: pd.Series) -> Figure:
    figure, (curve, misfit) = canvas(8.5, 3.3, 2, gaps=(0.28, 0))
    black, white = display.luminance_cd_m2[0], display.luminance_cd_m2[-1]

    def fitted(codes: Sequence[int]) -> np.ndarray:
        return black + (white - black) * (np.array(codes) / 255) ** display.gamma

    curve.plot(fitted(range(256)), color=GREY, label=f"Gamma {display.gamma:.2f}")
    curve.plot(readings.index, readings, "o", color=BLUE, ms=4, label="Readings")
    curve.set(xlabel="Grey code", ylabel="Luminance (cd/m²)", title=display.name)
    curve.legend()
    misfit.axhline(0, color=GREY)
    misfit.plot(
        readings.index,
        100 * (readings - fitted(list(readings.index))) / white,
        "o",
        color=BLUE,
        ms=4,
    )
    misfit.set(xlabel="Grey code", ylabel="% of white", title="Readings minus the fit")
    return figure
