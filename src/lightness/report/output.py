"""Write a document: report.html, results.json, its tables and its plots."""

import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.errors import listing
from lightness._util.writing import Output
from lightness.data.spreadsheet import write_csv
from lightness.report.document import Document, readable
from lightness.report.markup import latex_table, markdown_table
from lightness.report.page import report_page
from lightness.stimuli.stimupy_bridge import STIMUPY_VERSION

FORMAT_VERSION = 2


@cache
def versions() -> dict[str, str]:
    found = {name: version(name) for name in ("lightness", "numpy", "scipy", "pandas")}
    return found | {"stimupy": STIMUPY_VERSION}


def check_results_folder(out: str | Path, command: str, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before the work, a folder that ``write_document`` would refuse after it."""
    Output(out, command).check(["report.html", "results.json"], inputs)


def write_document(document: Document, out: str | Path, command: str) -> None:
    with progress.step("Writing the report"), Output(out, command) as output:
        add_document(document, output)


def add_document(document: Document, output: Output) -> None:
    """For a command that writes files of its own to the same folder."""
    written = []

    def write(name: str, content: str | bytes) -> None:
        output.write(name, content)
        written.append(name)

    tables = {table.name: _flat(table.data) for table in document.tables}
    for table in document.tables:
        mark = {"source": "simulated"} if document.is_simulated(table) else {}
        write_csv(tables[table.name].assign(**mark), output.path(f"{table.name}.csv"))
    for name, frame in document.private.items():
        write_csv(frame, output.path(f"{name}.csv", private=True))
    written += [f"{name}.csv" for name in [*tables, *document.private]]

    cells = {}
    for table in document.tables:
        if table.caption:
            cells[table.name] = readable(table, document.label)
            shown = cells[table.name], document.caption(table), table.name_columns
            write(f"tables/{table.name}.md", markdown_table(*shown))
            write(f"tables/{table.name}.tex", latex_table(*shown))

    images, undrawable = _add_plots(document, output)
    written += [f"figures/{name}.{kind}" for name in images for kind in ("png", "svg")]
    if undrawable:
        note = (
            f"No installed font has {listing(undrawable, 5)}, so the plots show boxes. Install a "
            "font for that script, such as Google's Noto, and run this again."
        )
        document = replace(document, notes=[*document.notes, note])

    write("report.html", report_page(document, cells, images))
    if document.methods:
        references = ["References", *document.references] if document.references else []
        write("methods.txt", "\n\n".join([document.methods, *references]) + "\n")
    record = {
        "format_version": FORMAT_VERSION,
        "command": output.command,
        "simulated": document.simulated,
        "versions": versions(),
        "findings": document.findings,
        "notes": document.notes,
        **document.record,
        "tables": {name: table.to_dict("records") for name, table in tables.items()},
        "written": sorted(written),
    }
    output.write("results.json", json.dumps(_plain(record), indent=1, ensure_ascii=False))


def _add_plots(document: Document, output: Output) -> tuple[dict[str, bytes], list[str]]:
    """Returns each plot as a PNG, and the characters in them that no font has."""
    from lightness.report import fonts, style

    images, undrawable = {}, []
    # matplotlib draws on one thread only, but compression can go on beside it.
    with ThreadPoolExecutor(1) as compressor:
        for plot in document.plots:
            figure = style.drawn(plot.draw, document.stamp)
            images[plot.name] = compressor.submit(style.encode_png, style.pixels(figure))
            vector = style.svg(figure)
            output.write(f"figures/{plot.name}.svg", vector)
            figure.clear()  # its parts refer to each other, and would wait for the collector
            undrawable += fonts.undrawable(vector.decode())
    for name, image in images.items():
        output.write(f"figures/{name}.png", image.result())
    return {name: image.result() for name, image in images.items()}, list(dict.fromkeys(undrawable))


def _flat(data: pd.DataFrame) -> pd.DataFrame:
    return data.reset_index(drop=data.index.names == [None], allow_duplicates=True)


def _plain(value: Any) -> Any:
    """For JSON, which has no NaN and knows nothing of numpy."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if pd.isna(value) or value in (np.inf, -np.inf) else value
