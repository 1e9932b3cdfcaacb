"""A document as one HTML page that reads on a screen, on a phone and on paper."""

import base64
import re
import struct
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from lightness.report.document import Document, Plot, Table, readable

# Widths are in digits of the printed table's font. A4 is narrower than Letter.
_PAGE_WIDTH = 104
_ROOMY = 115  # what fits in a usual font, where the width above is for a wide one
_PADDING = 2
_LONGEST_WORD = 22  # a longer one may be broken anywhere
_PIXELS_PER_CSS_PIXEL = 1.4
# A cell may be broken between these, so an interval with its star and "< 0.001" stay on one line.
_WORD = re.compile(r"\[[^\]]*\](?: \*)?|[<>] \S+|\S+")


@cache
def _template(name: str) -> jinja2.Template:
    text = Path(__file__).with_name(name).read_text("utf-8")
    return jinja2.Template(text, autoescape=True, trim_blocks=True)


def report_page(
    document: Document, cells: Mapping[str, pd.DataFrame], images: Mapping[str, bytes]
) -> str:
    """``cells`` has each table that is shown as text, and ``images`` each plot as a PNG."""

    def described(part: str | Table | Plot) -> dict[str, Any]:
        if isinstance(part, str):
            return {"text": part}
        if isinstance(part, Plot):
            return _image(images[part.name]) | {"caption": document.caption(part)}
        if part.name not in cells:
            return {}
        return {"blocks": _blocks(part, cells[part.name]), "caption": document.caption(part)}

    sections = [(section, list(map(described, section.parts))) for section in document.sections]
    return _template("report.html").render(document=document, sections=sections)


def notebook_summary(document: Document) -> str:
    """The findings and the first table, without plots, which take time to draw."""
    table = next((table for table in document.tables if table.caption), None)
    return _template("summary.html").render(
        document=document,
        caption=document.caption(table) if table else "",
        table=readable(table, document.label).to_html(index=False, border=0) if table else "",
    )


def _image(png: bytes) -> dict[str, Any]:
    (pixels,) = struct.unpack(">I", png[16:20])
    return {"image": base64.b64encode(png).decode(), "width": round(pixels / _PIXELS_PER_CSS_PIXEL)}


def _blocks(table: Table, cells: pd.DataFrame) -> list[dict[str, Any]]:
    """The table in blocks of columns that each fit on paper. A block's first row is its header."""
    names = table.name_columns
    text = np.vstack([cells.columns.to_numpy(object), cells.to_numpy(object)])
    shades = np.zeros(text.shape)
    if table.shades is not None:
        shades[1:, names : names + table.shades.shape[1]] = table.shades.astype(float).fillna(0)
    rows = [
        [
            {"words": _words(cell), "is_name": place < names, "shade": float(shade)}
            for place, (cell, shade) in enumerate(zip(*row, strict=True))
        ]
        for row in zip(text, shades, strict=True)
    ]
    widths = [_narrowest(column) + _PADDING for column in text.T.tolist()]
    room = _PAGE_WIDTH - sum(widths[:names])
    groups: list[list[int]] = [[]]
    for place in range(names, len(widths)):
        if groups[-1] and sum(widths[other] for other in groups[-1]) + widths[place] > room:
            groups.append([])
        groups[-1].append(place)
    # Where space is short, every interval goes under its value, and not only the longer ones.
    unbroken = [max(map(_width, column[1:]), default=0) + _PADDING for column in text.T.tolist()]
    return [
        {
            "rows": [[row[place] for place in places] for row in rows],
            "is_tight": sum(max(unbroken[place], widths[place]) for place in places) > _ROOMY,
        }
        for places in ([*range(names), *group] for group in groups)
    ]


def _words(cell: str) -> list[tuple[str, str]]:
    """Each word with the CSS class that says how it may be broken, where that is not as usual."""

    def kind(word: str) -> str:
        if _width(word) > _LONGEST_WORD:
            return "long"
        if " " in word:
            return "whole interval" if word.startswith("[") else "whole"
        return ""

    return [(word, kind(word)) for word in _WORD.findall(cell)]


def _narrowest(column: list[str]) -> float:
    words = {word for cell in column for word in _WORD.findall(cell)}
    return min(max(map(_width, words), default=0), _LONGEST_WORD)


def _width(word: str) -> float:
    """On the wide side, since the reader's font is not known."""

    def of(character: str) -> float:
        if character in "mwMW%" or unicodedata.east_asian_width(character) in "WF":
            return 1.7
        return 0.6 if character in " .,[]()ilftr" else 1.25 if character.isupper() else 1.1

    return sum(map(of, word))
