"""``lightness stimuli``"""

from pathlib import Path

import lightness
from lightness._util.errors import InputError, listing
from lightness.cli import options as o


def stimuli(study: o.StudyArgument, out: o.Out = Path("lightness-stimuli")) -> None:
    """Draw and check a study's stimuli."""
    table = lightness.draw_stimuli(study, out)
    for row in table.itertuples():
        targets = (
            f"differ, {row.lighter:.3f} and {row.darker:.3f}"
            if row.role == "filler"
            else f"equal at {row.lighter:.3f}"
        )
        print(f"{row.stimulus}: targets {targets}; {row.origin}")
    print(f"Contact sheet: {out / 'contact_sheet.png'}")
    if small := list(table.loc[~table["large_enough"], "stimulus"]):
        raise InputError(
            f"The targets of {listing(small)} are too small to show on a laptop's screen "
            f"(thinnest_px in {out / 'stimuli.csv'}). Draw them thicker, or raise width_deg."
        )
