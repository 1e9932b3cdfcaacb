"""``prolific``: whom to pay."""

from pathlib import Path

import pandas as pd

from lightness._util.errors import InputError
from lightness.data.prolific import payment_table
from lightness.data.reader import Paths, read_data
from lightness.data.spreadsheet import protect, write_csv
from lightness.data.writer import keep_out_of_git
from lightness.study import StudyLike


def prolific(
    export: str | Path,
    paths: Paths,
    study: StudyLike | None = None,
    out: str | Path | None = None,
    *,
    columns: str | Path | None = None,
) -> pd.DataFrame:
    """Match Prolific's export to the data; write approve.txt, review.csv and submissions.csv."""
    if Path(export).is_dir() or Path(export).suffix.lower() == ".zip":
        raise InputError(f"{export} is not a table. Give Prolific's export first, then the data.")
    table = payment_table(Path(export), read_data(paths, study, columns))
    if out is not None:
        folder, names = Path(out), ["approve.txt", "review.csv", "submissions.csv"]
        if Path(export).resolve() in [(folder / name).resolve() for name in names]:
            raise InputError(f"The lists would overwrite {export}. Choose another --out.")
        folder.mkdir(parents=True, exist_ok=True)
        keep_out_of_git(folder, names)
        approved = table.loc[table["action"] == "approve", "participant"].unique()
        (folder / names[0]).write_text("".join(f"{protect(name)}\n" for name in approved), "utf-8")
        write_csv(table[table["action"] == "review"], folder / names[1])
        write_csv(table, folder / names[2])
    return table
