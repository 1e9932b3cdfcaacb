"""A column of a trial file, and the columns that more than one task writes."""

from typing import NamedTuple

Row = dict[str, str]


class Column(NamedTuple):
    name: str
    meaning: str
    free_text: bool = False  # may begin like a spreadsheet formula
    private: bool = False  # dropped from a shared data set
    since: int = 1  # the first format version that has it


SIDE_COLUMNS = (
    Column("mirrored", "Choices: 1 if the figure was mirrored or the pair swapped, else 0."),
    Column(
        "turned",
        "Choices: 1 if the figure was turned by 90 degrees to put its targets side by side.",
        since=2,
    ),
    Column("expected_side", "Choices: left or right, the answer that the illusion favours."),
    Column("response", "Choices: left or right; in forced choice also same."),
)
