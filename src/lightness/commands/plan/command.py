"""``plan``: how many people to recruit."""

from collections.abc import Sequence
from pathlib import Path

from lightness._util.errors import InputError
from lightness.commands.plan.factors import SamplePlan, plan_sizes
from lightness.experiments.observers import pilot_population, published_population
from lightness.report.output import require_results_folder, write_document
from lightness.report.plan_report import plan_report
from lightness.study import StudyLike, load_study

_PEOPLE_FOR_EACH_ILLUSION = (3, 5, 7, 10, 13, 16, 20)


def plan(
    study: StudyLike,
    out: str | Path | None = None,
    *,
    sizes: Sequence[int] | None = None,
    pilot: str | Path | None = None,
    samples: int = 200,
    power: float = 0.8,
    seed: int = 0,
    workers: int | None = None,
) -> SamplePlan:
    """Simulate the analysis at several numbers of people. ``pilot`` is a results folder."""
    study = load_study(study)
    if study.task != "adjustment":
        raise InputError(
            f"plan is for finding factors, which needs an adjustment study. {study.name} is forced "
            "choice."
        )
    if out is not None and pilot is not None:
        require_results_folder(Path(out), [Path(pilot)])
    population = pilot_population(study, Path(pilot)) if pilot else published_population(study)
    items = max(len(study.names("illusion")), 14)
    sizes = sizes or [10 * round(items * each / 10 + 0.49) for each in _PEOPLE_FOR_EACH_ILLUSION]
    result = plan_sizes(population, sizes, samples, power, seed, workers)
    if out is not None:
        write_document(plan_report(result), Path(out))
    return result
