"""Figures of Kobayashi & Shapiro (2025) that are redrawn from their descriptions.

The authors' images were not available, so sizes and luminances here are ours. Each stands on the
canvas of Experiment 1 (1024 x 1024 pixels of 0.5), and label 1 is the target that should look
lighter.
"""

import numpy as np

from lightness._util.arrays import Array, Mask, enlarge
from lightness.stimuli.stimulus import PAPER_GAMMA, Drawing
from lightness.stimuli.stimupy_bridge import call_stimupy

SIZE = 1024
GREY = 0.5

# Pixel centres, from the middle of the canvas; y runs downward.
_Y, _X = (axis - (SIZE - 1) / 2 for axis in np.ogrid[:SIZE, :SIZE])


def _box(x: float, y: float, width: float, height: float) -> Mask:
    return (abs(_X - x) < width / 2) & (abs(_Y - y) < height / 2)


def _drawing(luminance: Array, lighter: Mask, darker: Mask, citation: str) -> Drawing:
    labels = (lighter + 2 * darker).astype(np.int16)
    return Drawing(luminance, labels, citation=citation, origin="redrawn from the description")


def _from_domijan(name: str, factor: int, lighter_label: int, citation: str) -> Drawing:
    small = call_stimupy(f"papers.domijan2015.{name}")
    margins = [((SIZE - factor * side) // 2,) * 2 for side in small.labels.shape]
    luminance = np.pad(enlarge(small.luminance, factor), margins, constant_values=GREY)
    labels = np.pad(enlarge(small.labels, factor), margins)
    return _drawing(luminance, labels == lighter_label, labels == 3 - lighter_label, citation)


def filler() -> Drawing:
    """Figure 3A: two squares that really differ, in a black rectangle."""
    right, left = _box(128, 0, 64, 64), _box(-128, 0, 64, 64)
    levels = [0.78**PAPER_GAMMA, 0.67**PAPER_GAMMA, 0.0]
    luminance = np.select([right, left, _box(0, 0, 512, 384)], levels, GREY)
    return _drawing(luminance, right, left, "Kobayashi & Shapiro (2025)")


def agostini_cube() -> Drawing:
    """Grey dashes that group with the white or the black corners of a frame."""
    return _from_domijan("cube", 4, 2, "Agostini & Galmonte (2002), after Domijan (2015)")


def dungeon() -> Drawing:
    """Grey squares among white squares on black, and among black squares on white."""
    return _from_domijan("dungeon", 4, 2, "Bressan (2001), after Domijan (2015)")


def yazdanbakhsh() -> Drawing:
    """White's effect with the T-junctions taken out."""
    citation = "Yazdanbakhsh et al. (2002), after Domijan (2015)"
    return _from_domijan("white_yazdanbakhsh", 6, 1, citation)


def reversed_contrast() -> Drawing:
    """A grey bar among black bars on white, and among white bars on black."""
    bar_px = 32
    from_centre = abs(_X) - 224
    bars = (np.round(from_centre / bar_px) % 2 == 0) & (abs(from_centre) < 160) & (abs(_Y) < 144)
    left, right = _box(-224, 0, bar_px, 288), _box(224, 0, bar_px, 288)
    pattern = np.where(bars ^ (_X < 0), 1.0, 0.0)
    luminance = np.where(_box(0, 0, 896, 416) & ~left & ~right, pattern, GREY)
    return _drawing(luminance, left, right, "Economou, Zdravković & Gilchrist (2007)")


def koffka() -> Drawing:
    """Half rings on a dark and a light field, slid apart by the ring's thickness."""
    radius = np.hypot(_X, _Y - np.where(_X < 0, -44, 44))
    ring = (radius > 88) & (radius < 176)
    field = np.where(_X < 0, 0.25, 1.0)  # each step is 2:1, so the junctions fit a shadow
    luminance = np.where(_box(0, 0, 768, 576) & ~ring, field, GREY)
    return _drawing(luminance, ring & (_X < 0), ring & (_X > 0), "Adelson (2000)")


def snake() -> Drawing:
    """Equal diamonds in a dark and a light strip, whose straight borders cross winding bands."""
    strip_px, wave_px = 160, 192
    in_shadow = np.floor(_Y / strip_px) % 2 == 1
    # A chain of half ellipses winds about each straight border, and crosses it at right angles.
    phase = _X / (wave_px / 2)
    wave = 40 * np.sqrt(1 - (2 * (phase % 1) - 1) ** 2) * np.where(np.floor(phase) % 2, 1, -1)
    border = np.round(_Y / strip_px)
    band = border - (_Y - border * strip_px < wave * np.where(border % 2, 1, -1))
    # The shadow falls mainly on the light paint, and the light on the dark paint.
    pattern = np.where(band % 2 == 1, 1.0, 0.7) * np.where(in_shadow, 0.3, 1.0)

    def diamond(x: float, y: float) -> Mask:
        return abs(_X - x) / 44 + abs(_Y - y) / 30 < 1

    dark, light = diamond(-48, -strip_px / 2), diamond(-48, strip_px / 2)
    twins = diamond(144, -strip_px / 2) | diamond(144, strip_px / 2)
    luminance = np.where(_box(0, 0, 768, 560) & ~dark & ~light & ~twins, pattern, GREY)
    return _drawing(luminance, dark, light, "Adelson (2000)")


def simp_check() -> Drawing:
    """A flat checkerboard under a shadow: a light check in it equals a dark check outside."""
    check_px = 96
    paint = np.where((_X // check_px + _Y // check_px) % 2 == 0, 1.0, GREY)
    light = np.where((check_px / 2 < _X) & (3.5 * check_px > _X), GREY, 1.0)
    pattern = np.where(_box(0, 0, 8 * check_px, 6 * check_px), paint * light, 0.0)
    luminance = np.where(_box(0, 0, 8 * check_px + 32, 6 * check_px + 32), pattern, GREY)
    shaded = _box(2.5 * check_px, check_px / 2, check_px, check_px)
    lit = _box(-2.5 * check_px, check_px / 2, check_px, check_px)
    return _drawing(luminance, shaded, lit, "Adelson (1995), after Blakeslee & McCourt (2012)")


def agostini_glare() -> Drawing:
    """Two patches on equal white squares. On the right, four ramps brighten toward the square."""
    side_px = 136
    across, down = abs(abs(_X) - 232), abs(_Y)
    far, near = np.maximum(across, down), np.minimum(across, down)
    arms = (near < side_px / 2) & (far < 1.5 * side_px)
    ramp = 1.5 - far / side_px
    left, right = _box(-232, 0, 56, 56), _box(232, 0, 56, 56)
    luminance = np.select(
        [left | right | ~_box(0, 0, 960, 480), far < side_px / 2, arms & (_X > 0), arms],
        [GREY, 1.0, ramp, GREY],  # the plain arms have the ramps' mean luminance
        1.0,
    )
    return _drawing(luminance, left, right, "Agostini & Galmonte (2002)")


FIGURES = (
    filler,
    agostini_cube,
    dungeon,
    yazdanbakhsh,
    reversed_contrast,
    koffka,
    snake,
    simp_check,
    agostini_glare,
)
