"""``leaderboard``: every model on every published study."""

from pathlib import Path

from lightness.commands.score import _scored
from lightness.report.leaderboard_report import leaderboard_report
from lightness.report.output import write_document
from lightness.scoring.basis import basis_for
from lightness.scoring.entrants import BASELINES, Entrant, Models, entrants_for
from lightness.scoring.phenomena import SAMPLES
from lightness.scoring.readings import reading_for
from lightness.scoring.scores import Scores
from lightness.study import load_study


def leaderboard(
    models: Models = "all", out: str | Path | None = None, *, samples: int = SAMPLES, seed: int = 0
) -> dict[str, Scores]:
    """Score models and the trivial baselines on the built-in studies. Returns scores by study."""
    results = {}
    for name in ("kobayashi-shapiro-1", "kobayashi-shapiro-2", "murray-1"):
        reading = reading_for(load_study(name), seed=seed)
        entrants = entrants_for(models, reading)
        entrants += [
            Entrant(*baseline)
            for baseline in BASELINES.items()
            if Entrant(*baseline) not in entrants
        ]
        results[name] = _scored(entrants, reading, basis_for(reading.study), samples)
    if out is not None:
        write_document(leaderboard_report(results, seed), Path(out))
    return results
