"""Pictures and masks from the user's files."""

import zlib
from pathlib import Path
from typing import IO, Literal
from zipfile import BadZipFile, ZipFile

import numpy as np
from PIL import Image

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing, no_warnings
from lightness.stimuli.stimulus import DEFAULT_WIDTH_DEG, PAPER_GAMMA, require_size

Levels = Literal["encoded", "linear"]

WIDTH_ARRAY = "picture_width_deg"

_ENCODED = f"encoded (gamma {PAPER_GAMMA})"
_ARRAY_FILES = (".npy", ".npz")
_DAMAGE = (OSError, ValueError, EOFError, BadZipFile, zlib.error, Image.DecompressionBombError)


def read_luminance(path: Path, levels: Levels = "encoded") -> tuple[Array, str]:
    """Linear luminance from an image or a numpy file, and a phrase on how it was read."""
    pixels = read_pixels(path, "luminance")
    if path.suffix.lower() in _ARRAY_FILES:
        return pixels.astype(float), f"{path.name}, read as linear luminance"
    gamma, how = (1, "linear") if levels == "linear" else (PAPER_GAMMA, _ENCODED)
    origin = f"{path.name}, grey levels read as {how}"
    if pixels.dtype == np.uint8:  # looking up 256 values is far quicker than a power of each pixel
        return ((np.arange(256) / 255) ** gamma)[pixels], origin
    return (pixels if pixels.dtype.kind == "f" else pixels / 65535) ** gamma, origin


def read_labels(path: Path) -> Array:
    """A mask: 0 is the background, and the other levels count 1, 2, ... from dark to light."""
    pixels = read_pixels(path, "labels")
    levels = np.union1d(pixels[pixels != 0], [0])
    if len(levels) > 9:
        raise InputError(
            f"{path} has {len(levels)} grey levels, but a mask needs black and one level for each "
            "target. Draw it without smoothing and save it as PNG."
        )
    return np.searchsorted(levels, pixels)


def read_width_deg(path: Path) -> float:
    """A shared data set stores a picture's own width beside its pixels, as an array of one."""
    if path.suffix.lower() == ".npz":
        with ZipFile(path) as archive:
            if f"{WIDTH_ARRAY}.npy" in archive.namelist():
                return float(read_pixels(path, WIDTH_ARRAY)[0, 0])
    return DEFAULT_WIDTH_DEG


def read_pixels(path: Path, key: str = "luminance") -> Array:
    """``key`` names the array to take from an .npz file that holds several."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        if path.suffix.lower() in _ARRAY_FILES:
            return _read_array(path, key)
        with no_warnings(), Image.open(path) as image:
            require_size(image.height, image.width, f"Make {path} smaller.")
            is_plain_grey = image.mode == "L" and not image.has_transparency_data
            if is_plain_grey or image.mode.startswith(("I", "F")):
                return np.asarray(image)
            rgba = np.asarray(image.convert("RGBA"))
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be read as an image: {error}") from None
    if (rgba[..., :3] != rgba[..., :1]).any():
        raise InputError(f"{path} is in colour. Convert it to greyscale.")
    if (rgba[..., 3] != 255).any():
        raise InputError(f"{path} has transparent pixels. Flatten it onto its background.")
    return rgba[..., 0]


def _read_array(path: Path, key: str) -> Array:
    if path.suffix.lower() == ".npy":
        with path.open("rb") as file:
            return _checked_array(file, path)
    with ZipFile(path) as archive:
        members = archive.namelist()
        member = members[0] if len(members) == 1 else f"{key}.npy"
        if member not in members:
            raise InputError(f"{path} needs an array named {key!r}, but has {listing(members)}.")
        with archive.open(member) as packed:
            return _checked_array(packed, path)


def _checked_array(file: IO[bytes], path: Path) -> Array:
    """The header gives the size, so an array that is too large is never read."""
    npy = np.lib.format
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if len(shape) != 2 or dtype.kind not in "biuf":
        raise InputError(f"{path} must hold rows x columns of numbers, not {shape} of {dtype}.")
    require_size(shape[0], shape[1], f"Make {path} smaller.")
    file.seek(0)
    return npy.read_array(file)
