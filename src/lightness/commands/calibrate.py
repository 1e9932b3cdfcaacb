"""``calibrate``: a display profile from photometer readings."""

from datetime import datetime
from functools import partial
from pathlib import Path

import pandas as pd

from lightness._util.errors import InputError
from lightness._util.settings_file import validated
from lightness._util.writing import Output, replace_file
from lightness.data.tables import as_table
from lightness.experiments.display import Display
from lightness.experiments.lab.calibration import PATCH_CODES, fit_display, read_readings
from lightness.report import calibration_plot
from lightness.report.style import png


def calibrate(
    out: str | Path = ".",
    readings: str | Path | pd.DataFrame | None = None,
    *,
    name: str = "display",
    height_cm: float | None = None,
    distance_cm: float | None = None,
    screen: int = 0,
) -> Display:
    """Save NAME.toml and NAME.png, from a table of ``readings`` or from patches on the screen."""
    profile = {"name": name, "height_cm": height_cm, "distance_cm": distance_cm}
    validated(Display, profile, "Options")
    profile_file, plot_file = f"{name}.toml", f"{name}.png"
    for file in (Path(out) / profile_file, Path(out) / plot_file):
        if file.exists():
            raise InputError(
                f"{file} exists, and earlier sessions may rest on it. Choose another --name."
            )
    output = Output(out)
    output.check()
    if readings is None:
        readings = _typed_readings(Path(out), name, screen)
    table = as_table(readings, "The table of readings")
    values = read_readings(table)
    display = fit_display(values, table.source, **profile)
    with output:
        output.write(profile_file, display.to_toml())
        output.write(plot_file, png(partial(calibration_plot.calibration, display, values)))
    return display


def _typed_readings(folder: Path, name: str, screen: int) -> Path:
    """Each is saved as it is typed, so that the table can be corrected or completed."""
    from lightness.experiments.lab.photometer import measure_patches

    path = folder / f"{name}_readings_{datetime.now():%Y-%m-%d_%H%M%S}.csv"
    folder.mkdir(parents=True, exist_ok=True)
    text = "grey_code,luminance_cd_m2\n"
    for code, luminance in measure_patches(list(PATCH_CODES), screen):
        text += f"{code},{luminance}\n"
        replace_file(path, text.encode())
    if not path.exists():
        raise InputError("No reading was typed, so there is no profile.")
    return path
