"""What a task shows. Sizes are fractions of the screen's height, and all is centred vertically."""

from typing import NamedTuple

Colour = tuple[int, int, int]
RED: Colour = (255, 0, 0)
GREEN: Colour = (0, 200, 0)


class Dot(NamedTuple):
    x: float  # of the panel's width, before any flip
    y: float
    radius: float
    colour: Colour


class Panel(NamedTuple):
    """A picture. ``x`` is its centre's offset to the right of the screen's.

    The image is first painted, then transposed, then flipped. ``paint`` holds pairs of a mask
    image and the grey code to put where that is white.
    """

    image: str
    x: float
    width: float
    height: float
    flip_x: bool = False
    flip_y: bool = False
    transposed: bool = False
    dots: tuple[Dot, ...] = ()
    paint: tuple[tuple[str, int], ...] = ()


class Patch(NamedTuple):
    """A square of one grey code."""

    x: float
    size: float
    code: int


class View(NamedTuple):
    """The pictures of the ``shown`` panels, under the dots of the ``marked`` ones and patches."""

    shown: tuple[Panel, ...] = ()
    marked: tuple[Panel, ...] = ()
    patches: tuple[Patch, ...] = ()
