"""A state as things to draw, in whole pixels from the top left. ``web/scene.js`` is its twin."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness.experiments.machine import State, start_trial
from lightness.experiments.schedule import Plan
from lightness.tasks.view import Colour, Panel, View

_DIM_INK = 200  # white letters would change what the eye is adapted to
_LEAST_CONTRAST = 4.5  # as WCAG 2 asks for text


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Picture(NamedTuple):
    """A ``Panel`` in its place on the screen."""

    image: str
    box: Box
    flip_x: bool
    flip_y: bool
    transposed: bool
    paint: tuple[tuple[str, int], ...]


class Fill(NamedTuple):
    box: Box
    colour: Colour


class Scene(NamedTuple):
    """Fills are drawn over pictures. ``texts`` are by place: page, count and prompt."""

    pictures: tuple[Picture, ...] = ()
    fills: tuple[Fill, ...] = ()
    texts: tuple[tuple[str, str], ...] = ()


def scene(schedule: Plan, state: State, width: int, height: int) -> Scene:
    design, texts = schedule.design, schedule.design.study.texts
    if state.confirming:
        return Scene(texts=(("page", texts["confirm_quit"]),))
    if state.screen == "done":
        return Scene()
    if state.screen not in ("blank", "trial"):
        return Scene(texts=(("page", texts[state.pages[0] if state.pages else state.screen]),))

    trial = schedule.trials[state.index]
    if state.screen == "blank":
        return _in_pixels(design.view_before(trial), width, height)
    practice = schedule.n_practice
    count = f"{state.index + 1 - practice} / {len(schedule.trials) - practice}"
    labels = (
        ("count", texts["practice"] if trial.practice else count),
        ("prompt", texts[f"{trial.kind}_prompt"]),
    )
    return _in_pixels(design.view(trial, state.progress), width, height)._replace(texts=labels)


def coming(schedule: Plan, state: State, width: int, height: int) -> Scene:
    """The first scene of the next trial, so that it can be made ready during the blank."""
    return scene(schedule, start_trial(schedule, state, 0), width, height)


def _in_pixels(view: View, width: int, height: int) -> Scene:
    def box(panel: Panel) -> Box:
        return centred(panel.x, panel.width, panel.height, width, height)

    pictures = tuple(
        Picture(panel.image, box(panel), panel.flip_x, panel.flip_y, panel.transposed, panel.paint)
        for panel in view.shown
    )
    dots = [fill for panel in view.marked for fill in _dots(panel, box(panel), height)]
    patches = [
        Fill(centred(x, size, size, width, height), (code, code, code))
        for x, size, code in view.patches
    ]
    return Scene(pictures, (*dots, *patches))


def _whole(value: float) -> int:
    return math.floor(value + 0.5)  # as JavaScript rounds


def centred(x: float, wide: float, high: float, width: int, height: int) -> Box:
    """Pixels for a size and a horizontal offset that are fractions of the screen's height."""
    w, h = _whole(wide * height), _whole(high * height)
    return Box(_whole((width - w) / 2 + x * height), _whole((height - h) / 2), w, h)


def _dots(panel: Panel, box: Box, unit: int) -> list[Fill]:
    """Discs as rows of pixels, which no renderer can smooth in its own way."""
    fills = []
    for dot in panel.dots:
        x, y = math.floor(dot.x * box.width), math.floor(dot.y * box.height)
        x = box.x + (box.width - 1 - x if panel.flip_x else x)
        y = box.y + (box.height - 1 - y if panel.flip_y else y)
        radius = max(1, math.floor(dot.radius * unit))
        for row in range(-radius, radius + 1):
            reach = math.isqrt(radius * radius + radius - row * row)
            fills.append(Fill(Box(x - reach, y + row, 2 * reach + 1, 1), dot.colour))
    return fills


def resample(images: Mapping[str, Array], picture: Picture) -> Array:
    """The source pixel under each screen pixel's centre, so that no new level appears."""
    image = images[picture.image]
    for mask, code in picture.paint:
        image = np.where(images[mask] > 0, np.uint8(code), image)
    if picture.transposed:
        image = image.T
    rows = _source_indices(picture.box.height, image.shape[0], picture.flip_y)
    columns = _source_indices(picture.box.width, image.shape[1], picture.flip_x)
    return image[rows][:, columns]


def _source_indices(count: int, side: int, flip: bool) -> Array:
    indices = (2 * np.arange(count) + 1) * side // (2 * count)
    return indices[::-1] if flip else indices


def ink(background: int) -> int:
    """The grey code for text: a dim one if that can be read, or else white or black."""
    if contrast(_DIM_INK, background) >= _LEAST_CONTRAST:
        return _DIM_INK
    return max(0, 255, key=lambda code: contrast(code, background))


def contrast(code: int, other: int) -> float:
    """WCAG 2's ratio, for two grey codes on an sRGB screen."""

    def luminance(level: float) -> float:
        return level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4

    darker, lighter = sorted((luminance(code / 255), luminance(other / 255)))
    return (lighter + 0.05) / (darker + 0.05)
