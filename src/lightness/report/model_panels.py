"""Why a model fails: each picture with its targets, the models' outputs, and profiles."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lightness._util.arrays import Array
from lightness.report.document import Plot, number
from lightness.report.style import BLUE, GREY, INK, ORANGE, canvas
from lightness.scoring.pictures import StimulusPicture
from lightness.scoring.scores import Scores
from lightness.stimuli.stimulus import PAPER_GAMMA

# In inches. Everything is drawn on one axes, as hundreds of axes would take many seconds.
_PICTURE, _PROFILE, _CELL_WIDTH, _BLOCK_HEIGHT, _HEADING = 1.0, 0.4, 1.1, 2.05, 0.4
_CELLS_ACROSS, _BLOCKS_DOWN = 8, 5
_TARGET_COLOURS = (ORANGE, BLUE)  # the one expected to look lighter, and the other
_WRONG = "#b2182b"


class _Column(NamedTuple):
    model: str
    is_illuminance: bool = False


def panel_plots(scores: Scores) -> list[Plot]:
    """As many pages as it takes, each of which prints whole."""
    outcomes, names = scores.predictions.outcomes, list(scores.predictions.stimuli)
    columns = []
    for model in scores.table.index:
        columns.append(_Column(model))
        if any(outcomes[model, name].illuminance is not None for name in names):
            columns.append(_Column(model, is_illuminance=True))
    width = min(len(columns), _CELLS_ACROSS - 1)
    blocks = [
        (name, columns[first : first + width])
        for name in names
        for first in range(0, len(columns), width)
    ]
    across = _CELLS_ACROSS // (width + 1)
    pages = [
        blocks[k : k + across * _BLOCKS_DOWN] for k in range(0, len(blocks), across * _BLOCKS_DOWN)
    ]
    caption = (
        "Each picture and the models' outputs, each on its own grey scale. Below are the values "
        "along the dotted line. Orange is the target expected to look lighter, and blue the other. "
        "The number is the model's effect, in red where it misses people's direction."
    )
    return [
        Plot(
            f"panels_{k + 1}" if k else "panels",
            f"Pictures and outputs, page {k + 1} of {len(pages)}." if k else caption,
            partial(_page, scores, page, width + 1, across),
        )
        for k, page in enumerate(pages)
    ]


def _page(
    scores: Scores, blocks: Sequence[tuple[str, list[_Column]]], cells: int, across: int
) -> Figure:
    across = min(across, len(blocks))
    block_width = cells * _CELL_WIDTH + 0.1
    width, height = across * block_width, -(-len(blocks) // across) * _BLOCK_HEIGHT + 0.15
    figure, (ax,) = canvas(width, height, margins=(0, 0, 0, 0))
    ax.set(xlim=(0, width), ylim=(height, 0), autoscale_on=False)
    ax.set_axis_off()
    for place, (name, columns) in enumerate(blocks):
        left, top = place % across * block_width + 0.1, place // across * _BLOCK_HEIGHT
        _block(ax, scores, name, columns, left, top, block_width - 0.15)
    return figure


def _block(
    ax: Axes,
    scores: Scores,
    name: str,
    columns: list[_Column],
    left: float,
    top: float,
    width: float,
) -> None:
    stimulus = scores.predictions.stimuli[name]
    _text(ax, left, top + 0.16, scores.study.label(name), width, 8, weight="bold")
    top += _HEADING
    group = scores.study.groups.get(name)
    _text(ax, left, top - 0.05, f"group: {group}" if group else "stimulus", _PICTURE)
    _stimulus(ax, stimulus, left, top)
    _profile(ax, stimulus.picture.profile, stimulus, left, top)
    if scores.human.means is not None and scores.human.choices is None:
        people = f"people {number(scores.human.means[name])}"
        _text(ax, left, top + _PICTURE + _PROFILE + 0.18, people, _PICTURE)
    for model, is_illuminance in columns:
        left += _CELL_WIDTH
        outcome = scores.predictions.outcomes[model, name]
        _text(ax, left, top - 0.05, "its illuminance" if is_illuminance else model, _PICTURE)
        if outcome.picture is None:
            _text(ax, left, top + _PICTURE / 2, "cannot run", _PICTURE, color=GREY)
        elif is_illuminance and outcome.illuminance is not None:
            _image(ax, outcome.illuminance, left, top)
        else:
            _image(ax, outcome.picture.thumbnail, left, top)
            _profile(ax, outcome.picture.profile, stimulus, left, top)
            is_right = scores.effects.at[(model, name), "correct"]
            mark = "" if pd.isna(is_right) else " ✓" if is_right else " ✗"
            effect = f"{outcome.effect:.3g}{mark}".replace("-", "−")
            colour = _WRONG if mark == " ✗" else INK
            _text(ax, left, top + _PICTURE + _PROFILE + 0.18, effect, _PICTURE, color=colour)


def _text(
    ax: Axes, x: float, y: float, text: str, room: float, size: float = 7, **style: str
) -> None:
    """Smaller if it would not fit in ``room`` inches."""
    ax.text(x, y, text, size=min(size, 110 * room / len(text)), **style)  # type: ignore[arg-type]


def _image(ax: Axes, image: Array, left: float, top: float) -> tuple[float, float, float, float]:
    height, width = _PICTURE * np.array(image.shape[:2]) / max(image.shape[:2])
    extent = (left, left + width, top + height, top)
    if image.ndim == 2:
        image = np.repeat(image[..., None], 3, axis=2)
    ax.imshow(image, extent=extent, aspect="auto")
    return extent


def _stimulus(ax: Axes, stimulus: StimulusPicture, left: float, top: float) -> None:
    from matplotlib.colors import to_rgb

    grey = (stimulus.picture.thumbnail / 255) ** (1 / PAPER_GAMMA)
    image = np.repeat(grey[..., None], 3, axis=2)
    for target, colour in zip(stimulus.targets, _TARGET_COLOURS, strict=True):
        image[target] = to_rgb(colour)
    _, right, bottom, _ = _image(ax, np.rint(255 * image).astype(np.uint8), left, top)
    y, x = stimulus.line[[0, -1]].T
    ax.plot(left + x * (right - left), top + y * (bottom - top), ":", color="#1b9e77", linewidth=1)


def _profile(ax: Axes, values: Array, stimulus: StimulusPicture, left: float, top: float) -> None:
    x = left + np.linspace(0, _PICTURE, len(values))
    heights = (values - values.min()) / (np.ptp(values) or 1)
    y = top + _PICTURE + 0.05 + _PROFILE * (1 - heights)
    ax.plot(x, y, color=GREY, linewidth=0.6)
    for is_on, colour in zip(stimulus.on_targets, _TARGET_COLOURS, strict=True):
        ax.plot(x[is_on], y[is_on], ".", color=colour, ms=1.6)
