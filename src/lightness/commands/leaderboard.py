"""``leaderboard``: every model on every published study."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import joblib
import pandas as pd

from lightness._util.errors import InputError, suggestion
from lightness.commands.score import ScoreResult
from lightness.datasets import DATASETS
from lightness.models.saved_maps import SavedMaps
from lightness.report.document import Document
from lightness.report.leaderboard_report import leaderboard_report
from lightness.report.output import check_results_folder
from lightness.report.result import Result
from lightness.scoring.baselines import BASELINES
from lightness.scoring.human_data import human_data
from lightness.scoring.leaderboard import leaderboard_table
from lightness.scoring.named_models import Models, NamedModel, named_models
from lightness.scoring.phenomena import SAMPLES, check_samples, phenomena
from lightness.scoring.presentation import Presentation
from lightness.scoring.running import Runner
from lightness.scoring.scores import score_models
from lightness.study import load_study

_MOST_WORKERS = 4  # each needs up to 1 GB


@dataclass(frozen=True, eq=False)
class Leaderboard(Result, Mapping[str, ScoreResult]):
    """Scores by study. ``table`` is leaderboard.csv."""

    scores: dict[str, ScoreResult]
    command = "leaderboard"

    @property
    def table(self) -> pd.DataFrame:
        return leaderboard_table(self.scores)

    def document(self) -> Document:
        return leaderboard_report(self.scores, self.table)

    def __getitem__(self, study: str) -> ScoreResult:
        return self.scores[study]

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)


def leaderboard(
    models: Models = "all",
    out: str | Path | None = None,
    *,
    studies: Sequence[str] | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    workers: int | None = None,
) -> Leaderboard:
    """Score models and the trivial baselines on the published studies, or on those named.

    Models run in one process a core, or in ``workers`` processes. A callable runs in this process
    unless you give ``workers``.
    """
    check_samples(samples)
    names = [studies] if isinstance(studies, str) else list(studies or DATASETS)
    if unknown := [name for name in names if name not in DATASETS]:
        raise InputError(f"{unknown[0]} is no published study. {suggestion(unknown[0], DATASETS)}")
    if out is not None:
        check_results_folder(out, Leaderboard.command)
    presentations = [Presentation(load_study(name), seed) for name in DATASETS if name in names]
    named = named_models(models, seed=seed)
    named += named_models([rule for rule in BASELINES if rule not in {m.name for m in named}])
    by_study = [[_for_study(model, each.study.name) for model in named] for each in presentations]

    runner = Runner(workers=workers, default_workers=min(joblib.cpu_count(), _MOST_WORKERS))
    results, tested_figures = {}, set()
    for presentation, entered in zip(presentations, by_study, strict=True):
        study = presentation.study
        scores = score_models(entered, presentation, human_data(study), runner)
        figure = (
            study.dataset.phenomena.figure if study.dataset and study.dataset.phenomena else None
        )
        if figure not in tested_figures:  # two experiments of one paper have the same phenomena
            tested_figures.add(figure)
            scores = replace(
                scores,
                phenomena=phenomena(entered, presentation, scores.predictions, runner, samples),
            )
        results[study.name] = ScoreResult(**vars(scores))
    board = Leaderboard(results)
    if out is not None:
        board.save(out)
    return board


def _for_study(model: NamedModel, study: str) -> NamedModel:
    """Two studies may show a figure of one name at different sizes, so each has its own maps."""
    if not isinstance(model.source, SavedMaps):
        return model
    folder = model.source.folder / study
    if not folder.is_dir():
        raise InputError(
            f"{folder} is missing. The leaderboard takes saved maps from one folder a study; "
            "--studies chooses the studies."
        )
    return replace(model, source=SavedMaps(folder))
