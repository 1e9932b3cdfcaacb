"""``score``: models against people."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lightness._util.errors import InputError
from lightness.commands.analyze.steps import DEFAULT_MODELS
from lightness.report.output import require_results_folder, write_document
from lightness.report.score_report import score_report
from lightness.scoring.basis import basis_for
from lightness.scoring.entrants import Entrant, Models, entrants_for
from lightness.scoring.fbm import Basis, Weighting
from lightness.scoring.phenomena import SAMPLES, phenomena
from lightness.scoring.readings import DefaultReading, reading_for
from lightness.scoring.robustness import DEFAULT_VARIANTS, Variants, sweep
from lightness.scoring.scores import Scores, score_entrants
from lightness.study import StudyLike, load_study


def score(
    study: StudyLike,
    models: Models | None = None,
    out: str | Path | None = None,
    *,
    loadings: str | Path | None = None,
    means: str | Path | None = None,
    weights: Weighting = "paper",
    as_published: bool = False,
    robustness: bool | Variants = False,
    cache: str | Path | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    workers: int | None = None,
) -> Scores:
    """Score models on a study. ``models`` are names as on the command line, or a dict of callables.

    ``robustness`` is True or, for instance, ``{"size_deg": [4, 32], "noise": [0.1]}``. Its results
    are kept in ``cache``, by default within ``out``. ``samples`` is the number of articulated
    figures among Murray's phenomena; 0 leaves the phenomena out.
    """
    reading = reading_for(load_study(study), as_published, seed)
    files = [None if path is None else Path(path) for path in (loadings, means)]
    if out is not None:
        require_results_folder(Path(out), filter(None, files))
    if models is None:
        models = DEFAULT_MODELS[reading.study.task] + ",mir-bp" * _has_phenomena(reading)
    entrants = entrants_for(models, reading)
    scores = _scored(
        entrants, reading, basis_for(reading.study, files[0], files[1], weights), samples
    )
    if robustness:
        variants = robustness if isinstance(robustness, Mapping) else DEFAULT_VARIANTS
        folder = Path(cache) if cache else Path(out) / ".cache" if out else None
        scores = replace(
            scores,
            robustness=sweep(
                entrants, reading, scores.basis.directions, variants, folder, seed, workers
            ),
        )
    if out is not None:
        write_document(score_report(scores, seed), Path(out))
    return scores


def _has_phenomena(reading: DefaultReading) -> bool:
    entry = reading.study.entries.get("simcon")
    return entry is not None and entry.builtin == "murray/simcon"


def _scored(entrants: list[Entrant], reading: DefaultReading, basis: Basis, samples: int) -> Scores:
    if not entrants:
        raise InputError("There is no model to score. Name one with --models.")
    if not 0 <= samples <= 10_000 or reading.seed < 0:
        raise InputError("samples must be from 0 to 10,000, and the seed 0 or more.")
    scores = score_entrants(entrants, reading, basis)
    if samples and _has_phenomena(reading):
        return replace(scores, phenomena=phenomena(entrants, reading, samples, reading.seed))
    return scores
