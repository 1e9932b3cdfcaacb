"""Match a patch to a target (Kobayashi & Shapiro 2025)."""

from lightness.tasks.adjustment.design import AdjustmentDesign
from lightness.tasks.adjustment.observers import AdjustmentObservers
from lightness.tasks.adjustment.results import RESULTS
from lightness.tasks.adjustment.settings import AdjustmentSettings
from lightness.tasks.adjustment.wording import WORDING
from lightness.tasks.columns import Column
from lightness.tasks.task import Task

COLUMNS = (
    Column("rotation", "Adjustment: 0 or 180 degrees."),
    Column("target", "Adjustment: lighter or darker, the target that is expected to look so."),
    Column("start_luminance", "Adjustment: the patch at the start; linear, 0 to 1 of white."),
    Column("match_luminance", "Adjustment: the patch as confirmed; linear, 0 to 1 of white."),
    Column("match_code", "Adjustment: the grey code that showed the match, 0 to 255."),
)

ADJUSTMENT = Task(
    name="adjustment",
    settings=AdjustmentSettings,
    design=AdjustmentDesign,
    columns=COLUMNS,
    observers=AdjustmentObservers,
    results=RESULTS,
    wording=WORDING,
)
