"""What a report says about the models."""

from functools import partial

import numpy as np
import pandas as pd

from lightness import published
from lightness._util.arrays import Array
from lightness.report import model_plots as plots
from lightness.report.document import (
    Plot,
    Section,
    Table,
    heading,
    number,
    percent,
    rounded,
    with_interval,
)
from lightness.scoring.context import factor_context
from lightness.scoring.effects import by_model, thumbnail
from lightness.scoring.phenomena import Phenomena
from lightness.scoring.scores import Scores

_AS_IN_MURRAY = {
    "mir": "mir",
    "mir-bp": "mir",
    "odog": "odog",
    "highpass": "highpass",
    "retinex": "retinex",
}


def _mark(passed: float) -> str:
    return "–" if pd.isna(passed) else "✓" if passed else "✗"


def model_finding(scores: Scores) -> str:
    what, columns = "Directions predicted", ["count", "of"]
    if scores.tests is not None:
        what, columns = "Tests of figures and pairs passed", ["tests_passed", "tests_of"]
    rows = scores.table[columns].itertuples()
    counts = [
        f"{model} {passed} of {of}" if of else f"{model} cannot run" for model, passed, of in rows
    ]
    finding = f"{what}: {', '.join(counts)}."
    if scores.differences is not None and len(scores.differences):
        clear = scores.differences.drop("uniqueness", level="factor")["excludes_zero"]
        finding += (
            f" Of {len(clear)} differences between FBM scores, {clear.sum()} have an interval that "
            "excludes zero."
        )
    if len(partly := scores.effects[scores.effects["effect"].isna()].index.unique("model")):
        finding += (
            f" {', '.join(partly)} could not run on every figure (effects.csv says why), which "
            "rules out weighted scores."
        )
    if scores.robustness is not None:
        shares = scores.robustness.groupby("model")["correct"].mean().reindex(scores.table.index)
        right = ", ".join(
            f"{m} {percent(s) if pd.notna(s) else 'cannot run'}" for m, s in shares.items()
        )
        finding += f" Variants predicted: {right} (see robustness.csv)."
    return finding


def score_section(scores: Scores) -> Section:
    basis, table = scores.basis, scores.table
    titles = {factor: basis.labels.get(factor, heading(factor)) for factor in basis.loadings}
    shown = rounded(table.dropna(axis="columns", how="all"), titles)
    if scores.intervals is not None:
        for (model, factor), row in scores.intervals.iterrows():
            shown.loc[model, titles.get(factor, heading(factor))] = with_interval(*row)
    text = f"{scores.reading.description} {basis.description}"
    if titles and basis.weighting != "paper":
        text += f" Loadings were {basis.weighting} before they were scaled to sum to one."
    if scores.ceiling:
        text += (
            " Two halves of the people agree with each other at τ = "
            f"{with_interval(*scores.ceiling.values())}, which is about the best that a model can "
            "reach."
        )
    caption = (
        "Model scores: directions predicted, any weighted scores, and Kendall's τ-b with people's "
        "means."
    )
    section = Section("Models", [text, Table("scores", table, caption, shown)])
    if titles:
        caption = (
            "Scores"
            + " with 95% intervals" * (scores.intervals is not None)
            + ". A coin scores within the grey band 95% of the time."
        )
        section.parts.append(
            Plot(
                "scores",
                caption,
                partial(plots.scores, table, scores.intervals, factor_context(basis), titles),
            )
        )
    if scores.intervals is not None and scores.differences is not None:
        section.parts.append(Table("score_intervals", scores.intervals))
        if len(scores.differences):
            cells = scores.differences.apply(
                lambda r: with_interval(*r.iloc[:3]) + " *" * r["excludes_zero"], axis=1
            )
            shown = cells.unstack("factor")[[*titles, "uniqueness"]].rename(
                columns=titles | {"uniqueness": "Uniqueness"}
            )
            caption = (
                "Paired differences between models. * The 95% interval excludes zero; there is no "
                "correction for their number."
            )
            section.parts.append(Table("score_differences", scores.differences, caption, shown))
    paper = published.model_scores(scores.reading.study.settings.published)
    if paper is not None:
        caption = (
            "Kobayashi & Shapiro's published scores (their Table 7), from their observers, "
            "loadings and model settings."
        )
        section.parts.append(Table("published_scores", paper, caption, is_published=True))
    return section


def effects_section(scores: Scores) -> Section:
    effects, basis = scores.effects, scores.basis
    values, right = by_model(effects), by_model(effects, "correct").astype(float)
    cells = values.map(lambda v: "cannot run" if pd.isna(v) else f"{v:.3g}".replace("-", "−"))
    cells += (
        " " + right.map(_mark).replace("–", "") + by_model(effects, "marginal").map(" †".__mul__)
    )
    if basis.means is not None:
        cells["People"] = basis.means.reindex(cells.index).map(number)
    caption = (
        "Each model's output on the target expected to look lighter, minus the other, in its own "
        "units. ✓ people's direction; ✗ the other, or a tie; † marginal: under 1% of the model's "
        "largest effect."
    )
    section = Section(
        "Models by illusion", [Table("effects", effects, caption, cells, right - 0.5)], True
    )
    if basis.loadings.shape[1]:
        caption = (
            "What tossing a coin scores, and the share of each factor's weight that is negative "
            "and so rewards a wrong answer."
        )
        section.parts.append(Table("score_context", factor_context(basis), caption))
    return section


