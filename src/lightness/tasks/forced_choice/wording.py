"""What a report says about the forced-choice task."""

from lightness.tasks.forced_choice.settings import ForcedChoiceSettings
from lightness.tasks.sides import TURNING
from lightness.tasks.wording import Wording


def _procedure(settings: ForcedChoiceSettings) -> str:
    times = "once" if settings.repetitions == 1 else f"{settings.repetitions} times"
    text = (
        "The task followed Murray (2020), on a screen in place of paper. Dots marked a figure's "
        "two targets, and the observer said which looked lighter, or that they looked the same. "
        f"Each figure was shown {times} in each of two mirror-image placements, in random order. "
        f"{TURNING}"
    )
    if settings.pairs:
        text += (
            " Pairs of figures were then shown side by side, as often, and the observer said in "
            "which the targets differed more."
        )
    return text


WORDING = Wording(
    name="a forced-choice task",
    procedure=_procedure,
    measure="We took each observer's share of expected answers, in which 'same' counted half.",
)
