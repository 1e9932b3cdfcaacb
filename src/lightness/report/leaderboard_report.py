"""Every model on every published study, on one page."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from lightness.datasets import DATASETS
from lightness.report.document import Document, Plot, Section, Table, number, series
from lightness.report.model_methods import fitted_sentences, model_names, model_references
from lightness.report.model_tables import effects_table, tests_table
from lightness.report.references import references
from lightness.report.style import INK, canvas, room_for
from lightness.scoring.baselines import BASELINES
from lightness.scoring.leaderboard import CHANCE
from lightness.scoring.scores import CEILING, CONSTANT, Scores

_SHOWN = {
    "count": "direc-\ntions",
    "tests": "tests",
    "pairs": "pairs",
    "phenomena": "pheno-\nmena",
    "r": "r",
    "error": "error",
}
_NO_MODEL = "chance, constant"
_FOR_COMPARISON = [*BASELINES, _NO_MODEL, CEILING]
_CELL_WIDTH, _CELL_HEIGHT = 0.5, 0.33  # inches


def leaderboard_report(results: Mapping[str, Scores], table: pd.DataFrame) -> Document:
    cells = _cells(table)
    caption = (
        "Directions are those of people's means. r is the correlation of a model's effects with "
        "those means, and error the RMS difference after one best scale factor, in each study's "
        "unit; 95% intervals stand below both. Tests are single figures and pairs of figures. Blue "
        "is better than chance, or for error than a constant, and red is worse. A framed cell is a "
        "score on data that the model was fitted to; other data may have been in view when its "
        "form was chosen. – cannot run, or cannot be scored."
    )
    texts = cells.assign(text=cells["text"] + np.where(cells["fitted"], " (fitted)", ""))
    shown = texts.pivot(index="model", columns=["study", "measure"], values="text")
    shown = shown.loc[_rows(cells)].fillna("")
    shown.columns = [f"{_heading(study)}: {measure}" for study, measure in shown]
    first = next(iter(results.values()))
    sections = [
        Section("Leaderboard", [Plot("leaderboard", caption, partial(_plot, cells))]),
        Section(
            "The same as a table",
            [Table("leaderboard", table, "leaderboard.csv also has τ and group scores.", shown)],
            diagnostic=True,
        ),
    ]
    for study, scores in results.items():
        name = study.replace("-", "_")
        parts = [effects_table(scores, f"effects_{name}")]
        if scores.tests is not None:
            parts.append(tests_table(scores, f"tests_{name}"))
        assert parts[-1].shown is not None
        parts[-1].shown = parts[-1].shown.rename(index=scores.study.label)
        about = [scores.what_models_saw, scores.human.description, *fitted_sentences(scores)]
        text = " ".join(about)
        sections.append(Section(f"Each figure of {study}", [text, *parts], diagnostic=True))
    cautions = {_heading(study): DATASETS[study].description.caution for study in results}
    citations = [DATASETS[study].citation for study in results]
    return Document(
        "Lightness models against published data",
        "The two always- rules know only the luminance that touches each target. The noise ceiling "
        "is what the true means would score.",
        [finding for study in results if (finding := _leaders(cells[cells["study"] == study]))],
        sections,
        notes=[f"{heading}: {caution}" for heading, caution in cautions.items() if caution],
        record={
            "readings": {study: scores.what_models_saw for study, scores in results.items()},
            "seed": first.presentation.seed,
        },
        references=references(model_names(first), [*citations, *model_references(first)]),
    )


def _heading(study: str) -> str:
    return DATASETS[study].description.heading


def _cells(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that are shown, each with its text and a ``merit`` from -1 to 1 for its colour."""
    cells = table[table["measure"].isin(_SHOWN)].replace(
        {"model": {CHANCE: _NO_MODEL, CONSTANT: _NO_MODEL}}
    )
    value, of, measure = cells["value"], cells["of"], cells["measure"]
    column = [cells["study"], measure]
    constant = value.where(cells["model"] == _NO_MODEL).groupby(column).transform("max")
    merit = (2 * value / of - 1).mask(measure == "r", value)
    merit = merit.mask(measure == "error", np.log2((constant / value).clip(0.5, 2)))
    is_partial = (of < of.groupby(column).transform("max")) & (measure != "phenomena")
    return cells.assign(
        text=[_text(row) for row in cells.itertuples()],
        merit=merit.mask(is_partial | (cells["model"] == CEILING)),  # a few figures say little
        is_partial=is_partial,
    )