def figure_tests_section(scores: Scores, tests: pd.DataFrame) -> Section:
    study, shown = scores.reading.study, tests.map(_mark)
    caption = (
        "Single figures, and pairs in which the first effect must be the larger. Only a control "
        "passes on a tie."
    )
    murray = (study.settings.published or "").startswith("murray")
    paper = published.murray_table1().reindex(tests.index)
    if murray:
        for model in filter(_AS_IN_MURRAY.__contains__, tests):
            differs = paper[_AS_IN_MURRAY[model]].notna() & (
                paper[_AS_IN_MURRAY[model]] != tests[model]
            )
            shown[model] += differs.map(" *".__mul__)
        caption += (
            " * Differs from Murray's Table 1, where the models pass "
            f"{', '.join(f'{m} {n:.0f}' for m, n in paper.sum().items())} of {paper.count().max()}."
        )
    names, outputs = list(scores.effects.index.unique("illusion")), published.murray_outputs()
    images: dict[str, list[Array | None]] = {
        "stimulus": [thumbnail(study.stimulus(n).luminance ** (1 / 2.2)) for n in names]
    }
    captions = {"stimulus": [""] * len(names)}
    for model in tests:
        rows = scores.effects.loc[model]
        if any((f"{model} illuminance", name) in scores.maps for name in names):
            images[f"{model} illuminance"] = [
                scores.maps.get((f"{model} illuminance", name)) for name in names
            ]
            captions[f"{model} illuminance"] = captions["stimulus"]
        images[model] = [scores.maps.get((model, name)) for name in names]
        captions[model] = [
            f"{number(row.lighter)}, {number(row.darker)}" for row in rows.itertuples()
        ]
    beside = by_model(scores.effects)
    for model in dict.fromkeys(_AS_IN_MURRAY[m] for m in tests if m in _AS_IN_MURRAY and murray):
        beside[f"published {model}"] = outputs[f"{model}_diff"]
    plot = Plot(
        "panels",
        "Outputs, as in Murray's Figures 5, 6 and 8 to 11, with their means on the lighter and the "
        "darker target. Each has its own grey scale.",
        partial(plots.panels, images, captions, [study.label(name) for name in names]),
    )
    section = Section(
        "Figures and pairs", [Table("tests", tests, caption, shown, tests - 0.5), plot]
    )
    if beside.shape[1] > tests.shape[1]:
        caption = (
            "Effects beside Murray's. His ODOG is the variant that --as-published runs, and his "
            "MIR is one run of mir-bp."
        )
        section.parts.append(Table("effects_beside_published", beside, caption, beside))
    return section


def phenomena_section(phenomena: Phenomena) -> Section:
    caption = (
        "Phenomena shown. The highest luminance should look white; a bright square's output should "
        "fall as it grows; a patch's should fall as the far surround brightens; contrast should "
        "grow with articulation. – cannot be tested."
    )
    shown = phenomena.shown.map(_mark).rename(columns=heading)
    parts = [
        Table("phenomena", phenomena.shown, caption, shown, phenomena.shown - 0.5),
        Table("phenomena_values", phenomena.values),
    ]
    section = Section("Phenomena", [*parts])
    if len(phenomena.values):
        caption = (
            "As in Murray's Figures 7 and 12 to 14, on redrawn glow and articulation stimuli. "
            "Diamonds are his values for MIR."
        )
        section.parts.append(Plot("phenomena", caption, partial(plots.phenomena, phenomena.values)))
    return section


def robustness_section(sweep: pd.DataFrame) -> Section:
    variant = sweep["variant"].map(heading) + sweep["amount"].map(" {:g}".format)
    shares = sweep.pivot_table(
        "correct", variant.rename("variant"), "model", sort=False, dropna=False
    )
    shares.loc["All variants"] = sweep.groupby("model")["correct"].mean()
    caption = (
        "The share of illusions that each model gets right in each variant, of those it can run "
        "on. People were not tested on the variants."
    )
    shares = shares.rename_axis(columns=None)
    summary = Table(
        "robustness", shares, caption, shares.map(percent), np.clip(2 * shares - 1, -1, 1)
    )
    return Section("Robustness", [summary, Table("robustness_effects", sweep)])


def model_sections(scores: Scores) -> list[Section]:
    sections = [score_section(scores), effects_section(scores)]
    if scores.tests is not None:
        sections.append(figure_tests_section(scores, scores.tests))
    if scores.phenomena is not None:
        sections.append(phenomena_section(scores.phenomena))
    if scores.robustness is not None and len(scores.robustness):
        sections.append(robustness_section(scores.robustness))
    return sections
