"""``analyze``: from trial files or a wide table to tables, scores and a report."""

from pathlib import Path
from typing import Any

from lightness._util.settings_file import validated
from lightness.commands.analyze.options import Options
from lightness.commands.analyze.steps import Analysis, analyse
from lightness.data.reader import Paths, as_paths, read_data
from lightness.report.analysis_report import analysis_report
from lightness.report.output import require_results_folder, write_document
from lightness.scoring.entrants import Models
from lightness.study import StudyLike


def analyze(
    paths: Paths,
    study: StudyLike | None = None,
    out: str | Path | None = None,
    *,
    models: Models | None = None,
    columns: str | Path | None = None,
    **options: Any,
) -> Analysis:
    """Analyse trial files, folders, zips or one wide table. Files are written if ``out`` is given.

    ``options`` are ``factors``, ``rotation``, ``bootstrap``, ``weights``, ``exclusions``,
    ``repeats``, ``ignore``, ``as_published``, ``seed`` and ``workers``.
    """
    settings = validated(Options, options, "Options")
    if out is not None:
        require_results_folder(Path(out), as_paths(paths))
    result = analyse(read_data(paths, study, columns), settings, models)
    if out is not None:
        write_document(analysis_report(result), Path(out))
    return result
