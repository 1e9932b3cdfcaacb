"""Pictures as runs of equal pixels. Most shrink a thousandfold, and unpack in milliseconds."""

from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array


class Packed(NamedTuple):
    """Equal rows are stored once, and so are equal neighbours along the rows that remain."""

    values: Array
    run_lengths: Array  # empty where runs would save nothing, as in noise
    row_repeats: Array


def pack(image: Array) -> Packed:
    new_row = np.flatnonzero(np.r_[True, (image[1:] != image[:-1]).any(axis=1)])
    pixels = image[new_row].ravel()
    new_run = np.flatnonzero(np.r_[True, pixels[1:] != pixels[:-1]])
    row_repeats = np.diff(new_row, append=len(image))
    if 4 * len(new_run) > len(pixels):
        return Packed(pixels, np.empty(0, np.int32), row_repeats)
    run_lengths = np.diff(new_run, append=len(pixels)).astype(np.int32)
    return Packed(pixels[new_run], run_lengths, row_repeats)


def unpack(packed: Packed) -> Array:
    values, run_lengths, row_repeats = packed
    pixels = values.repeat(run_lengths) if len(run_lengths) else values
    return pixels.reshape(len(row_repeats), -1).repeat(row_repeats, axis=0)
