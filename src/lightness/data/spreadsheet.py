"""CSV files that are safe to open in a spreadsheet.

A spreadsheet runs a cell that starts with = + - or @. Such text gets an apostrophe in front, which
the reader takes off again.
"""

import re
from pathlib import Path

import pandas as pd

FORMULA = r"'*[=+\-@\t\r]"  # with apostrophes too, so that protecting can be undone exactly
_FORMULA = re.compile(FORMULA)


def protect(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unprotect(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write the columns, without the index, at full precision."""

    def cell(value: object) -> object:
        return protect(value) if isinstance(value, str) else value

    safe = table.copy(deep=False)
    for name in table.select_dtypes(exclude=["number", "bool", "boolean"]):
        safe[name] = table[name].map(cell, na_action="ignore")
    safe.rename(columns=cell).to_csv(path, index=False, lineterminator="\n")
