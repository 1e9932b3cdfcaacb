"""The private table that links people's ids to those of a shared data set."""

import csv
import io
import secrets
from collections.abc import Iterable
from pathlib import Path

from lightness._util.errors import InputError
from lightness._util.writing import git_pattern, keep_out_of_git, replace_file
from lightness.data.spreadsheet import protect
from lightness.data.tables import read_table

_LETTERS = "bcdfghjkmnqrstvwxz"  # no short id such as 007 or p1 can turn up in a new one by chance


class Key:
    """People who are in the file keep their new ids, and whatever else it holds is kept too."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._header, self._rows = ["participant", "shared_id"], []
        self._places = 0, 1
        if path.exists():
            table = read_table(path)
            self._places = table.require("participant"), table.require("shared_id")
            self._header = table.header
            self._rows = [
                [table.text(row, column) for column in range(len(table.header))]
                for row in range(len(table.rows))
            ]
        self._saved = len(self._rows)

    def new_ids(self, people: Iterable[str], simulated: bool) -> dict[str, str]:
        """Drawn at random: a hash of a known id, or the order of the ids, could be retraced."""
        old, new = self._places
        known = {row[old].casefold(): row[new] for row in self._rows}
        taken = {*known, *known.values()}
        if not all(name.replace("-", "").isalnum() for name in known.values()) or len(
            set(known.values())
        ) < len(known):
            raise InputError(f"{self.path}: each shared_id must be a word that no other row has.")
        prefix = "simulated-" if simulated else ""
        ids = {}
        for person in people:
            while person.casefold() not in known:
                name = prefix + "".join(secrets.choice(_LETTERS) for _ in range(8))
                if name not in taken:
                    taken.add(name)
                    known[person.casefold()] = name
                    row = [""] * len(self._header)
                    row[old], row[new] = person, name
                    self._rows.append(row)
            ids[person] = known[person.casefold()]
        return ids

    def save(self) -> None:
        """The file is replaced whole or not at all, and only if there is somebody to add."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        hidden = (self.path.name, f".{self.path.name}.unfinished")
        keep_out_of_git(self.path.parent, map(git_pattern, hidden))
        if len(self._rows) == self._saved:
            return
        if self.path.suffix.lower() == ".xlsx":
            raise InputError(f"People cannot be added to {self.path}. Save it as CSV.")
        text = io.StringIO()
        rows = (map(protect, row) for row in [self._header, *self._rows])
        csv.writer(text, lineterminator="\n").writerows(rows)
        replace_file(self.path, text.getvalue().encode())
