"""What a report says about the models on each figure, pair, phenomenon and variant."""

from functools import partial

import numpy as np
import pandas as pd

from lightness.report import model_plots
from lightness.report.document import Plot, Section, Table, heading, percent, with_interval
from lightness.scoring.effects import MARGINAL, by_model
from lightness.scoring.figure_tests import margins
from lightness.scoring.phenomena import LEAST_CHANGE, WHITE, Phenomena
from lightness.scoring.scores import Scores

_DIRECTIONS = {1: "as expected", -1: "reversed", 0: "undetermined"}


def _mark(passed: float) -> str:
    if pd.isna(passed):
        return ""
    return " ✓" if passed else " ✗"


def _where(flags: pd.DataFrame, text: str) -> pd.DataFrame:
    return flags.map(lambda flag: text if flag else "")


def _effect_cells(values: pd.DataFrame) -> pd.DataFrame:
    return values.map(lambda v: "cannot run" if pd.isna(v) else f"{v + 0:.3g}".replace("-", "−"))


def effects_table(scores: Scores, name: str = "effects") -> Table:
    """With forced choice it is a data file only, as ``tests_table`` shows the same."""
    effects, human = scores.effects, scores.human
    if scores.tests is not None:
        return Table(name, effects)
    right = by_model(effects, "correct").astype(float)
    cells = _effect_cells(by_model(effects)) + right.map(_mark)
    cells += _where(by_model(effects, "marginal"), " †")
    caption = "Each model's output on the target expected to look lighter, minus the other's, in "
    caption += "the model's own units."
    if not human.sizes_only:
        caption += " ✓ people's direction; ✗ the other, or a tie; no mark where people's direction "
        caption += "is undetermined."
    caption += f" † Under {percent(MARGINAL)} of the model's largest effect."
    if human.means is not None:
        people = human.means.to_frame().join(human.limits if human.limits is not None else [])
        people = people.reindex(columns=[people.columns[0], "low", "high"])
        title = f"People's mean ({human.unit})" if human.unit else "People's mean"
        cells[title] = pd.Series([with_interval(*row) for row in people.to_numpy()], people.index)
    if groups := scores.study.groups:
        cells["Illusion's group"] = [groups.get(illusion, "") for illusion in cells.index]
    return Table(name, effects, caption, cells.rename_axis(columns=None), right - 0.5)


def tests_table(scores: Scores, name: str = "tests") -> Table:
    tests, choices = scores.tests, scores.human.choices
    assert tests is not None and choices is not None
    verdicts = tests.reindex(choices.index)
    cells = _effect_cells(margins(scores.effects, choices)) + verdicts.map(_mark)
    caption = (
        "Each model's effect on a figure, in its own units; for a pair, the first effect minus the "
        "second. ✓ people's direction; ✗ the other, or a tie; no mark where people's direction is "
        "undetermined."
    )
    dataset = scores.study.dataset
    if dataset and choices["passes_on_tie"].any():
        caption += (
            f" The exception is the controls: by the rule of {dataset.description.authors}, they "
            "pass unless the effect is negative."
        )
    if dataset and dataset.model_tests is not None and scores.human.dataset:
        paper = dataset.model_tests.reindex(cells.index)
        theirs = paper.reindex(columns=[dataset.model_names.get(model) for model in cells])
        theirs = theirs.set_axis(cells.columns, axis="columns").where(verdicts.notna())
        cells += _where(theirs.notna() & (theirs != verdicts), " *")
        passed = ", ".join(f"{model} {count}" for model, count in dataset.model_tests.sum().items())
        caption += (
            f" * The paper's verdict differs. Its models passed: {passed}, of "
            f"{len(dataset.model_tests)}."
        )
    is_measured = "proportion" in choices or scores.human.dataset
    title = "People's direction" if is_measured else "Direction assumed"
    cells[title] = choices["direction"].map(_DIRECTIONS)
    if "proportion" in choices:
        shares = choices[["proportion", "low", "high"]].to_numpy()
        cells["Share of expected answers"] = [with_interval(*row) for row in shares]
    return Table(
        name, tests, caption, cells.rename_axis(index="test", columns=None), verdicts - 0.5
    )


def beside_published(scores: Scores) -> Table | None:
    """Our models' effects beside those that the paper gives for its own runs."""
    dataset, table = scores.study.dataset, by_model(scores.effects)
    if dataset is None or (outputs := dataset.model_outputs) is None:
        return None
    names = dict.fromkeys(dataset.model_names[m] for m in table if m in dataset.model_names)
    for name in names:
        table[f"published {name}"] = outputs[f"{name}_diff"]
    if not names or not table.index.isin(outputs.index).any():
        return None
    caption = (
        f"Effects beside those of {dataset.description.authors}, whose settings and units may "
        "differ from ours."
    )
    shown = _effect_cells(table).where(table.notna(), "–").rename_axis(columns=None)
    return Table("effects_beside_published", table, caption, shown)


def phenomena_section(scores: Scores, phenomena: Phenomena) -> Section:
    caption = (
        f"Phenomena shown. The highest luminance should get a reflectance of {WHITE[0]} to "
        f"{WHITE[1]}. A bright square's output should fall as it grows (glow), a patch's should "
        "fall as the far surround brightens (codetermination), and contrast should grow with "
        "articulation. Each cell gives the whole change as a share of the largest value. It must "
        f"exceed {percent(LEAST_CHANGE)} in the right direction, with no step back of that size. "
        "– cannot be tested."
    )
    changes = phenomena.changes.map(
        lambda share: "" if pd.isna(share) else f"{round(share, 3) + 0:+.1%}"
    )
    cells = changes.reindex(columns=phenomena.shown.columns, fill_value="")
    cells = (cells + phenomena.shown.map(_mark)).map(lambda c: c.strip().replace("-", "−") or "–")
    shown = cells.rename(columns=heading)
    parts: list[str | Table | Plot] = [
        Table("phenomena", phenomena.shown, caption, shown, phenomena.shown - 0.5),
        Table("phenomena_values", phenomena.values),
    ]
    dataset = scores.study.dataset
    if len(phenomena.values) and dataset and dataset.phenomena:
        theirs = dataset.phenomena.values
        published = {ours: theirs.get(name, {}) for ours, name in dataset.model_names.items()}
        caption = (
            "Each model's output in the four tests, on redrawn glow and articulation stimuli. "
            f"Diamonds are the values of {dataset.description.authors}."
        )
        draw = partial(model_plots.phenomena, phenomena.values, published)
        parts.append(Plot("phenomena", caption, draw))
    return Section("Glow, codetermination and other phenomena", parts)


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
    shades = np.clip(2 * shares - 1, -1, 1)
    summary = Table("robustness", shares, caption, shares.map(percent), shades)
    return Section("Models on changed pictures", [summary, Table("robustness_effects", sweep)])
