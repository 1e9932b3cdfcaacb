"""What a report says about the nulling task."""

from lightness.tasks.nulling.settings import NullingSettings
from lightness.tasks.sides import TURNING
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
        else f"Each figure had two interleaved one-up, one-down staircases of "
        f"{settings.repetitions} trials, which started at either end of {offsets}. Their step "
        "began at a quarter of the offsets and was halved at each reversal, down to one."
    )
    shown = (
        f"for {settings.duration_s:g} s, after its dots,"
        if settings.duration_s
        else "until the answer,"
    )
    return (
        "On each trial the target expected to look lighter was lowered by half of an offset in "
        "luminance and the other was raised by half, and the observer said which looked lighter. "
        f"{method} A dot marked each target. The figure was shown {shown} and was mirrored on "
        f"half of the trials. {TURNING}"
    )


WORDING = Wording(
    name="a two-alternative nulling task",
    procedure=_procedure,
    measure="A magnitude was the offset at which both answers were equally likely, in {unit}.",
)
