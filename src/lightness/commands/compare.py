"""``compare``: two factor solutions side by side."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import pandas as pd

from lightness._util.errors import InputError
from lightness.analysis.comparison import ComparedLoadings, compare_loadings
from lightness.analysis.factors import FactorSolution
from lightness.data.loadings import read_loadings
from lightness.report.comparison_report import comparison_report
from lightness.report.document import Document
from lightness.report.output import check_results_folder
from lightness.report.result import Result

if TYPE_CHECKING:
    from lightness.commands.analyze.result import Analysis

Loadings: TypeAlias = "str | Path | pd.DataFrame | FactorSolution | Analysis"


@dataclass(frozen=True, eq=False)
class Comparison(ComparedLoadings, Result):
    """``matches`` pairs the factors off, and ``congruence`` has each against each."""

    command = "compare"

    names: tuple[str, str]
    simulated: bool

    def document(self) -> Document:
        return comparison_report(self, self.names, self.simulated)


def compare(first: Loadings, second: Loadings, out: str | Path | None = None) -> Comparison:
    """Compare two factor solutions on the illusions that they share.

    Each is a results folder, a file or DataFrame of loadings, a factor solution, or what
    ``analyze`` returned. Files are written if ``out`` is given.
    """
    if out is not None:
        paths = [Path(source) for source in (first, second) if isinstance(source, str | PathLike)]
        check_results_folder(out, Comparison.command, paths)
    one, other = _read(first), _read(second)
    result = Comparison(
        **vars(compare_loadings(one.loadings, other.loadings)),
        names=(one.label, other.label),
        simulated=one.simulated or other.simulated,
    )
    if out is not None:
        result.save(out)
    return result


class _Side(NamedTuple):
    loadings: pd.DataFrame
    name: str
    simulated: bool

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name


def _read(source: Loadings) -> _Side:
    if isinstance(source, str | PathLike):
        path = Path(source)
        if (path / "results.json").exists() and not (path / "loadings.csv").exists():
            raise InputError(f"The results in {path} have no factors, so there is none to compare.")
        loadings, _, simulated = read_loadings(path)
        return _Side(loadings, path.resolve().name, simulated)
    if isinstance(source, pd.DataFrame):
        loadings, _, simulated = read_loadings(source)
        return _Side(loadings, "a table of loadings", simulated)
    if isinstance(source, FactorSolution):
        return _Side(source.loadings, f"a factor solution of {source.n} people", False)
    if not hasattr(source, "solution"):
        raise InputError(
            "compare takes a results folder, a table of loadings or the result of analyze, not "
            f"{type(source).__name__}."
        )
    if source.solution is None:
        raise InputError(f"The analysis of {source.study.name} has no factors to compare.")
    name = f"{source.study.name}, {source.people} people"
    return _Side(source.solution.loadings, name, source.data.simulated)
