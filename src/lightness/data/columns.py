"""Does a table hold trials? If not, what would it take to read it?"""

import re

from lightness._util.errors import listing
from lightness.data.cells import Cells
from lightness.data.tables import Table
from lightness.study.analysis_settings import ColumnMap
from lightness.tasks import TASKS

# Only for the mapping that an error message offers. Nothing is read on the strength of these.
_GUESSES = {
    "participant": "participant|subj|^id$|prolific",
    "stimulus": "stim|imag|illusion|figure|pic",
    "target": "target|side|probe",
    "rotation": "rot|ori|flip",
    "setting": "match|setting|^response$|adjust|slider|lum|response",
}
_PSYCHOPY_TIMES = (".started", ".stopped", ".rt", ".time")


def task_of(cells: Cells) -> str | None:
    """The name of the task whose columns the table has."""
    conditions = [cells.table.find(name) for name in cells.mapping.conditions]
    if None in conditions or not (conditions or cells.has("stimulus")):
        return None
    return next((name for name, task in TASKS.items() if task.results.recognizes(cells)), None)


def missing_columns(table: Table, columns: ColumnMap) -> str:
    """What a table lacks, what it has, and a mapping to start from."""
    needed = [*(columns.conditions or [columns.stimulus]), columns.target, columns.setting]
    lacking = [name for name in needed if table.find(name) is None]
    cause = f"has no column {listing(map(repr, lacking))}" if lacking else "names no target"
    lines = []
    names = [name for name in table.header if not name.endswith(_PSYCHOPY_TIMES)]
    for role, pattern in _GUESSES.items():
        guesses = (n for hint in pattern.split("|") for n in names if re.search(hint, n, re.I))
        guess = next(guesses, None)
        lines.append(f'{role} = "{guess}"' if guess else f'# {role} = "?"')
    return "\n".join(
        [
            f"{table.source} {cause}.",
            f"Its columns are: {listing(filter(None, table.header), 60)}.",
            "If it holds adjustment trials, save this as columns.toml, correct it, and pass it "
            "with --columns:\n\n[columns]",
            *lines,
            "# participant_from_file_name = '^([^_]+)_'",
            '# conditions = ["contrast", "size"]  # with these, stimulus may be left out',
            'scale = "0..1"      # the values of black and white, such as "0..255" or "-1..1"',
            'levels = "encoded"  # or "linear"',
            'target_values = { a = "lighter", b = "darker" }',
            "# Or, if the target is a place: where each upright figure has its lighter target.",
            '# lighter_side = { White = "left" }',
            '# only = { task = "match" }  # if other rows, such as practice, look like trials',
            "\nThe manual's analysis.md has the keys for forced choices and for nulling.",
        ]
    )
