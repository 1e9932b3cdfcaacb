"""Scores on several studies as one long table. Nothing is averaged over studies."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from lightness.scoring.scores import CEILING, CONSTANT, Scores

CHANCE = "chance"
COLUMNS = ["model", "study", "measure", "value", "of", "low", "high", "fitted"]


def leaderboard_table(results: Mapping[str, Scores]) -> pd.DataFrame:
    """One row for each model, study and measure. ``of`` is empty for a score that is no count."""
    parts = [
        part.rename_axis("model")
        .reset_index()
        .assign(study=study, measure=measure, fitted=part.index.isin(scores.fitted))
        .reindex(columns=COLUMNS)
        .astype(dict.fromkeys(["value", "of", "low", "high"], float))
        for study, scores in results.items()
        for measure, part in _measures(scores)
    ]
    table = pd.concat(parts, ignore_index=True)
    return table.assign(value=table["value"].mask(table["of"] == 0))


def _measures(scores: Scores) -> Iterator[tuple[str, pd.DataFrame]]:
    table, human = scores.table, scores.human
    if scores.tests is not None:
        for name in ("tests", "pairs"):
            yield name, _counts(table[f"{name}_passed"], table[f"{name}_of"])
    elif not human.sizes_only:
        yield "count", _counts(table["count"], table["of"])
        for group in human.score_labels:
            yield group, _with_row(table[group].to_frame("value"), CHANCE, value=0.5)
    if scores.phenomena is not None:
        shown = scores.phenomena.shown
        yield "phenomena", pd.DataFrame({"value": shown.sum(axis=1), "of": shown.count(axis=1)})
    if scores.sizes is not None:
        for name in ("r", "error"):
            part = scores.sizes[[name, f"{name}_low", f"{name}_high"]]
            part = part.set_axis(["value", "low", "high"], axis="columns")
            yield name, _with_row(part.drop(CONSTANT), CHANCE, value=0) if name == "r" else part
        complete = scores.effects["effect"].notna().groupby("model").all()
        tau = _with_row(table["tau"].where(complete).to_frame("value"), CHANCE, value=0)
        if scores.ceiling:
            tau = _with_row(tau, CEILING, **scores.ceiling["tau"]._asdict())
        yield "tau", tau


def _counts(passed: pd.Series, of: pd.Series) -> pd.DataFrame:
    part = pd.DataFrame({"value": passed, "of": of})
    return _with_row(part, CHANCE, value=np.max(of) / 2, of=np.max(of))


def _with_row(part: pd.DataFrame, name: str, **values: float) -> pd.DataFrame:
    return pd.concat([part, pd.DataFrame(values, [name], dtype=float)])