def _text(cell: Any) -> str:
    if pd.notna(cell.value) and pd.notna(cell.of):
        return f"{cell.value:g}/{cell.of:g}"
    return number(cell.value, 1 if cell.measure == "error" else 2)


def _rows(cells: pd.DataFrame) -> list[str]:
    names = list(cells["model"].unique())
    models = [name for name in names if name not in _FOR_COMPARISON]
    return models + [name for name in _FOR_COMPARISON if name in names]


def _leaders(cells: pd.DataFrame) -> str:
    """The best on one study, the baselines included."""
    words = {"count": "most directions", "tests": "most tests", "r": "highest r"}
    contenders = cells[~cells["model"].isin([_NO_MODEL, CEILING]) & ~cells["is_partial"]]
    phrases = []
    for measure, column in contenders.dropna(subset="value").groupby("measure", sort=False):
        if measure in words:
            best = column[column["value"] == column["value"].max()]
            names = series(best["model"] + np.where(best["fitted"], " (fitted to it)", ""))
            phrases.append(f"{words[measure]}, {best['text'].iloc[0]}, by {names}")
    return f"{_heading(cells['study'].iloc[0])}: {'; '.join(phrases)}." if phrases else ""


def _plot(cells: pd.DataFrame) -> Figure:
    """Drawn in inches, from the top left corner of the cells."""
    rows = _rows(cells)
    tops = {
        name: k * _CELL_HEIGHT + (0.1 if name in _FOR_COMPARISON else 0)
        for k, name in enumerate(rows)
    }
    lefts, right = {}, 0.0
    for study, measures in cells.groupby("study", sort=False)["measure"].unique().items():
        right += 0.3 if DATASETS[study].description.stands_apart else 0.07
        for measure in measures:
            lefts[study, measure] = right
            right += _CELL_WIDTH
    room, above, bottom = room_for(rows) - 0.15, 0.75, max(tops.values()) + _CELL_HEIGHT + 0.1
    figure, (ax,) = canvas(room + right + 0.1, above + bottom, margins=(0, 0, 0, 0))
    ax.set(xlim=(-room, right + 0.1), ylim=(bottom, -above))
    ax.set_axis_off()

    for name, top in tops.items():
        style = "italic" if name in _FOR_COMPARISON else "normal"
        ax.text(0, top + _CELL_HEIGHT / 2, name, ha="right", va="center", style=style)
    for (_, measure), left in lefts.items():
        ax.text(left + _CELL_WIDTH / 2, -0.05, _SHOWN[measure], ha="center", va="bottom", size=7.5)
    for study in cells["study"].unique():
        edges = [left for (owner, _), left in lefts.items() if owner == study]
        start, end, title = edges[0], edges[-1] + _CELL_WIDTH, _heading(study)
        if DATASETS[study].description.stands_apart:
            title += "\n(never pooled)"
            ax.plot(
                [start - 0.15] * 2, [-above + 0.05, bottom - 0.1], "--", color=INK, linewidth=0.7
            )
        ax.text((start + end) / 2, -0.42, title, ha="center", va="bottom", weight="bold", size=7.5)
        ax.plot([start + 0.02, end - 0.02], [-0.37] * 2, color=INK, linewidth=0.7)
    for cell in cells.itertuples():
        _draw_cell(ax, cell, lefts[cell.study, cell.measure], tops[cell.model])
    return figure


def _draw_cell(ax: Any, cell: Any, left: float, top: float) -> None:
    colour = "white" if pd.isna(cell.merit) else colormaps["RdBu"](0.5 + 0.3 * cell.merit)
    corner, size = (left + 0.012, top + 0.012), (_CELL_WIDTH - 0.024, _CELL_HEIGHT - 0.024)
    frame = INK if cell.fitted else "none"
    ax.add_artist(Rectangle(corner, *size, facecolor=colour, edgecolor=frame, linewidth=1.3))
    middle, has_interval = left + _CELL_WIDTH / 2, pd.notna(cell.low)
    height = top + (0.38 if has_interval else 0.53) * _CELL_HEIGHT
    ax.text(middle, height, cell.text, ha="center", va="center", size=8)
    if has_interval:
        limits = f"{number(cell.low, 1)}, {number(cell.high, 1)}"
        if cell.measure == "r":
            limits = f"{number(cell.low)}, {number(cell.high)}".replace("0.", ".")
        ax.text(middle, top + 0.76 * _CELL_HEIGHT, limits, ha="center", va="center", size=5.3)
