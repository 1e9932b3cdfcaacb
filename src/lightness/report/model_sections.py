"""What a report says about the models."""

from functools import partial

import pandas as pd

from lightness._util.errors import listing
from lightness.report import model_plots
from lightness.report.document import (
    Plot,
    Section,
    Table,
    decimals,
    number,
    percent,
    plural,
    rounded,
    series,
    with_interval,
)
from lightness.report.model_methods import fitted_sentences
from lightness.report.model_panels import panel_plots
from lightness.report.model_tables import (
    beside_published,
    effects_table,
    phenomena_section,
    robustness_section,
    tests_table,
)
from lightness.scoring.effects import by_model
from lightness.scoring.fbm import BIPOLAR_SHARE, chance_scores, poles_of
from lightness.scoring.scores import CONSTANT, Scores

_FBM = (
    "a factor-based model (FBM) score is the share of a factor's loadings that lies on illusions "
    "whose direction the model predicts"
)
_HEADINGS = {
    "count": "Directions right",
    "uniqueness": "Uniqueness of those right",
    "tests_of": "Tests",
    "pairs_of": "Pairs",
}
_two_decimals = partial(with_interval, digits=2)


def model_finding(scores: Scores) -> str:
    sentences = [_directions(scores), _sizes(scores)]
    if scores.differences is not None and len(scores.differences):
        is_clear = scores.differences.drop("uniqueness", level="factor")["excludes_zero"]
        sentences.append(
            f"For each factor, {_FBM}. The 95% interval excludes zero for {is_clear.sum()} of "
            f"{plural(len(is_clear), 'difference')} between two models' scores."
        )
    elif scores.human.score_labels and not scores.human.are_groups:
        sentences.append(f"In the table of scores, {_FBM}.")
    sentences += fitted_sentences(scores)
    if len(partly := scores.effects[scores.effects["effect"].isna()].index.unique("model")):
        sentences.append(
            f"{series(partly)} could not run on every figure (effects.csv says why), which rules "
            "out weighted scores, r and error."
        )
    if scores.robustness is not None and scores.robustness["correct"].notna().any():
        shares = scores.robustness.groupby("model")["correct"].mean().reindex(scores.table.index)
        right = [f"{m} {percent(s) if pd.notna(s) else 'cannot run'}" for m, s in shares.items()]
        sentences.append(f"Variants predicted: {', '.join(right)} (see robustness.csv).")
    return " ".join(filter(None, sentences))


def _directions(scores: Scores) -> str:
    human = scores.human
    if human.sizes_only:
        return ""
    what, columns, kind = "Directions predicted", ["count", "of"], "illusion"
    undetermined = (human.directions == 0).sum()
    scored = len(human.determined)
    if human.choices is not None:
        what, columns = "Tests of figures and pairs passed", ["tests_passed", "tests_of"]
        tests = human.choices[human.choices["is_test"]]
        undetermined, kind = ((tests["direction"] == 0) & ~tests["passes_on_tie"]).sum(), "test"
        scored = len(tests) - undetermined
    if not scored:
        return f"No model is right or wrong, as people's direction is undetermined on every {kind}."
    counts = [
        f"{model} {passed} of {of}" if of else f"{model} cannot run"
        for model, passed, of in scores.table[columns].itertuples()
    ]
    sentence = f"{what}: {', '.join(counts)}."
    if undetermined:
        sentence += (
            f" This leaves out {plural(undetermined, kind)} on which people's direction is "
            "undetermined."
        )
    return sentence


def _sizes(scores: Scores) -> str:
    if scores.sizes is None or scores.table["r"].isna().all():
        return ""
    estimates = scores.sizes.loc[scores.table.index, ["r", "r_low", "r_high"]].dropna()
    if (estimates["r_high"] - estimates["r_low"] == 2).all():  # with three illusions, any r fits
        return ""
    values = ", ".join(f"{model} {_two_decimals(*row)}" for model, *row in estimates.itertuples())
    sentence = f"Correlation (r) of effects with people's magnitudes, with 95% interval: {values}"
    if scores.ceiling and pd.notna(ceiling := scores.ceiling["r"].value):
        sentence += f"; a perfect model would reach about {number(ceiling)}"
    return f"{sentence}."


