"""``share``: a data set that can be published."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lightness._util.errors import InputError
from lightness.data.reader import Paths, read_data
from lightness.data.sessions import Repeats
from lightness.data.sharing import shared_files
from lightness.data.spreadsheet import write_csv
from lightness.data.tables import read_table
from lightness.data.writer import keep_out_of_git
from lightness.study import StudyLike


class Shared(NamedTuple):
    folder: Path
    key: Path
    people: int


def share(
    paths: Paths,
    study: StudyLike | None = None,
    out: str | Path = "lightness-shared",
    *,
    key: str | Path | None = None,
    columns: str | Path | None = None,
    repeats: Repeats = "first",
) -> Shared:
    """Write a de-identified Psych-DS data set, and the key to its ids beside it, never inside.

    People who are in an existing key keep their new ids.
    """
    folder = Path(out)
    key = Path(key) if key else folder.parent / f"{folder.resolve().name}-key.csv"
    if key.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"The key {key} must be outside the shared folder. Choose another --key.")
    if folder.exists() and any(folder.iterdir()):
        raise InputError(
            f"{folder} is not empty, and whatever is in it would be shared. Choose a new --out."
        )
    earlier = {}
    if key.exists():
        table = read_table(key)
        old, new = table.require("participant"), table.require("shared_id")
        earlier = {table.text(row, old): table.text(row, new) for row in range(len(table.rows))}
    files, ids = shared_files(read_data(paths, study, columns, keep_rows=True), repeats, earlier)
    key.parent.mkdir(parents=True, exist_ok=True)
    keep_out_of_git(key.parent, [key.name])
    write_csv(pd.DataFrame(ids.items(), columns=["participant", "shared_id"]), key)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return Shared(folder, key, sum(name.startswith("data/") for name in files))
