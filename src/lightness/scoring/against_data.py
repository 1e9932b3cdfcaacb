"""Models against the people of an analysis."""

from lightness.scoring.fbm import Weighting
from lightness.scoring.human_data import AnalysisLike, of_analysis
from lightness.scoring.named_models import Models, named_models
from lightness.scoring.presentation import Presentation, Viewing
from lightness.scoring.running import Runner
from lightness.scoring.scores import Scores, score_models
from lightness.study import Study

__all__ = ["Models", "Scores", "Viewing", "check_models", "score_against_data"]


def default_models(gives_choices: bool) -> list[str]:
    """Those that the paper behind the task tested."""
    return ["mir", "odog", "highpass", "retinex"] if gives_choices else ["odog", "lodog", "flodog"]


def check_models(study: Study, models: Models | None, as_published: bool = False) -> None:
    """Refuse a wrong name or a broken model now, and not after the analysis."""
    presentation = Presentation(study, as_published=as_published)
    named_models([] if models is None else models, presentation)


def score_against_data(
    study: Study,
    models: Models | None,
    analysis: AnalysisLike,
    weights: Weighting = "paper",
    as_published: bool = False,
    seed: int = 0,
) -> Scores | None:
    presentation = Presentation(study, seed, analysis.recorded_viewing, as_published)
    if models is None:
        models = default_models(gives_choices=analysis.choices is not None)
    named = named_models(models, presentation)
    if not named or not study.names("illusion"):
        return None
    return score_models(named, presentation, of_analysis(study, analysis, weights), Runner())
