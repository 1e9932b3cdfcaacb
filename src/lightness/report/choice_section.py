"""What a report says about forced choices."""

from functools import partial

import pandas as pd

from lightness.analysis.choices import Choices
from lightness.report import people_plots
from lightness.report.document import (
    Plot,
    Section,
    Table,
    number,
    plural,
    rounded,
    with_interval,
)
from lightness.report.paper import Paper
from lightness.study import Study

_VERDICTS = {1: "above", -1: "below", 0: "undetermined"}


def choice_findings(choices: Choices, study: Study) -> list[str]:
    table, bias = choices.proportions, choices.side_bias
    total = plural(len(table), "figure")
    if len(table) > len(study.names()):
        total += " and pairs"
    if table["low"].isna().all():
        return [
            f"The expected answer was the more frequent for {(table['proportion'] > 0.5).sum()} of "
            f"{total}. One person gives no interval or test."
        ]
    above, below = ((table["direction"] == way).sum() for way in (1, -1))
    text = (
        f"The expected answer is above chance for {above} of {total}, by its 95% interval (not "
        "corrected for their number)."
    )
    if below:
        text += f" It is below chance for {below}."
    share = with_interval(bias["proportion"], bias["low"], bias["high"], 2)
    side = {1: "People favoured the left", -1: "People favoured the right", 0: "No side bias shows"}
    return [text, f"{side[bias['direction']]}: the share of 'left' is {share}."]


def choice_section(choices: Choices, study: Study, paper: Paper | None) -> Section:
    table, published = choices.proportions, paper.proportions if paper else None
    names = [name if name in study.entries else name.replace(">", " > ") for name in table.index]
    labels = [study.label(name) for name in names]
    shares = table[["proportion", "low", "high"]].to_numpy()
    shown = pd.DataFrame(
        {
            "Share": [with_interval(share, low, high, 2) for share, low, high in shares],
            "Against chance": table["direction"].map(_VERDICTS),
        }
    ).join(rounded(table[["n", "answers"]], {"n": "People"}))
    if paper and published is not None:
        table = table.assign(published=published)
        shown[paper.authors] = table["published"].map(number)
    text = (
        "The expected answer names the target that should look lighter, or in a pair the figure "
        "that should have the stronger illusion. 'Same' counts half, so chance is 0.5."
    )
    caption = (
        "The share of expected answers with its 95% interval, which allows for the number of "
        "people and how much they differ. proportions.csv also has t and sign tests."
    )
    singles = len(study.names())
    layout = " Single figures are above the dashed line, and pairs below."
    plot = Plot(
        "proportions",
        "The share of expected answers." + (layout if singles < len(table) else ""),
        partial(people_plots.proportions, table, published, labels, singles),
        is_main=True,
    )
    shown = shown.set_axis(pd.Index(names, name="figure"))
    parts: list[str | Table | Plot] = [text, plot, Table("proportions", table, caption, shown)]
    return Section("How often people gave the expected answer", parts)
