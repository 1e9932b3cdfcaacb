"""Pictures and masks from the user's files."""

from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import InputError, no_warnings
from lightness.stimuli.stimulus import PAPER_GAMMA

Levels = Literal["encoded", "linear"]


def read_luminance(path: Path, levels: Levels = "encoded") -> tuple[Array, str]:
    """Linear luminance from an image file or a .npy array, and a phrase on how it was read."""
    pixels = read_pixels(path)
    if path.suffix.lower() == ".npy":
        return pixels.astype(float), f"{path.name}, read as linear luminance"
    if pixels.dtype.kind != "f":
        pixels = pixels / (255 if pixels.dtype == np.uint8 else 65535)
    if levels == "linear":
        return pixels, f"{path.name}, grey levels read as linear"
    return pixels**PAPER_GAMMA, f"{path.name}, grey levels read as encoded (gamma {PAPER_GAMMA})"


def read_labels(path: Path) -> Array:
    """A mask: 0 is the background, and the other levels count 1, 2, ... from dark to light."""
    pixels = read_pixels(path)
    levels = np.union1d(pixels, [0])
    if len(levels) > 9:
        raise InputError(
            f"{path} has {len(levels)} grey levels, but a mask needs black and one level for each "
            "target. Draw it without smoothing and save it as PNG."
        )
    return np.searchsorted(levels, pixels)


def read_pixels(path: Path) -> Array:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    what = f"{path}, number of pixels"
    try:
        if path.suffix.lower() == ".npy":
            array = np.load(path, mmap_mode="r")
            limits.require_at_most(array.size, limits.IMAGE_PIXELS, what)
            return np.array(array)
        with no_warnings(), Image.open(path) as image:
            limits.require_at_most(image.width * image.height, limits.IMAGE_PIXELS, what)
            if image.mode.startswith(("I", "F")):
                return np.asarray(image)
            rgba = np.asarray(image.convert("RGBA"))
    except InputError:
        raise
    except (OSError, ValueError, EOFError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as an image: {error}") from None
    if (rgba[..., :3] != rgba[..., :1]).any():
        raise InputError(f"{path} is in colour. Convert it to greyscale.")
    if (rgba[..., 3] != 255).any():
        raise InputError(f"{path} has transparent pixels. Flatten it onto its background.")
    return rgba[..., 0]
