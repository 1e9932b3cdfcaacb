"""What a report says about the nulling task."""

from lightness.tasks.nulling.settings import NullingSettings
from lightness.tasks.wording import Wording


def _procedure(settings: NullingSettings) -> str:
    offsets = (
        f"{len(settings.offsets)} offsets from {settings.offsets[0]:g} to "
        f"{settings.offsets[-1]:g} of the display's white"
    )
    times = "once" if settings.repetitions == 1 else f"{settings.repetitions} times"
    method = (
        f"By the method of constant stimuli, each of {offsets} was shown {times} for each figure, "
        "in random order."
        if settings.method == "constant"
        else f"Each figure had two interleaved staircases of {settings.repetitions} trials, which "
        f"started at either end of {offsets}."
    )
    shown = f"for {settings.duration_s:g} s" if settings.duration_s else "until the answer"
    return (
        "On each trial the target expected to look lighter was lowered by half of an offset in "
        "luminance and the other was raised by half, and the observer said which looked lighter. "
        f"{method} The figure was shown {shown}."
    )


WORDING = Wording(
    name="a two-alternative nulling task",
    procedure=_procedure,
    measure="A magnitude was the offset at which both answers were equally likely, in {unit}.",
)
