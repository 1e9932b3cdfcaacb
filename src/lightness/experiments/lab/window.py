"""A PsychoPy window that draws scenes pixel for pixel. Only this module imports PsychoPy."""

import importlib
import importlib.util
import time
from typing import Any

from PIL import Image
from typing_extensions import Self

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.experiments.machine import Event
from lightness.experiments.scene import Box, Picture, Scene, resample

_TEXT_HEIGHT = {"page": 0.028, "count": 0.024, "prompt": 0.022}  # of the screen's height


def _psychopy(module: str) -> Any:
    """Imported late: it is slow, and needs a display."""
    if importlib.util.find_spec("psychopy") is None:
        raise InputError(
            "This needs PsychoPy. In the lightness folder, install it with\n"
            '  uv sync --extra lab        or        pip install ".[lab]"'
        )
    try:
        return importlib.import_module(f"psychopy.{module}")
    except Exception as error:
        raise InputError(
            f"PsychoPy cannot start: {error!r}. Is there a display, with OpenGL?"
        ) from error


def ask_participant(title: str) -> str | None:
    """The id typed in a dialog, or None if it is cancelled."""
    answers = {"participant": ""}
    return (
        answers["participant"].strip()
        if _psychopy("gui").DlgFromDict(answers, title=title).OK
        else None
    )


class Window:
    """Full screen unless a ``size`` is given. Input arrives in ``events``, in the order it came."""

    def __init__(
        self, background: int, screen: int = 0, size: tuple[int, int] | None = None
    ) -> None:
        self._visual = _psychopy("visual")
        logging = _psychopy("logging")
        logging.console.setLevel(logging.ERROR)  # it warns that we use no Monitor of its own
        # No gamma and no frame buffer object: both depend on the driver. We bring our own codes.
        self._window = self._visual.Window(
            size=size or (800, 600),
            pos=(0, 0) if size else None,
            fullscr=size is None,
            screen=screen,
            color=[background] * 3,
            colorSpace="rgb255",
            units="norm",  # "pix" means something else on a Retina screen
            winType="pyglet",
            allowGUI=False,
            useFBO=False,
            checkTiming=False,
            autoLog=False,
        )
        self.width, self.height = map(int, self._window.frameBufferSize)
        self._ink = [200 if background < 128 else 0] * 3
        self._fill = self._visual.Rect(
            self._window, lineColor=None, colorSpace="rgb255", interpolate=False
        )
        self._pictures: dict[Picture, Any] = {}
        self._texts: dict[str, tuple[str, Any]] = {}
        self._events: list[Event] = []
        self._listen()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pictures.clear()
        self._window.close()

    def _listen(self) -> None:
        """pyglet's own handlers: polling misses short clicks, PsychoPy's keyboard drops keys."""
        from pyglet.window import key, mouse

        names = {
            key.SPACE: "space",
            key.Y: "yes",
            key.N: "no",
            key.ESCAPE: "escape",
            key.LEFT: "left",
            key.RIGHT: "right",
            key.DOWN: "down",
            key.ENTER: "enter",
            key.NUM_ENTER: "enter",
        }
        steps = {key.MOTION_UP: 1, key.MOTION_RIGHT: 1, key.MOTION_DOWN: -1, key.MOTION_LEFT: -1}

        def note(kind: str | None, amount: float = 0.0) -> bool:
            if kind:
                self._events.append(Event(kind, now_ms(), amount))
            return True  # handled, so that Escape does not close the window

        def on_text_motion(motion: int) -> bool:  # unlike a key press, it repeats while held
            if motion == key.MOTION_BACKSPACE:
                return note("backspace")
            return note("keys" if motion in steps else None, steps.get(motion, 0))

        self._window.winHandle.push_handlers(
            on_key_press=lambda symbol, _: note(names.get(symbol)),
            on_text=lambda text: note(f"typed {text}" if text in "0123456789.," else None),
            on_text_motion=on_text_motion,
            on_mouse_scroll=lambda x, y, across, up: note("wheel", up),
            on_mouse_press=lambda x, y, button, _: note("click" if button == mouse.LEFT else None),
        )

    def events(self) -> list[Event]:
        self._window.winHandle.dispatch_events()
        events, self._events = self._events, []
        return events

    def prepare(self, scene: Scene, images: dict[str, Array]) -> None:
        """Do the slow part of drawing ahead of time. Pictures that stay are not made again."""
        if scene.pictures:
            self._pictures = {
                picture: self._pictures.get(picture) or self._picture(picture, images)
                for picture in scene.pictures
            }
        for place, text in scene.texts:
            if self._texts.get(place, (None,))[0] != text:
                self._texts[place] = text, self._text(place, text)

    def show(self, scene: Scene, images: dict[str, Array]) -> None:
        self.prepare(scene, images)
        for picture in scene.pictures:
            self._pictures[picture].draw()
        for box, colour in scene.fills:
            self._fill.pos, self._fill.size = self._place(box)
            self._fill.fillColor = colour
            self._fill.draw()
        for place, _ in scene.texts:
            self._texts[place][1].draw()
        self._window.flip()

    def _place(self, box: Box) -> tuple[tuple[float, float], tuple[float, float]]:
        centre = (
            (2 * box.x + box.width) / self.width - 1,
            1 - (2 * box.y + box.height) / self.height,
        )
        return centre, (2 * box.width / self.width, 2 * box.height / self.height)

    def _picture(self, picture: Picture, images: dict[str, Array]) -> Any:
        # A PIL image, drawn 1:1: PsychoPy flips or flattens arrays, and each GPU samples its way.
        image = Image.fromarray(resample(images[picture.image], picture)).convert("RGB")
        pos, size = self._place(picture.box)
        return self._visual.ImageStim(self._window, image, pos=pos, size=size, interpolate=False)

    def _text(self, place: str, text: str) -> Any:
        corner = {"pos": (-0.98, 0.95), "anchorHoriz": "left", "alignText": "left"}
        where: Any = {"page": {}, "count": corner, "prompt": {"pos": (0, -0.92)}}[place]
        height = 2 * _TEXT_HEIGHT[place]
        while True:
            stim = self._visual.TextStim(
                self._window,
                text,
                height=height,
                wrapWidth=1.8,
                color=self._ink,
                colorSpace="rgb255",
                **where,
            )
            if stim.boundingBox[1] <= 0.94 * self._window.clientSize[1] or height < 0.02:
                return stim
            height *= 0.9  # a long consent text must fit whole


def now_ms() -> int:
    return round(1000 * time.perf_counter())
