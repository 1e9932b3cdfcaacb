"""Grey patches on the screen, for a photometer to read."""

import time
from collections.abc import Iterator

from lightness.experiments.lab.window import Window
from lightness.experiments.scene import Fill, Scene, centred

_POLL_S = 0.002


def measure_patches(codes: list[int], screen: int = 0) -> Iterator[tuple[int, float]]:
    """Show each grey code and yield the luminance that is typed for it. Escape ends early."""
    with Window(0, screen) as window:
        box = centred(0, 0.4, 0.4, window.width, window.height)
        remaining, typed = list(codes), ""
        while remaining:
            code = remaining[0]
            prompt = f"Grey code {code}. Type its luminance in cd/m2 and press Enter: {typed}_"
            texts = (("count", f"{len(remaining)} to go"), ("prompt", prompt))
            window.show(Scene(fills=(Fill(box, (code, code, code)),), texts=texts))
            for event in window.events():
                if event.kind == "escape":
                    return
                if event.kind == "backspace":
                    typed = typed[:-1]
                elif event.kind.startswith("typed "):
                    typed += event.kind[-1].replace(",", ".")
                elif event.kind == "enter" and typed.replace(".", "", 1).isdigit():
                    yield remaining.pop(0), float(typed)
                    typed = ""
                    break
            time.sleep(_POLL_S)
