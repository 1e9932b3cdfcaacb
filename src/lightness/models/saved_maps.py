"""Outputs that a model saved elsewhere, such as in MATLAB or on a GPU: one file a stimulus."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError, listing
from lightness._util.text import name_key, stimulus_stem


@dataclass(frozen=True)
class SavedMaps:
    folder: Path

    def files(self, stimulus: str) -> list[Path]:
        return [
            path
            for path in sorted(self.folder.iterdir())
            if path.suffix.lower() in (".npy", ".mat") and name_key(path.stem) == name_key(stimulus)
        ]

    def load(self, stimulus: str) -> Array:
        if not (files := self.files(stimulus)):
            stem = stimulus_stem(stimulus)
            raise CannotRun(f"there is no {stem}.npy or {stem}.mat in {self.folder.name}")
        if len(files) > 1:
            raise InputError(f"{listing(files)} are both maps of {stimulus}. Keep one.")
        path = files[0]
        limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, f"{path}, size in bytes")
        try:
            return np.load(path) if path.suffix.lower() == ".npy" else _matlab_matrix(path)
        except Exception as error:
            raise InputError(
                f"{path} cannot be read: {error}. Save one matrix with numpy.save, or with "
                "MATLAB's save(file, 'map', '-v7')."
            ) from None


def _matlab_matrix(path: Path) -> Array:
    from scipy.io import loadmat

    matrices = {k: v for k, v in loadmat(path).items() if np.ndim(v) == 2 and min(v.shape) > 1}
    if len(matrices) != 1:
        raise ValueError(f"it holds {len(matrices)} matrices ({listing(matrices)})")
    return matrices.popitem()[1]
