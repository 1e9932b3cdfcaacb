"""For tasks that ask "left or right?": a figure is shown with its targets side by side."""

from dataclasses import dataclass

from lightness._util.errors import InputError
from lightness.stimuli.stimulus import TARGETS
from lightness.tasks.columns import Row
from lightness.tasks.design import AnyDesign, Trial
from lightness.tasks.figure import Figure
from lightness.tasks.view import GREEN, Panel

SIDES = ("left", "right")
TURNING = "Any figure whose targets lay one above the other was turned by 90°."
_DOT_RADIUS = 0.003
_LEAST_APART = 0.05  # of the picture's side


@dataclass(frozen=True, kw_only=True)
class SidedTrial(Trial):
    mirrored: bool
    expected_side: str
    turned: bool = False

    @property
    def other_side(self) -> str:
        return SIDES[self.expected_side == "left"]

    @property
    def columns(self) -> Row:
        return {
            "stimulus": self.stimulus,
            "mirrored": str(int(self.mirrored)),
            "turned": str(int(self.turned)),
            "expected_side": self.expected_side,
        }


def _lighter_from_darker(figure: Figure) -> tuple[float, float]:
    """Rightward and downward, as fractions of the picture's width and height."""
    lighter, darker = figure.markers["lighter"], figure.markers["darker"]
    return lighter.x - darker.x, lighter.y - darker.y


def is_turned(figure: Figure) -> bool:
    """Whether its targets lie one above the other, so that it is shown turned by 90 degrees."""
    across, down = map(abs, _lighter_from_darker(figure))
    return down >= _LEAST_APART and (across < _LEAST_APART or down > across * figure.aspect)


def lighter_side(figure: Figure, mirrored: bool) -> str:
    """Turning a figure leaves a target on the side to which it leaned."""
    across, down = _lighter_from_darker(figure)
    if max(abs(across), abs(down)) < _LEAST_APART:
        raise InputError(
            f"Stimulus {figure.name!r}: its targets have nearly the same centre, so 'left or "
            "right' has no answer. Draw them side by side."
        )
    return SIDES[mirrored != (across >= _LEAST_APART)]


def shown_height_deg(figure: Figure) -> float:
    return figure.width_deg if is_turned(figure) else figure.height_deg


def marked_panel(design: AnyDesign, name: str) -> Panel:
    """The upright figure, with a dot on each target."""
    return design.upright_panel(name, TARGETS, _DOT_RADIUS, GREEN)


def side_by_side_panel(design: AnyDesign, trial: SidedTrial) -> Panel:
    panel = marked_panel(design, trial.stimulus)
    if not trial.turned:
        return panel._replace(flip_x=trial.mirrored)
    # Transposing puts the lower target on the right. With one flip more, it is a quarter turn.
    lighter_is_lower = _lighter_from_darker(design.figures[trial.stimulus])[1] > 0
    flip_x = lighter_is_lower != (trial.expected_side == "right")
    return panel._replace(
        width=panel.height,
        height=panel.width,
        transposed=True,
        flip_x=flip_x,
        flip_y=flip_x == trial.mirrored,
        dots=tuple(dot._replace(x=dot.y, y=dot.x) for dot in panel.dots),
    )
