"""Save stimupy's pictures of the built-in figures into ``stored/``.

Run ``python -m lightness.stimuli.store_builtins`` after adding a figure to the catalogue.
"""

from lightness.stimuli.catalogue import STIMUPY_FUNCTIONS
from lightness.stimuli.stimupy_bridge import STORED, as_bytes, draw_with_stimupy

if __name__ == "__main__":
    for function in STIMUPY_FUNCTIONS:
        (STORED / f"{function}.npz").write_bytes(as_bytes(draw_with_stimupy(function, {})))
