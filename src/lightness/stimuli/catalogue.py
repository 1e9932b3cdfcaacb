"""Every built-in picture, by name, and which of its targets should look lighter."""

from collections.abc import Callable
from functools import partial

from lightness.stimuli import redrawn
from lightness.stimuli.stimulus import Drawing
from lightness.stimuli.stimupy_bridge import call_stimupy

# The label of the target that should look lighter. stimupy does not say, and its order varies.
_ROBINSON = {
    "WE_thick": 1,
    "WE_thin_wide": 1,
    "WE_dual": 1,
    "WE_anderson": 2,
    "WE_howe": 2,  # a control, oriented like WE_anderson
    "WE_zigzag": 1,
    "WE_radial_thick_small": 2,
    "WE_radial_thick": 2,
    "WE_radial_thin_small": 2,
    "WE_radial_thin": 2,
    "WE_circular1": 2,
    "WE_circular05": 2,
    "grating_induction": 2,
    "sbc_large": 1,
    "sbc_small": 1,
    "todorovic_equal": 2,
    "todorovic_in_large": 2,
    "todorovic_in_small": 2,
    "todorovic_out": 2,
    "checkerboard_094": 2,
    "checkerboard_21": 2,
    "corrugated_mondrian": 2,
    "benary_cross": 1,
    "todorovic_benary1_2": 2,
    "todorovic_benary3_4": 2,
    "bullseye_thin": 1,
    "bullseye_thick": 1,
}
# Label 2 is Murray's green target in all of his figures.
_MURRAY = {
    "argyle": 2,
    "argyle_long": 2,
    "argyle_control": 2,
    "snake": 2,
    "snake_control": 2,
    "koffka_connected": 2,
    "koffka_broken": 2,
    "koffka_adelson": 2,
    "simcon": 2,
    "simcon_articulated": 2,
    "white": 2,
    "checkassim": 2,
}


DRAWN_BY_STIMUPY: dict[str, str] = {
    **{f"robinson/{name}": f"papers.RHS2007.{name}" for name in _ROBINSON},
    **{f"murray/{name}": f"papers.murray2020.{name}" for name in _MURRAY},
}


def _robinson(name: str) -> Drawing:
    """Kobayashi & Shapiro, Figure 2. They take these 32-degree images to span 16 degrees."""
    drawing = call_stimupy(DRAWN_BY_STIMUPY[f"robinson/{name}"])
    return drawing._replace(width_deg=16.0, citation="Robinson, Hammon & de Sa (2007)")


def _murray(name: str) -> Drawing:
    """Murray, Figure 1: one pixel a cell."""
    return call_stimupy(DRAWN_BY_STIMUPY[f"murray/{name}"])._replace(citation="Murray (2020)")


CATALOGUE: dict[str, Callable[[], Drawing]] = {
    **{f"robinson/{name}": partial(_robinson, name) for name in _ROBINSON},
    **{f"murray/{name}": partial(_murray, name) for name in _MURRAY},
    **{f"redrawn/{figure.__name__}": figure for figure in redrawn.FIGURES},
}
LIGHTER_LABEL: dict[str, int] = {
    **{f"robinson/{name}": label for name, label in _ROBINSON.items()},
    **{f"murray/{name}": label for name, label in _MURRAY.items()},
    **{f"redrawn/{figure.__name__}": 1 for figure in redrawn.FIGURES},
}
# Those whose pictures come with the package. Murray's are stimupy's own data, and stay there.
STIMUPY_FUNCTIONS = (
    *(DRAWN_BY_STIMUPY[f"robinson/{name}"] for name in _ROBINSON),
    *(f"papers.domijan2015.{name}" for name in ("cube", "dungeon", "white_yazdanbakhsh")),
)
