"""Every built-in picture, by name."""

from collections.abc import Callable
from functools import partial

from lightness.stimuli import redrawn
from lightness.stimuli.stimulus import Drawing
from lightness.stimuli.stimupy_bridge import call_stimupy

_ROBINSON = """
    WE_thick WE_thin_wide WE_dual WE_anderson WE_howe WE_zigzag WE_radial_thick_small
    WE_radial_thick WE_radial_thin_small WE_radial_thin WE_circular1 WE_circular05
    grating_induction sbc_large sbc_small todorovic_equal todorovic_in_large todorovic_in_small
    todorovic_out checkerboard_094 checkerboard_21 corrugated_mondrian benary_cross
    todorovic_benary1_2 todorovic_benary3_4 bullseye_thin bullseye_thick
"""
_MURRAY = """
    argyle argyle_long argyle_control snake snake_control koffka_connected koffka_broken
    koffka_adelson simcon simcon_articulated white checkassim
"""


def _robinson(name: str) -> Drawing:
    """Kobayashi & Shapiro, Figure 2. They take these 32-degree images to span 16 degrees."""
    drawing = call_stimupy(f"papers.RHS2007.{name}")
    return drawing._replace(width_deg=16.0, citation="Robinson, Hammon & de Sa (2007)")


def _murray(name: str) -> Drawing:
    """Murray, Figure 1: one pixel a cell."""
    return call_stimupy(f"papers.murray2020.{name}")._replace(citation="Murray (2020)")


CATALOGUE: dict[str, Callable[[], Drawing]] = {
    **{f"robinson/{name}": partial(_robinson, name) for name in _ROBINSON.split()},
    **{f"murray/{name}": partial(_murray, name) for name in _MURRAY.split()},
    **{f"redrawn/{figure.__name__}": figure for figure in redrawn.FIGURES},
}


# stimupy's label order varies. In its other Robinson figures, and in all of Murray's, label 2 is the
# target that the papers expect to look lighter. The control WE_howe is oriented like WE_anderson.
_ROBINSON_LIGHTER_IS_1 = [
    "WE_thick",
    "WE_thin_wide",
    "WE_dual",
    "WE_zigzag",
    "sbc_large",
    "sbc_small",
    "benary_cross",
    "bullseye_thin",
    "bullseye_thick",
]


def usual_lighter_label(builtin: str) -> int:
    """The label of the target that should look lighter in a built-in figure."""
    source, _, name = builtin.partition("/")
    return 1 if source == "redrawn" or name in _ROBINSON_LIGHTER_IS_1 else 2
