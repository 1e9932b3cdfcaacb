"""One stimulus as a plot, in a notebook, and as files."""

import base64
import io
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from lightness._util.arrays import Array
from lightness._util.text import stimulus_stem
from lightness._util.writing import Output
from lightness.stimuli.stimulus import PAPER_GAMMA, Stimulus

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TARGET_COLOURS = {"lighter": "#d95f02", "darker": "#2166ac"}


def grey_codes(stimulus: Stimulus) -> Array:
    """For an ordinary screen. Sessions use the display's own curve."""
    return np.rint(255 * stimulus.luminance ** (1 / PAPER_GAMMA)).astype(np.uint8)


def mask_codes(stimulus: Stimulus) -> Array:
    """Black, with the lighter target grey and the darker one white, as a ``mask`` file has them."""
    return np.array([0, 128, 255], np.uint8)[stimulus.labels]


def figure(stimulus: Stimulus) -> "Figure":
    from matplotlib.figure import Figure

    width, height = stimulus.width_deg, stimulus.width_deg / stimulus.aspect
    result = Figure(figsize=(4.5, 1.3 + 4 / max(stimulus.aspect, 1)), layout="constrained")
    ax = result.subplots()
    ax.imshow(grey_codes(stimulus), cmap="gray", vmin=0, vmax=255, extent=(0, width, 0, height))
    for target, marker in stimulus.markers.items():
        place = marker.x * width, (1 - marker.y) * height
        ax.plot(*place, "o", ms=4, color=TARGET_COLOURS[target], label=f"should look {target}")
    ax.set_title(_title(stimulus), parse_math=False, size=10)
    ax.set_xlabel("Degrees")
    result.legend(loc="outside lower center", ncols=2, frameon=False, handletextpad=0)
    return result


def html(stimulus: Stimulus) -> str:
    content = io.BytesIO()
    figure(stimulus).savefig(content, format="png", dpi=90)
    caption = "; ".join(filter(None, (repr(stimulus)[1:-1], stimulus.citation, stimulus.origin)))
    return (
        f'<figure><img alt="{escape(stimulus.name)}" src="data:image/png;base64,'
        f'{base64.b64encode(content.getvalue()).decode()}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def _title(stimulus: Stimulus) -> str:
    return f"{stimulus.name} (redrawn)" if stimulus.origin.startswith("redrawn") else stimulus.name


def save(stimulus: Stimulus, folder: Path) -> list[Path]:
    stem = stimulus_stem(stimulus.name)
    picture, mask, exact = names = f"{stem}.png", f"{stem}_mask.png", f"{stem}.npz"
    with Output(folder, f"save {stem}") as output:
        Image.fromarray(grey_codes(stimulus)).save(output.path(picture))
        Image.fromarray(mask_codes(stimulus)).save(output.path(mask))
        np.savez_compressed(
            output.path(exact), luminance=stimulus.luminance, labels=stimulus.labels
        )
    return [folder / name for name in names]
