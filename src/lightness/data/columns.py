"""Does a table hold trials? If not, what would it take to read it?"""

import re

from lightness._util.errors import listing
from lightness.data.tables import Table
from lightness.study.analysis_settings import ColumnMap
from lightness.study.settings import Task


def task_of(table: Table, columns: ColumnMap) -> Task | None:
    """The task whose columns the table has. Ours have both sets, so what is filled in decides."""
    if table.find(columns.stimulus) is None:
        return None
    side, target = table.find("expected_side"), table.find(columns.target)
    if table.find("response") is not None and any(
        table.text(i, side) for i in range(len(table.rows))
    ):
        return "forced_choice"
    return "adjustment" if None not in (target, table.find(columns.setting)) else None


def missing_columns(table: Table, columns: ColumnMap) -> str:
    """What a table lacks, what it has, and a mapping to start from."""
    roles = {
        "participant": "participant|subj|^id$|prolific",
        "stimulus": "stim|imag|illusion|figure|pic",
        "target": "target|side|probe",
        "rotation": "rot|ori|flip",
        "setting": "match|lum|setting|response|adjust|slider",
    }
    needed = (columns.stimulus, columns.target, columns.setting)
    lacking = [name for name in needed if table.find(name) is None]
    lines = []
    for role, pattern in roles.items():
        guess = next((name for name in table.header if re.search(pattern, name, re.I)), None)
        lines.append(f'{role} = "{guess}"' if guess else f'# {role} = "?"')
    return "\n".join(
        [
            f"{table.source} has no column {listing(map(repr, lacking))}.",
            f"Its columns are: {listing(filter(None, table.header), 60)}.",
            "If it holds adjustment trials, save this as columns.toml, correct it, and pass it "
            "with --columns:\n\n[columns]",
            *lines,
            "# participant_from_file_name = '^([^_]+)_'",
            'scale = "0..1"      # or "0..255", or "-1..1"',
            'levels = "encoded"  # or "linear"',
            'target_values = { a = "lighter", b = "darker" }',
        ]
    )
