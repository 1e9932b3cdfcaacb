"""How a task is played. The lab, the browser and the simulator know a task only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.stimuli.stimulus import Target
from lightness.tasks.columns import Row
from lightness.tasks.figure import Figure, figure_of
from lightness.tasks.settings import TaskSettings
from lightness.tasks.view import Colour, Dot, Panel, View

if TYPE_CHECKING:
    from lightness.experiments.display import Display
    from lightness.study import Study

# What a task carries from trial to trial, such as where each staircase stands.
Memory: TypeAlias = Mapping[Any, Any]


class Event(NamedTuple):
    """``kind`` is space, yes, no, escape, left, right, down, click, tick, pause or resume; or,
    with an ``amount`` of whole steps upward, wheel or keys.

    A task gets ``time_ms`` from the trial's onset, without pauses.
    """

    kind: str
    time_ms: int
    amount: int = 0


@dataclass(frozen=True, kw_only=True)
class Trial(ABC):
    """``kind`` names its texts: ``KIND_instructions`` and ``KIND_prompt``."""

    kind: str
    stimulus: str
    practice: bool = False

    @property
    def condition(self) -> str:
        """The name under which its answers are summed up."""
        return self.stimulus

    @property
    @abstractmethod
    def columns(self) -> Row:
        """What its row says whatever the answer."""


TrialT = TypeVar("TrialT", bound=Trial)
ProgressT = TypeVar("ProgressT")  # the task's own record of a trial that is under way


class Design(ABC, Generic[TrialT, ProgressT]):
    """A task as one study has set it, on one display. It holds no state of a session.

    The methods under "Playing a trial" have twins in ``experiments/web/tasks/NAME.js``.
    """

    settings: TaskSettings
    repeat_gap = 0  # trials of other conditions between two of the same

    def __init__(self, study: "Study", display: "Display") -> None:
        self.study, self.display = study, display
        self.settings = study.task_settings

    # The trials

    @property
    @abstractmethod
    def blocks(self) -> tuple[tuple[TrialT, ...], ...]:
        """A session shuffles each block, and draws its practice from the first."""

    @property
    def n_trials(self) -> int:
        """In one visit, without practice."""
        return sum(map(len, self.blocks))

    @property
    def trials_per_condition(self) -> int:
        """In one visit."""
        trials = [trial for block in self.blocks for trial in block]
        return len(trials) // len({trial.condition for trial in trials})

    # Playing a trial

    def randomize(self, trial: TrialT, below: Callable[[int], int]) -> TrialT:
        """Add what each session draws anew. ``below(n)`` draws from 0 to n - 1."""
        return trial

    @abstractmethod
    def start(self, trial: TrialT, memory: Memory) -> ProgressT: ...

    def react(self, progress: ProgressT, event: Event) -> ProgressT:
        """To an event that is no answer."""
        return progress

    def after_pause(self, progress: ProgressT, time_ms: int) -> ProgressT:
        return progress

    @abstractmethod
    def answer(self, trial: TrialT, progress: ProgressT, event: Event) -> Row | None:
        """The answer's columns, if this event ends the trial."""

    def remember(self, memory: Memory, trial: TrialT, row: Row) -> Memory:
        """A resumed session passes its saved rows through this, so it may use nothing else."""
        return memory

    @abstractmethod
    def view(self, trial: TrialT, progress: ProgressT) -> View: ...

    def view_before(self, trial: TrialT) -> View:
        """During the blank."""
        return View()

    def for_browser(self) -> dict[str, Any]:
        """What the twin finds in ``plan.taskData``."""
        return {}

    @property
    def counts_frames(self) -> bool:
        """Whether a picture's time on the screen matters to the frame."""
        return False

    # Pictures and their sizes

    def pictures(self) -> Iterator[tuple[str, Array]]:
        """The luminance of each image that a panel can name."""
        for name in self.study.names():
            yield name, self.study.stimulus(name).luminance

    @abstractmethod
    def panels(self, trial: TrialT) -> tuple[Panel, ...]: ...

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {name: figure_of(self.study.stimulus(name)) for name in self.study.names()}

    @abstractmethod
    def extent_deg(self, figure: Figure) -> float:
        """The side of the figure that must fit in ``image_height``."""

    @cached_property
    def scale_deg(self) -> float:
        """The size that ``image_height`` stands for. Smaller stimuli are shown in proportion."""
        return self.settings.scale_deg or max(map(self.extent_deg, self.figures.values()))

    @cached_property
    def image_height(self) -> float:
        """Where the display's size and distance are known, figures get their size in degrees."""
        return self.display.share_of_height(self.scale_deg) or self.settings.image_height

    def size(self, name: str) -> tuple[float, float]:
        """The upright figure's width and height."""
        figure = self.figures[name]
        width = self.image_height * figure.width_deg / self.scale_deg
        return width, width / figure.aspect

    def thickness(self, name: str) -> float:
        """Of the figure's thinner target."""
        markers = self.figures[name].markers.values()
        return self.size(name)[1] * min(marker.thickness for marker in markers)

    def upright_panel(
        self, name: str, targets: tuple[Target, ...], radius: float, colour: Colour
    ) -> Panel:
        """The figure in the middle of the screen, with a dot on each of these targets."""
        radius = min(radius, self.thickness(name) / 4)
        markers = (self.figures[name].markers[target] for target in targets)
        dots = tuple(Dot(marker.x, marker.y, radius, colour) for marker in markers)
        return Panel(name, 0.0, *self.size(name), dots=dots)

    def check(self) -> None:
        """Refuse a study that the display cannot show, at any resolution."""
        for figure in self.figures.values():
            extent_deg = self.extent_deg(figure)
            if extent_deg > self.scale_deg * (1 + 1e-9):
                raise InputError(
                    f"{figure.name} takes {extent_deg:g} degrees, so it does not fit in the "
                    f"study's {self.study.task}.scale_deg of {self.scale_deg:g}. Lower its "
                    "width_deg, or raise scale_deg, which can shrink every picture on the screen."
                )
            # True black is shown as the display's black. Other levels must be within its reach.
            self.require_above_black(figure.name, figure.darkest or figure.targets["darker"][0])
        if self.image_height > 1:
            raise InputError(
                f"Figures of {self.scale_deg:g} degrees are higher than this display. Move it "
                "closer."
            )

    def require_above_black(self, name: str, luminance: float) -> None:
        if 0 < luminance < self.display.black:
            raise InputError(
                f"Out of range: {name} needs {luminance:.1%} of white, but the display's black "
                f"is {self.display.black:.1%}. Darken the room or use another display."
            )


AnyDesign: TypeAlias = Design[Any, Any]
