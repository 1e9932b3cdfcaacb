"""The trials of the forced choice: single figures first, and then pairs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from lightness.tasks import sides
from lightness.tasks.columns import Row
from lightness.tasks.design import Design, Event, Memory
from lightness.tasks.figure import Figure
from lightness.tasks.forced_choice.settings import ForcedChoiceSettings, pair_name
from lightness.tasks.view import Panel, View

_ANSWERS = {"left": "left", "right": "right", "down": "same"}
_PAIR_GAP = 0.1


@dataclass(frozen=True, kw_only=True)
class ChoiceTrial(sides.SidedTrial):
    """``kind`` is single or pair. A mirrored pair has its two figures swapped."""

    comparison: str = ""

    @property
    def condition(self) -> str:
        return pair_name(self.stimulus, self.comparison)

    @property
    def columns(self) -> Row:
        return super().columns | {"comparison": self.comparison}


class ForcedChoiceDesign(Design[ChoiceTrial, None]):
    settings: ForcedChoiceSettings
    repeat_gap = 2  # Murray kept two trials between a figure and its mirror image

    @cached_property
    def blocks(self) -> tuple[tuple[ChoiceTrial, ...], ...]:
        singles = tuple(
            ChoiceTrial(
                kind="single",
                stimulus=figure.name,
                mirrored=mirrored,
                turned=sides.is_turned(figure),
                expected_side=sides.lighter_side(figure, mirrored),
            )
            for figure, mirrored in product(self.figures.values(), (False, True))
        )
        pairs = tuple(
            ChoiceTrial(
                kind="pair",
                stimulus=stronger,
                comparison=weaker,
                mirrored=swapped,
                expected_side=sides.SIDES[swapped],
            )
            for (stronger, weaker), swapped in product(self.settings.pairs, (False, True))
        )
        parts = (singles, pairs) if pairs else (singles,)
        return tuple(part for part in parts for _ in range(self.settings.repetitions))

    def start(self, trial: ChoiceTrial, memory: Memory) -> None:
        """Nothing changes until the answer."""

    def answer(self, trial: ChoiceTrial, progress: None, event: Event) -> Row | None:
        if event.kind not in _ANSWERS:
            return None
        return {"response": _ANSWERS[event.kind], "input_device": "keys"}

    def view(self, trial: ChoiceTrial, progress: None) -> View:
        panels = self.panels(trial)
        return View(shown=panels, marked=panels)

    def panels(self, trial: ChoiceTrial) -> tuple[Panel, ...]:
        if not trial.comparison:
            return (sides.side_by_side_panel(self, trial),)
        left = sides.marked_panel(self, trial.stimulus)
        right = sides.marked_panel(self, trial.comparison)
        if trial.mirrored:
            left, right = right, left
        return (
            left._replace(x=-(left.width + _PAIR_GAP) / 2),
            right._replace(x=(right.width + _PAIR_GAP) / 2),
        )

    def extent_deg(self, figure: Figure) -> float:
        """In a pair it is always upright."""
        return max(sides.shown_height_deg(figure), figure.height_deg)
