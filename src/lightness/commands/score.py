"""``score``: models against people."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lightness._util.errors import InputError
from lightness.report.document import Document
from lightness.report.output import check_results_folder
from lightness.report.result import Result
from lightness.scoring.against_data import default_models
from lightness.scoring.cache import default_folder
from lightness.scoring.fbm import Weighting
from lightness.scoring.human_data import Loadings, Means, human_data, recorded_viewing
from lightness.scoring.named_models import Models, named_models
from lightness.scoring.phenomena import SAMPLES, check_samples, contrast_figure, phenomena
from lightness.scoring.presentation import Presentation
from lightness.scoring.robustness import DEFAULT_VARIANTS, Variants, check_variants, sweep
from lightness.scoring.running import Runner
from lightness.scoring.scores import Scores, score_models
from lightness.study import StudyLike, load_study


@dataclass(frozen=True, eq=False)
class ScoreResult(Result, Scores):
    """``Scores`` with their report."""

    command = "score"

    def document(self) -> Document:
        from lightness.report.score_report import score_report

        return score_report(self)


def score(
    study: StudyLike,
    models: Models | None = None,
    out: str | Path | None = None,
    *,
    loadings: Loadings | None = None,
    means: Means | None = None,
    weights: Weighting = "paper",
    as_published: bool = False,
    robustness: bool | Variants = False,
    cache: str | Path | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    workers: int | None = None,
) -> ScoreResult:
    """Score models on a study.

    ``models`` are words as on the command line, callables, a list of either, or a dict that names
    them. ``loadings`` and ``means`` are each a file, a results folder, an analysis or a table.
    ``robustness`` is True or, for instance, ``{"size_deg": [4, 32], "noise": [0.1]}``. The results
    of built-in models are kept in ``cache``, by default the user's cache folder. ``samples`` is the
    number of articulated figures among Murray's phenomena; 0 leaves the phenomena out.
    """
    study = load_study(study)
    variants = robustness if isinstance(robustness, Mapping) else DEFAULT_VARIANTS
    check_variants(variants)
    check_samples(samples)
    if out is not None:
        files = [Path(given) for given in (loadings, means) if isinstance(given, str | Path)]
        check_results_folder(out, ScoreResult.command, files)
    human = human_data(study, means, loadings, weights)
    presentation = Presentation(study, seed, recorded_viewing(means, loadings), as_published)
    if models is None:
        models = default_models(gives_choices=human.choices is not None)
        if contrast_figure(study):
            models.append("mir-bp")
    named = named_models(models, presentation)
    if not named:
        raise InputError("There is no model to score. Name one with --models.")

    runner = Runner(default_folder() if cache is None else Path(cache).resolve(), workers)
    scores = score_models(named, presentation, human, runner)
    scores = replace(
        scores, phenomena=phenomena(named, presentation, scores.predictions, runner, samples)
    )
    if robustness:
        swept = sweep(named, presentation, human.directions, variants, runner)
        scores = replace(scores, robustness=swept)
    result = ScoreResult(**vars(scores))
    if out is not None:
        result.save(out)
    return result
