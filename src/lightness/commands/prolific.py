"""``prolific``: whom to pay."""

from pathlib import Path

import pandas as pd

from lightness._util.errors import InputError
from lightness._util.writing import Output
from lightness.data.prolific import payment_table
from lightness.data.reader import Columns, Source, as_paths, read_data
from lightness.data.spreadsheet import protect, write_csv
from lightness.data.tables import as_table
from lightness.study import StudyLike

_FILES = ("approve.txt", "review.csv", "submissions.csv")


def prolific(
    export: str | Path | pd.DataFrame,
    paths: Source,
    study: StudyLike | None = None,
    out: str | Path | None = None,
    *,
    columns: Columns | None = None,
) -> pd.DataFrame:
    """Match Prolific's export to the data; write approve.txt, review.csv and submissions.csv."""
    if any(path.is_dir() or path.suffix.lower() == ".zip" for path in as_paths(export)):
        raise InputError(f"{export} is not a table. Give Prolific's export first, then the data.")
    submissions = as_table(export, "Prolific's export")
    if out is not None:
        Output(out, "prolific").check(_FILES, as_paths(export))
    table = payment_table(submissions, read_data(paths, study, columns))
    if out is not None:
        approved = table.loc[table["action"] == "approve", "participant"].unique()
        with Output(out, "prolific") as output:
            approve, review, everyone = (output.path(name, private=True) for name in _FILES)
            approve.write_text("".join(f"{protect(name)}\n" for name in approved), "utf-8")
            write_csv(table[table["action"] == "review"], review)
            write_csv(table, everyone)
    return table
