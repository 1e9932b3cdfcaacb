"""Say which target is lighter, or which figure is stronger (Murray 2020)."""

from lightness.tasks.columns import SIDE_COLUMNS, Column
from lightness.tasks.forced_choice.design import ForcedChoiceDesign
from lightness.tasks.forced_choice.observers import ForcedChoiceObservers
from lightness.tasks.forced_choice.results import RESULTS
from lightness.tasks.forced_choice.settings import ForcedChoiceSettings
from lightness.tasks.forced_choice.wording import WORDING
from lightness.tasks.task import Task

COLUMNS = (
    Column("comparison", "Forced choice: the other figure of a pair.", free_text=True),
    *SIDE_COLUMNS,
)

FORCED_CHOICE = Task(
    name="forced_choice",
    settings=ForcedChoiceSettings,
    design=ForcedChoiceDesign,
    columns=COLUMNS,
    observers=ForcedChoiceObservers,
    results=RESULTS,
    wording=WORDING,
)
