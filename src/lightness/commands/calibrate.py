"""``calibrate``: a display profile from photometer readings."""

from datetime import datetime
from functools import partial
from pathlib import Path

import pandas as pd

from lightness._util.errors import InputError
from lightness._util.settings_file import validated
from lightness.data.spreadsheet import write_csv
from lightness.experiments.display import Display
from lightness.experiments.lab.calibration import PATCH_CODES, fit_display, read_readings
from lightness.experiments.lab.photometer import measure_patches
from lightness.report import calibration_plot
from lightness.report.style import png


def calibrate(
    out: str | Path = ".",
    readings: str | Path | None = None,
    *,
    name: str = "display",
    height_cm: float | None = None,
    distance_cm: float | None = None,
    screen: int = 0,
) -> Display:
    """Save NAME.toml and NAME.png, from a table of ``readings`` or from patches on the screen."""
    profile = {"name": name, "height_cm": height_cm, "distance_cm": distance_cm}
    validated(Display, profile, "Options")
    path = Path(out) / f"{name}.toml"
    for existing in filter(Path.exists, (path, path.with_suffix(".png"))):
        raise InputError(
            f"{existing} exists, and earlier sessions may rest on it. Choose another --name."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    if readings is None:
        readings = path.with_name(f"{name}_readings_{datetime.now():%Y-%m-%d_%H%M%S}.csv")
        typed = []
        for reading in measure_patches(
            list(PATCH_CODES), screen
        ):  # saved one by one, to be corrected or completed
            typed.append(reading)
            write_csv(pd.DataFrame(typed, columns=["grey_code", "luminance_cd_m2"]), readings)
        if not typed:
            raise InputError("No reading was typed, so there is no profile.")
    values = read_readings(Path(readings))
    display = fit_display(values, readings, **profile)
    path.write_text(display.to_toml())
    path.with_suffix(".png").write_bytes(
        png(partial(calibration_plot.calibration, display, values))
    )
    return display
