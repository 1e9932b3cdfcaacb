"""What each size of study buys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lightness.report.style import BLUE, GREY, canvas

if TYPE_CHECKING:
    from lightness.commands.plan.result import SamplePlan


def factor_sizes(plan: SamplePlan) -> Figure:
    table = plan.table
    figure, (chance, match, widths) = canvas(9, 3.1, 3, gaps=(0.3, 0))
    chance.axhline(plan.power, color=GREY, linestyle="--")
    chance.plot(table["finds_factors"], "o-", ms=4, label="Right number of factors")
    chance.errorbar(
        table.index,
        table["success"],
        1.96 * table["success_se"],
        fmt="o-",
        ms=4,
        label="... and all well recovered",
    )
    chance.set(ylim=(-0.02, 1.02), title="Chance of finding the factors")
    match.plot(table["congruence"], "o-", ms=4)
    match.set_title("Congruence of the worst factor")
    widths.plot(table["loading_width"], "o-", ms=4, label="Loading")
    widths.plot(table["fbm_width"], "o-", ms=4, label="FBM score")
    widths.set(
        ylim=(0, min(1, 1.1 * table[["loading_width", "fbm_width"]].max().max())),
        title="Width of a 95% interval",
    )
    for ax in (chance, match, widths):
        ax.set_xlabel("People recruited")
        ax.locator_params(nbins=4)
    chance.legend(loc="lower right")
    widths.legend()
    return figure


def sizes(plan: SamplePlan) -> Figure:
    figure, (chance, people) = canvas(7, 3, 2, gaps=(0.3, 0))
    chance.axhline(plan.power, color=GREY, linestyle="--")
    chance.plot(plan.table["success"], "o-", ms=4, color=BLUE)
    chance.set(ylim=(-0.02, 1.02), xlabel="People recruited", title="Chance of success")
    chance.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    needed = plan.repetitions[plan.aim]
    people.plot(needed, "o-", ms=4, color=BLUE)
    people.set(xticks=needed.index, xlabel="Repetitions", title="People to recruit")
    people.set_ylim(0, 1.1 * needed.fillna(1).max())
    people.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return figure
