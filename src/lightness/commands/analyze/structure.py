"""The factor analysis within ``analyze``: whether to try it, how many factors, and how sure."""

from dataclasses import dataclass, replace

import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array
from lightness._util.errors import listing
from lightness.analysis import bootstrap as resampling
from lightness.analysis import retention
from lightness.analysis.correlation import Adequacy, adequacy, factorable_correlations
from lightness.analysis.factors import FactorSolution, factor_analysis
from lightness.commands.analyze.options import Options
from lightness.study import Study

FEWEST_PEOPLE = 20  # unless --factors asks
FEWEST_ILLUSIONS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Structure:
    """The factor analysis. There is no ``solution`` when no factor stands out from noise."""

    correlations: pd.DataFrame
    adequacy: Adequacy
    parallel: retention.Parallel
    map_values: Array
    vss_values: Array
    solution: FactorSolution | None = None
    bootstrap: resampling.Bootstrap | None = None
    factor_counts: pd.Series | None = None

    def __repr__(self) -> str:
        return f"<Structure: KMO {self.adequacy.kmo:.2f}, factors suggested {self.suggested}>"

    @property
    def suggested(self) -> dict[str, int]:
        vss = self.vss_values.round(9)  # of two that tie, the fewer factors win
        return {
            "parallel": self.parallel.factors,
            "map": int(self.map_values.argmin()) + 1,
            "vss": int(vss[:, 0].argmax()) + 1,
            "vss_complexity_2": int(vss[:, 1].argmax()) + 1,
        }


def rarely_measured(table: pd.DataFrame) -> pd.Index:
    """The illusions that most people lack. No factor model takes them."""
    return table.columns[table.isna().mean() > 0.5]


def find_structure(
    table: pd.DataFrame, study: Study, options: Options, notes: list[str]
) -> Structure | None:
    """Factor people x illusions, if they are enough. What a reader should know goes in notes."""
    if options.factors == 0:
        return None
    rare = rarely_measured(table)
    table = table.drop(columns=rare)
    people, illusions = table.shape
    needed = max(FEWEST_PEOPLE, illusions + 2)
    if options.factors is None and people < needed:
        notes.append(f"No factor analysis was tried: it would take at least {needed} people.")
        return None
    if len(rare):
        notes.append(f"Not factored, as most people have no magnitude for them: {listing(rare)}.")
    if options.factors is None and illusions < FEWEST_ILLUSIONS:
        notes.append(f"No factor analysis was tried: it takes {FEWEST_ILLUSIONS} illusions.")
        return None
    return _factored(table, study, options, notes)


def _factored(table: pd.DataFrame, study: Study, options: Options, notes: list[str]) -> Structure:
    matrix = factorable_correlations(table)
    with progress.step("Parallel analysis"):
        found = Structure(
            pd.DataFrame(matrix, pd.Index(table.columns, name="illusion"), table.columns),
            adequacy(matrix, len(table)),
            retention.parallel_analysis(table, seed=options.seed, workers=options.workers),
            retention.minimum_average_partial(matrix),
            retention.very_simple_structure(matrix),
        )
    if len(table) < 5 * table.shape[1]:
        notes.append(
            f"{len(table)} people are few for {table.shape[1]} illusions, so the factors may not "
            "replicate."
        )
    factors = found.parallel.factors if options.factors is None else options.factors
    if factors == 0:
        notes.append(
            "Parallel analysis finds no common factor, so there are no loadings. --factors fits "
            "some anyway."
        )
        return found
    solution = factor_analysis(table, factors, options.rotation, study.groups)
    found = replace(found, solution=solution)
    if solution.heywood:
        notes.append(
            f"Heywood case: the uniqueness of {listing(solution.heywood)} ended at its lower "
            "bound. This often means too many factors, and such loadings should not be trusted."
        )
    if solution.improved_by_restart:
        notes.append(
            "A further start fitted better than the usual one (discrepancy "
            f"{solution.improved_by_restart:.3g} lower) and is reported. R's psych, which has one "
            "start, may differ."
        )
    if not options.bootstrap:
        return found
    draws = options.bootstrap, options.seed, options.workers
    try:
        with progress.step(f"Bootstrap, {options.bootstrap} draws"):
            bootstrap = resampling.bootstrap_factors(table, solution, *draws)
            counts = resampling.bootstrap_factor_counts(table, *draws)
    except resampling.NoIntervals as reason:
        notes.append(str(reason))
        return found
    if bootstrap.failed:
        notes.append(
            f"{bootstrap.failed} of {options.bootstrap} bootstrap draws failed to converge and are "
            "left out."
        )
    if options.bootstrap < 200:
        notes.append(
            f"Intervals from only {options.bootstrap} draws are rough and tend to be too narrow."
        )
    return replace(found, bootstrap=bootstrap, factor_counts=counts)