def score_section(scores: Scores) -> Section:
    human, table, titles = scores.human, scores.table, scores.human.score_labels
    shown = table.dropna(axis="columns", how="all")
    # Each number stands once: r and error have their own table, and tests include the directions.
    shown = shown.drop(columns=["r", "error"], errors="ignore")
    if human.sizes_only or scores.tests is not None:
        shown = shown.drop(columns=["count", "of"])
    shown = rounded(shown, _HEADINGS | titles)
    if scores.intervals is not None:
        for (model, factor), row in scores.intervals.iterrows():
            shown.loc[model, (_HEADINGS | titles)[factor]] = _two_decimals(*row)
    caption = "Model scores."
    if titles:
        kind = "group" if human.are_groups else "FBM"
        caption += f" In the {kind} scores, 1 is every direction right and 0.5 is chance."
    if table["tau"].notna().any():
        caption += " τ is Kendall's τ-b between a model's effects and people's means."
    text = " ".join(filter(None, [scores.what_models_saw, human.description, *_remarks(scores)]))
    section = Section("Models", [text, Table("scores", table, caption, shown)])
    if titles:
        caption = "Scores" if scores.intervals is None else "Scores with 95% intervals"
        caption += ". Tossing a coin scores within the grey band about 95% of the time."
        chance = chance_scores(human.weights)
        draw = partial(model_plots.weighted_scores, table, scores.intervals, chance, titles)
        section.parts.append(Plot("scores", caption, draw))
    if scores.intervals is not None:
        section.parts.append(Table("score_intervals", scores.intervals))
    section.parts += filter(None, [_differences(scores), _published_scores(scores)])
    return section


def _remarks(scores: Scores) -> list[str]:
    human, remarks = scores.human, []
    undetermined = list(human.directions.index[human.directions == 0])
    if undetermined and not human.sizes_only:
        remarks.append(
            f"People's direction is undetermined for {listing(undetermined)}, so no model is right "
            "or wrong there, and the weights are those of the other illusions."
            if human.score_labels
            else f"People's direction is undetermined for {listing(undetermined)}."
        )
    if human.score_labels and not human.are_groups and human.weighting != "paper":
        remarks.append(f"Loadings were {human.weighting} before they were scaled to sum to one.")
    poles = poles_of(human.counted_loadings, human.weighting)
    if bipolar := [pole.factor.replace("_", " ") for pole in poles if pole.sign > 0]:
        remarks.append(
            f"The two poles of {series(bipolar)} are scored apart, as each holds over "
            f"{percent(BIPOLAR_SHARE)} of the loadings and one score for both would fall far "
            "outside 0 to 1."
        )
    weighted = scores.table[list(human.score_labels)]
    if ((weighted < -0.005) | (weighted > 1.005)).any(axis=None):
        remarks.append(
            "A score can pass 0 or 1, because a negative loading counts against a right answer."
        )
    if scores.ceiling and pd.notna(scores.ceiling["tau"].value):
        remarks.append(
            "With this many people, a model that knew the true means would reach about τ = "
            f"{_two_decimals(*scores.ceiling['tau'])}."
        )
    return remarks


def _differences(scores: Scores) -> Table | None:
    differences = scores.differences
    if differences is None or differences.empty:
        return None
    titles = scores.human.score_labels | {"uniqueness": _HEADINGS["uniqueness"]}
    cells = [
        _two_decimals(row.difference, row.low, row.high) + (" *" if row.excludes_zero else "")
        for row in differences.itertuples()
    ]
    shown = pd.Series(cells, differences.index).unstack("factor")[list(titles)]
    caption = (
        "Paired differences between models. * The 95% interval excludes zero; there is no "
        "correction for their number."
    )
    return Table("score_differences", differences, caption, shown.rename(columns=titles))


