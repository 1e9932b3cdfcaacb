"""``compare``: two factor solutions side by side."""

from pathlib import Path

from lightness.analysis.comparison import Comparison, compare_loadings
from lightness.data.loadings import read_loadings
from lightness.report.comparison_report import comparison_report
from lightness.report.output import require_results_folder, write_document


def compare(first: str | Path, second: str | Path, out: str | Path | None = None) -> Comparison:
    """Compare two results folders or loadings tables on the illusions that they share."""
    paths = Path(first), Path(second)
    (ours, _, simulated), (theirs, _, also_simulated) = map(read_loadings, paths)
    result = compare_loadings(ours, theirs, simulated or also_simulated)
    if out is not None:
        require_results_folder(Path(out), paths)
        write_document(comparison_report(result, (paths[0].name, paths[1].name)), Path(out))
    return result
