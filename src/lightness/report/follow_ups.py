"""The report's parts on psychometric fits, visits, conditions and differences between people."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from lightness.report.document import Section

if TYPE_CHECKING:
    Analysis = Any


@dataclass
class Parts:
    """Pieces of a ``Document``. ``methods`` are sentences, and ``private`` tables name people."""

    sections: list[Section] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    private: dict[str, pd.DataFrame] = field(default_factory=dict)


def follow_up_parts(analysis: Analysis) -> Parts:
    return Parts()
