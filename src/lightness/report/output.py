"""Write a document: report.html, results.json, and each table as CSV, Markdown and LaTeX."""

import base64
import json
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.data.files import RESULTS_MARK, earlier_results
from lightness.data.spreadsheet import write_csv
from lightness.data.writer import keep_out_of_git
from lightness.report.document import Document, Plot, Table, readable
from lightness.report.style import png

SIMULATED = "Simulated data"
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "−": "$-$",
    "–": "--",
    "τ": r"$\tau$",
    "ρ": r"$\rho$",
    "χ": r"$\chi$",
    "²": "$^2$",
    "✓": "yes",
    "✗": "no",
    "†": r"$\dagger$",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
} | {c: f"\\{c}" for c in "&%$#_{}"}


def versions() -> dict[str, str]:
    return {name: version(name) for name in ("lightness", "numpy", "scipy", "pandas", "stimupy")}


def require_results_folder(out: Path, inputs: Iterable[Path] = ()) -> None:
    """Results replace earlier results, and nothing else."""
    for path in inputs:
        replaced = path.resolve().parent == out.resolve() and path.name in earlier_results(out)
        if replaced or path.resolve() == out.resolve():
            raise InputError(
                f"Results in {out} would replace or mix with {path}. Choose another --out."
            )
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. --out takes a folder.")


def write_document(document: Document, out: Path) -> None:
    with progress.step("Writing the report"):
        _write(document, out)


def _write(document: Document, out: Path) -> None:
    mark = f"{SIMULATED}. " if document.simulated else ""
    frames, files, sections = dict(document.private), {}, []
    for section in document.sections:
        parts: list[dict[str, Any]] = []
        for part in section.parts:
            if isinstance(part, str):
                parts.append({"text": part})
            elif isinstance(part, Plot):
                files[f"figures/{part.name}.png"] = image = png(
                    part.draw, SIMULATED * document.simulated
                )
                parts.append(
                    {"image": base64.b64encode(image).decode(), "caption": mark + part.caption}
                )
            else:
                simulated = document.simulated and not part.is_published
                frames[part.name] = _flat(part.data).assign(
                    **{"source": "simulated"} if simulated else {}
                )
                if part.caption:
                    cells, caption = readable(part, document.label), mark * simulated + part.caption
                    files[f"tables/{part.name}.md"] = _markdown(cells, caption).encode()
                    files[f"tables/{part.name}.tex"] = _latex(cells, caption).encode()
                    parts.append(_html_table(part, cells, caption))
        sections.append({"title": section.title, "parts": parts, "diagnostic": section.diagnostic})
    template = jinja2.Template(
        Path(__file__).with_name("report.html").read_text("utf-8"),
        autoescape=True,
        trim_blocks=True,
    )
    files["report.html"] = template.render(document=document, sections=sections).encode()
    if document.methods:
        files["methods.txt"] = "\n\n".join([document.methods, *document.references, ""]).encode()

    written = sorted([*files, *(f"{name}.csv" for name in frames)])
    record = {
        "format_version": 1,
        "simulated": document.simulated,
        "versions": versions(),
        "findings": document.findings,
        "notes": document.notes,
        **document.record,
        "tables": {table.name: _flat(table.data).to_dict("records") for table in document.tables},
        "written": written,
    }
    _clear(out, [RESULTS_MARK, *written])
    (out / RESULTS_MARK).write_text(
        json.dumps(_plain(record), indent=1, ensure_ascii=False), "utf-8"
    )
    for name, content in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_bytes(content)
    for name, frame in frames.items():
        write_csv(frame, out / f"{name}.csv")
    keep_out_of_git(out, [f"{name}.csv" for name in document.private])


def _clear(out: Path, names: list[str]) -> None:
    """Remove an earlier run's files, so that none of its tables is taken for one of this run."""
    earlier = earlier_results(out)
    for name in names:
        if name not in earlier and (out / name).exists():
            raise InputError(
                f"{out / name} is not from an earlier run, so it is kept. Choose another --out."
            )
    out.mkdir(parents=True, exist_ok=True)
    for name in earlier:
        (out / name).unlink(missing_ok=True)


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


def _html_table(table: Table, cells: pd.DataFrame, caption: str) -> dict[str, Any]:
    names = (table.data if table.shown is None else table.shown).index.nlevels
    shades: Array = np.zeros(cells.shape)
    if table.shades is not None:
        shades[:, names : names + table.shades.shape[1]] = table.shades.astype(float).fillna(0)
    rows = [
        list(zip(row, shade, strict=True))
        for row, shade in zip(cells.to_numpy(), shades, strict=True)
    ]
    return {"header": list(cells), "rows": rows, "names": names, "caption": caption}


def _markdown(cells: pd.DataFrame, caption: str) -> str:
    def escaped(text: object) -> str:
        return re.sub(r"([\\|*<>\[\]`&])", r"\\\1", " ".join(str(text).split()))

    lines = [list(map(escaped, row)) for row in (cells.columns, *cells.to_numpy())]
    lines.insert(1, [":--"] + ["--:"] * (cells.shape[1] - 1))
    return f"{escaped(caption)}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _latex(cells: pd.DataFrame, caption: str) -> str:
    def escaped(text: object) -> str:
        return "".join(_LATEX.get(character, character) for character in str(text))

    header, *rows = (
        " & ".join(map(escaped, row)) + r" \\" for row in (cells.columns, *cells.to_numpy())
    )
    top = [
        r"% needs \usepackage{booktabs}",
        r"\begin{table}\centering",
        rf"\caption{{{escaped(caption)}}}",
    ]
    top.append(rf"\begin{{tabular}}{{l{'r' * (cells.shape[1] - 1)}}}\toprule")
    return "\n".join(
        [*top, header, r"\midrule", *rows, r"\bottomrule\end{tabular}", r"\end{table}", ""]
    )
