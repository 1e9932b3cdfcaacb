"""A PsychoPy window that draws scenes pixel for pixel. Only this module imports PsychoPy."""

import importlib
import importlib.util
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from PIL import Image
from typing_extensions import Self

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.experiments.lab import typesetting
from lightness.experiments.lab.wheel import Wheel
from lightness.experiments.scene import Box, Picture, Scene, ink, resample
from lightness.tasks.design import Event

_TEXT_HEIGHT = {"page": 0.028, "count": 0.024, "prompt": 0.022}  # of the screen's height
_TEXT_SHARE = 0.9  # of the screen's width and height
# On Linux it has Greek, Cyrillic, Hebrew and Arabic. Other systems put their own in its place.
_FONT = "DejaVu Sans"
_MOST_LINES = 24  # of a page, on the screen at a time


def _psychopy(module: str) -> Any:
    """Imported late: it is slow, and needs a display."""
    if importlib.util.find_spec("psychopy") is None:
        raise InputError(
            "This needs PsychoPy, which runs on Python 3.10 to 3.12. In the lightness folder, run\n"
            "  uv python pin 3.11\n"
            "  uv sync --extra lab\n"
            'or, with such a Python, pip install ".[lab]"'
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


def _require_screen(screen: int) -> None:
    """PsychoPy would quietly use the first one, for which the profile may be wrong."""
    from pyglet import canvas

    if sys.platform == "linux" and screen > 0:  # PsychoPy first tries an X screen of that number
        from pyglet.canvas.xlib import NoSuchDisplayException

        with suppress(NoSuchDisplayException):
            canvas.Display(x_screen=screen)
            return
    count = len(canvas.get_display().get_screens())
    if not 0 <= screen < count:
        found = "only screen 0" if count == 1 else f"screens 0 to {count - 1}"
        raise InputError(
            f"There is no screen {screen}: the desktop has {found}. Check that the monitor is "
            "on, and that the desktop is extended to it, not mirrored."
        )


class Window:
    """Full screen unless a ``size`` is given. Input arrives in ``events``, in the order it came."""

    def __init__(
        self,
        background: int,
        screen: int = 0,
        size: tuple[int, int] | None = None,
        *,
        images: Mapping[str, Array] | None = None,
        font: str = "",
        right_to_left: bool = False,
    ) -> None:
        self._visual = _psychopy("visual")
        _require_screen(screen)
        self._font, self._right_to_left = font or _FONT, right_to_left
        self._images = images or {}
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
        self._ink = [ink(background)] * 3
        self._fill = self._visual.Rect(
            self._window, lineColor=None, colorSpace="rgb255", interpolate=False
        )
        self._pictures: dict[Picture, Any] = {}
        self._texts: dict[str, tuple[str, list[Any]]] = {}  # by place: a text, and its sheets
        self._sheet = 0  # which screenful of a long page is up
        self._last_sheet = 0
        self.is_stale = False  # whether the participant has turned to another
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

        def note(kind: str | None, amount: int = 0) -> bool:
            if kind:
                self._events.append(Event(kind, now_ms(), amount))
            return True  # handled, so that Escape does not close the window

        def on_text_motion(motion: int) -> bool:  # unlike a key press, it repeats while held
            if motion == key.MOTION_BACKSPACE:
                return note("backspace")
            return note("keys" if motion in steps else None, steps.get(motion, 0))

        wheel = Wheel(sys.platform)

        def on_mouse_scroll(x: int, y: int, across: float, up: float) -> bool:
            amount = wheel.steps(up, now_ms())
            return note("wheel" if amount else None, amount)

        self._window.winHandle.push_handlers(
            on_key_press=lambda symbol, _: note(names.get(symbol)),
            on_text=lambda text: note(f"typed {text}" if text in "0123456789.," else None),
            on_text_motion=on_text_motion,
            on_mouse_scroll=on_mouse_scroll,
            on_mouse_press=lambda x, y, button, _: note("click" if button == mouse.LEFT else None),
        )

    def events(self) -> list[Event]:
        self._window.winHandle.dispatch_events()
        events, self._events = self._events, []
        return [event for event in events if not self._turns_sheet(event)]

    def _turns_sheet(self, event: Event) -> bool:
        """A long page takes no yes, and cannot be passed, before its end is on the screen."""
        if self._last_sheet == 0:
            return False
        if event.kind in ("wheel", "keys"):
            self._sheet = min(max(self._sheet - event.amount, 0), self._last_sheet)
        elif event.kind in ("space", "yes") and self._sheet < self._last_sheet:
            self._sheet += 1
        else:
            return False
        self.is_stale = True
        return True

    def prepare(self, scene: Scene) -> None:
        """Do the slow part of drawing ahead of time. Pictures that stay are not made again."""
        if scene.pictures:
            self._pictures = {
                picture: self._pictures.get(picture) or self._picture(picture)
                for picture in scene.pictures
            }
        for place, text in scene.texts:
            if place not in self._texts or self._texts[place][0] != text:
                self._texts[place] = text, self._sheets(place, text)
                self._sheet = 0

    def show(self, scene: Scene) -> None:
        self.prepare(scene)
        for picture in scene.pictures:
            self._pictures[picture].draw()
        for box, colour in scene.fills:
            self._fill.pos, self._fill.size = self._place(box)
            self._fill.fillColor = colour
            self._fill.draw()
        sheets = {place: self._texts[place][1] for place, _ in scene.texts}
        for place in sheets:
            sheets[place][self._sheet if place == "page" else 0].draw()
        self._last_sheet = len(sheets["page"]) - 1 if "page" in sheets else 0
        self.is_stale = False
        self._window.flip()

    def _place(self, box: Box) -> tuple[tuple[float, float], tuple[float, float]]:
        centre = (
            (2 * box.x + box.width) / self.width - 1,
            1 - (2 * box.y + box.height) / self.height,
        )
        return centre, (2 * box.width / self.width, 2 * box.height / self.height)

    def _picture(self, picture: Picture) -> Any:
        # A PIL image, drawn 1:1: PsychoPy flips or flattens arrays, and each GPU samples its way.
        image = Image.fromarray(resample(self._images, picture)).convert("RGB")
        pos, size = self._place(picture.box)
        return self._visual.ImageStim(self._window, image, pos=pos, size=size, interpolate=False)

    def _sheets(self, place: str, text: str) -> list[Any]:
        """The text in lines that fit the screen. A long page becomes several screenfuls."""
        import pyglet.font

        font = pyglet.font.load(self._font, int(_TEXT_HEIGHT[place] * self.height), dpi=72)

        def fits(line: str) -> bool:
            width_px = sum(glyph.advance for glyph in font.get_glyphs(line))
            return width_px <= _TEXT_SHARE * self.width

        lines = [
            typesetting.in_screen_order(line, self._right_to_left)
            for line in typesetting.wrap(typesetting.joined(text), fits)
        ]
        if place != "page":
            return [self._text(place, lines)]
        line_px = font.ascent - font.descent
        most = min(_MOST_LINES, int(_TEXT_SHARE * self.height / line_px) - 2)
        sheets = [lines[start : start + most] for start in range(0, len(lines), most)]
        if len(sheets) <= 1:
            return [self._text(place, lines)]
        footers = [f"{number} / {len(sheets)}   ↓" for number in range(1, len(sheets))]
        footers.append(f"↑   {len(sheets)} / {len(sheets)}")
        return [
            self._text(place, [*sheet, "", footer])
            for sheet, footer in zip(sheets, footers, strict=True)
        ]

    def _text(self, place: str, lines: list[str]) -> Any:
        corner = {"pos": (-0.98, 0.95), "anchorHoriz": "left", "alignText": "left"}
        where: Any = {"page": {}, "count": corner, "prompt": {"pos": (0, -0.92)}}[place]
        return self._visual.TextStim(
            self._window,
            "\n".join(lines),
            font=self._font,
            height=2 * _TEXT_HEIGHT[place],
            wrapWidth=2,
            color=self._ink,
            colorSpace="rgb255",
            **where,
        )


def now_ms() -> int:
    return round(1000 * time.perf_counter())
