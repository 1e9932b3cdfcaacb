"""A state as things to draw, in whole pixels from the top left. ``web/scene.js`` is its twin."""

import math
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness.experiments.layout import Layout, Panel
from lightness.experiments.machine import State
from lightness.experiments.schedule import Plan

RED, GREEN = (255, 0, 0), (0, 200, 0)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Picture(NamedTuple):
    image: str
    box: Box
    flip_x: bool
    flip_y: bool


class Fill(NamedTuple):
    box: Box
    colour: tuple[int, int, int]


class Scene(NamedTuple):
    """Fills are drawn over pictures. ``texts`` are by place: page, count and prompt."""

    pictures: tuple[Picture, ...] = ()
    fills: tuple[Fill, ...] = ()
    texts: tuple[tuple[str, str], ...] = ()


def scene(layout: Layout, plan: Plan, state: State, width: int, height: int) -> Scene:
    texts = layout.study.texts
    if state.confirming:
        return Scene(texts=(("page", texts["confirm_quit"]),))
    if state.screen in ("blank", "done"):
        return Scene()
    if state.screen != "trial":
        return Scene(texts=(("page", texts[state.pages[0] if state.pages else state.screen]),))

    trial = plan.trials[state.index]
    adjusting = trial.kind == "adjustment"
    pictures, fills = [], []
    for panel in layout.panels(trial):
        box = centred(panel.x, panel.width, panel.height, width, height)
        pictures.append(Picture(panel.image, box, panel.flip_x, panel.flip_y))
        if state.dot:
            fills += _dots(panel, box, height, RED if adjusting else GREEN)
    if adjusting:
        settings, code = layout.study.settings.adjustment, layout.level_codes[state.level]
        patch = centred(
            -settings.patch_offset, settings.patch_size, settings.patch_size, width, height
        )
        fills.append(Fill(patch, (code, code, code)))
    practice = sum(other.practice for other in plan.trials)
    count = f"{state.index + 1 - practice} / {len(plan.trials) - practice}"
    labels = (
        ("count", texts["practice"] if trial.practice else count),
        ("prompt", texts[f"{trial.kind}_prompt"]),
    )
    return Scene(tuple(pictures), tuple(fills), labels)


def _whole(value: float) -> int:
    return math.floor(value + 0.5)  # as JavaScript rounds


def centred(x: float, wide: float, high: float, width: int, height: int) -> Box:
    """Pixels for a size and a horizontal offset that are fractions of the screen's height."""
    w, h = _whole(wide * height), _whole(high * height)
    return Box(_whole((width - w) / 2 + x * height), _whole((height - h) / 2), w, h)


def _dots(panel: Panel, box: Box, unit: int, colour: tuple[int, int, int]) -> list[Fill]:
    """Discs as rows of pixels, which no renderer can smooth in its own way."""
    fills = []
    for dot in panel.dots:
        x, y = math.floor(dot.x * box.width), math.floor(dot.y * box.height)
        x = box.x + (box.width - 1 - x if panel.flip_x else x)
        y = box.y + (box.height - 1 - y if panel.flip_y else y)
        radius = max(1, math.floor(dot.radius * unit))
        for row in range(-radius, radius + 1):
            reach = math.isqrt(radius * radius + radius - row * row)
            fills.append(Fill(Box(x - reach, y + row, 2 * reach + 1, 1), colour))
    return fills


def resample(image: Array, picture: Picture) -> Array:
    """The source pixel under each screen pixel's centre, so that no new level appears."""
    rows, columns = (
        ((2 * np.arange(count) + 1) * side // (2 * count))[:: -1 if flip else 1]
        for count, side, flip in (
            (picture.box.height, image.shape[0], picture.flip_y),
            (picture.box.width, image.shape[1], picture.flip_x),
        )
    )
    return image[rows][:, columns]
