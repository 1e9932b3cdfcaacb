"""What a report says about the adjustment task."""

from lightness.stimuli.stimulus import PAPER_GAMMA
from lightness.tasks.adjustment.settings import AdjustmentSettings
from lightness.tasks.wording import Wording


def _luminances(levels: tuple[float, float]) -> str:
    low, high = (level**PAPER_GAMMA for level in levels)
    return f"{low:.3f} to {high:.3f}"


def _procedure(settings: AdjustmentSettings) -> str:
    rotations = " and ".join(f"{rotation}°" for rotation in settings.rotations)
    times = "once" if settings.repetitions == 1 else f"{settings.repetitions} times"
    return (
        "The task followed Kobayashi & Shapiro (2025). On each trial a dot marked one of a "
        "figure's two targets, and the observer adjusted a patch until it looked as light. Each "
        f"target was matched {times} with the figure rotated by each of {rotations}, in random "
        f"order. The patch was a square of {settings.patch_size:g} screen heights on a "
        f"checkerboard of {settings.checker_size:g}, centred {settings.patch_offset:g} screen "
        "heights left of the figure's centre. As a fraction of the display's white, its luminance "
        f"ranged from {_luminances(settings.range)} in steps of {settings.step:g}, and started at "
        f"a random level from {_luminances(settings.start)}."
    )


WORDING = Wording(
    name="an adjustment task",
    procedure=_procedure,
    measure="A magnitude was the mean setting for the target expected to look lighter minus that "
    "for the other, in {unit}.",
)