def _published_scores(scores: Scores) -> Table | None:
    """Its factors come in the order of ours, as far as they share names."""
    dataset, human = scores.study.dataset, scores.human
    if dataset is None or (paper := dataset.model_scores) is None:
        return None
    ours = [human.factor_names.get(name, name) for name in scores.table]
    theirs = list(paper)
    paper = paper[sorted(theirs, key=lambda name: _place(name, ours, theirs))]
    caption = (
        f"The scores published by {dataset.description.authors}, from their observers, loadings "
        "and model settings."
    )
    return Table("published_scores", paper, caption, rounded(paper, _HEADINGS), is_published=True)


def _place(column: str, ours: list[str], theirs: list[str]) -> float:
    """A factor that we lack comes after those that we have."""
    if column in ours:
        return ours.index(column)
    return ours.index("uniqueness") - 1 / (2 + theirs.index(column))


def sizes_table(scores: Scores, name: str = "sizes") -> Table:
    sizes, human = scores.sizes, scores.human
    assert sizes is not None
    error = f"Scaled error ({human.unit})" if human.unit else "Scaled error"
    correlations = sizes[["r", "r_low", "r_high"]].to_numpy()
    errors = sizes[["error", "error_low", "error_high"]].to_numpy()
    cells = {
        "r": [_two_decimals(*row) for row in correlations],
        error: [with_interval(value, low, high, decimals(errors)) for value, low, high in errors],
    }
    shown = pd.DataFrame(cells, sizes.index)
    caption = (
        f"Sizes over {plural(len(human.directions), 'illusion')}, with 95% intervals. The scaled "
        "error is the RMS difference from people's means, once a model's effects are multiplied by "
        "the best factor of zero or more. The two always- rules know only the luminance that "
        f"touches each target, and '{CONSTANT}' gives every illusion the same size."
    )
    if scores.ceiling:
        caption += " The noise ceiling is what the true means would score with this many people."
    else:
        caption += " There is no noise ceiling, which needs the spread over at least four people."
    if (human.orientation < 0).any():
        caption += " Reversed illusions are turned round first, for people and models alike."
    return Table(name, sizes, caption, shown)


def size_section(scores: Scores) -> Section:
    section = Section("Models and the sizes of illusions", [sizes_table(scores)])
    effects = by_model(scores.effects).dropna(axis="columns")
    if effects.shape[1]:
        bars = "" if scores.human.limits is None else ", with its 95% interval"
        caption = (
            f"Each model's effect against people's magnitude{bars}. A model that had every size "
            "right would lie on the dashed line, which starts at zero. There is none if a model's "
            "effects mostly have the wrong sign."
        )
        section.parts.append(Plot("sizes", caption, partial(model_plots.sizes, scores, effects)))
    return section


def effects_section(scores: Scores) -> Section:
    parts = [effects_table(scores), None if scores.tests is None else tests_table(scores)]
    parts.append(beside_published(scores))
    if scores.human.score_labels:
        caption = (
            "What tossing a coin scores, and the share of each score's weight that is negative and "
            "so rewards a wrong answer."
        )
        chance = chance_scores(scores.human.weights)
        shown = rounded(chance).rename(index=scores.human.score_labels)
        parts.append(Table("score_context", chance, caption, shown))
    if scores.tests is None:
        return Section("Models by illusion", [*filter(None, parts)], diagnostic=True)
    return Section("Models on each figure and pair", [*filter(None, parts)])


def model_sections(scores: Scores, panels: bool = False) -> list[Section]:
    """Forced choice always has ``panels``, as in Murray's paper."""
    sections = [score_section(scores)]
    if scores.sizes is not None:
        sections.append(size_section(scores))
    sections.append(effects_section(scores))
    if scores.phenomena is not None:
        sections.append(phenomena_section(scores, scores.phenomena))
    if scores.robustness is not None and len(scores.robustness):
        sections.append(robustness_section(scores.robustness))
    if panels or scores.tests is not None:
        sections.append(Section("What each model makes of each picture", [*panel_plots(scores)]))
    return sections
