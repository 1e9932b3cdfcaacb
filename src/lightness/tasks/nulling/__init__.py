"""Offset the targets until they look equal: the point of subjective equality."""

from lightness.tasks.columns import SIDE_COLUMNS, Column
from lightness.tasks.nulling.design import NullingDesign
from lightness.tasks.nulling.observers import NullingObservers
from lightness.tasks.nulling.results import RESULTS
from lightness.tasks.nulling.settings import NullingSettings
from lightness.tasks.nulling.wording import WORDING
from lightness.tasks.task import Task

COLUMNS = (
    *SIDE_COLUMNS,
    Column("staircase", "Nulling: low or high, the end at which its staircase began.", since=2),
    Column("offset_requested", "Nulling: the offset as the study file has it.", since=2),
    Column(
        "offset_luminance",
        "Nulling: the offset that the grey codes really gave; linear, as a fraction of white.",
        since=2,
    ),
    Column("chose", "Nulling: lighter or darker, the target that was seen as lighter.", since=2),
    Column("shown_s", "Nulling: seconds for which the picture was up.", since=2),
)

NULLING = Task(
    name="nulling",
    settings=NullingSettings,
    design=NullingDesign,
    columns=COLUMNS,
    observers=NullingObservers,
    results=RESULTS,
    wording=WORDING,
)
