"""The report of ``plan``."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lightness.report import plan_plots
from lightness.report.document import Document, Plot, Section, Table, number, percent, rounded

if TYPE_CHECKING:
    from lightness.commands.plan.factors import SamplePlan


def plan_report(plan: SamplePlan) -> Document:
    population, table = plan.population, plan.table
    goal = (
        f"a chance of {percent(plan.power)} that parallel analysis finds "
        f"{population.loadings.shape[1]} factors and each has a congruence of {plan.good_congruence} or "
        "more with the true one"
    )
    if plan.recruit is None:
        finding = f"None of these sizes gives {goal}. Try larger --sizes."
    else:
        finding = (
            f"Recruit {plan.recruit}, of whom about {table.at[plan.recruit, 'kept']:.0f} will be "
            f"kept, for {goal}."
        )
    note = (
        f"{population.origin} {percent(population.careless)} of observers are careless and "
        f"{percent(population.extreme)} extreme. Real factors are less clean than made-up ones, "
        "and a pilot's look stronger than they are: take this as a lower bound, and add those who "
        "will not finish."
    )
    shown = rounded(table, {"success_se": "SE", "fbm_width": "FBM width"}).assign(
        Kept=table["kept"].map(partial(number, digits=0))
    )
    caption = (
        f"{plan.samples} studies of each size. Widths are those of 95% intervals; the FBM width is "
        "for a model that is right on a random half."
    )
    plot = Plot("plan", "What each number of people buys.", partial(plan_plots.sample_plan, plan))
    return Document(
        f"How many people for {population.study.name}?",
        "Each simulated sample went through the exclusion rules, parallel analysis and the factor "
        "analysis.",
        [finding],
        [Section("Sample sizes", [plot, Table("plan", table, caption, shown)])],
        [note],
        simulated=True,
        record={
            "recruit": plan.recruit,
            "power": plan.power,
            "samples": plan.samples,
            "seed": plan.seed,
        },
    )
