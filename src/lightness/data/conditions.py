"""Conditions that are spread over several columns, as in a sweep of size and contrast."""

import re
import sys
from typing import NamedTuple

from lightness.data.cell_text import as_number, is_number
from lightness.data.cells import Cells
from lightness.stimuli.sources import condition_label

Level = int | float | str

_LABEL = re.compile(r"(?:(?P<stimulus>.+) \()?(?P<values>[^=,]+=[^=,]+(, [^=,]+=[^=,]+)*?)\)?")


class Condition(NamedTuple):
    stimulus: str  # empty if the columns alone name it
    levels: dict[str, Level]


Conditions = dict[str, Condition]  # by label


def name_conditions(cells: Cells, stimuli: list[str], conditions: Conditions) -> list[str]:
    """Each row's label, such as ``White (size=2, contrast=0.1)``. New ones go in ``conditions``."""
    variables = cells.mapping.conditions
    if not variables:
        return stimuli

    def level(row: int, text: str) -> Level | None:
        return _level(text) if text else None

    columns = [cells.each(cells.table.find(variable), level) for variable in variables]
    rows = list(zip(stimuli, *columns, strict=True))
    labels = {}
    for row in dict.fromkeys(rows):
        stimulus, *values = row
        levels = {v: value for v, value in zip(variables, values, strict=True) if value is not None}
        labels[row] = sys.intern(condition_label(stimulus, levels) or "no condition")
        conditions[labels[row]] = Condition(stimulus, levels)
    return [labels[row] for row in rows]


def _level(text: str) -> Level:
    """Numbers as numbers, so that .5, 0.50 and 0,5 are one level."""
    if not is_number(text):
        return text
    number = as_number(text)
    return int(number) if number.is_integer() else float(f"{number:.12g}")


def condition_in(label: str) -> Condition:
    """What a label says, for files that name conditions as our runners do."""
    match = _LABEL.fullmatch(label)
    if match:
        pairs = (pair.split("=") for pair in match["values"].split(", "))
        condition = Condition(match["stimulus"] or "", {name: _level(text) for name, text in pairs})
        if condition_label(*condition) == label and "stimulus" not in condition.levels:
            return condition
    return Condition(label, {})
