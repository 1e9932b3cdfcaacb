"""The report of ``plan``."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from lightness._util.errors import listing
from lightness.report import plan_plots
from lightness.report.document import (
    Document,
    Plot,
    Section,
    Table,
    number,
    percent,
    plural,
    rounded,
)

if TYPE_CHECKING:
    from lightness.commands.plan.result import Aim, SamplePlan

_AIMS: dict[Aim, str] = {
    "groups": "People to compare groups",
    "conditions": "People to compare conditions",
    "effects": "People to show the effects",
    "retest": "People for the ICC",
}


def plan_report(plan: SamplePlan) -> Document:
    findings = [_factor_finding(plan)] if plan.aim == "factors" else []
    findings += [_finding(plan, aim) for aim in _AIMS if aim in plan.repetitions]
    sections = [_repetitions(plan), _effects(plan)]
    if len(plan.table):
        sections.insert(0, _factor_sizes(plan) if plan.aim == "factors" else _sizes(plan))
    return Document(
        f"How many people for {plan.study.name}?",
        "Worked out from simulated observers. All tests are two-sided, at 0.05.",
        findings,
        sections,
        _notes(plan),
        simulated=True,
        record={
            "aim": plan.aim,
            "recruit": plan.recruit,
            "power": plan.power,
            "difference": plan.difference,
            "group_difference": plan.group_difference,
            "samples": plan.samples,
            "seed": plan.seed,
        },
        label=plan.study.label,
    )


def _factor_finding(plan: SamplePlan) -> str:
    assert plan.population is not None
    goal = (
        f"a chance of {percent(plan.power)} that parallel analysis finds "
        f"{plural(plan.population.loadings.shape[1], 'factor')} and each has a congruence of "
        f"{plan.good_congruence} or more with the true one"
    )
    if plan.recruit is None:
        success = plan.table["success"]
        return (
            f"None of the sizes tried ({listing(success.index)}) gives {goal}. The best chance is "
            f"{percent(success.max())}, with {success.idxmax()} people. Try larger --sizes, more "
            "repetitions, or more illusions in each group."
        )
    kept = plan.table.at[plan.recruit, "kept"]
    return f"Recruit {plan.recruit}, of whom about {kept:.0f} will be kept, for {goal}."


def _finding(plan: SamplePlan, aim: Aim) -> str:
    people, own = plan.people_for(aim), plan.study.task_settings.repetitions
    if people is None:
        most = plan.most_for_effects if aim == "effects" else plan.most_people
        return f"It takes more than {most:,} people {_goal(plan, aim)}."
    start = f"Recruit {people}" if aim == plan.aim else f"It takes {people} people"
    sentence = f"{start} {_goal(plan, aim)}, with {plural(own, 'repetition')}."
    more = [count for count in plan.repetitions.index if count > own]
    if more and (fewer := plan.people_for(aim, more[0])) and fewer < people:
        sentence += f" With {more[0]} repetitions, {fewer} are enough."
    beyond = plan.effects.index[~(plan.effects["people"] <= plan.most_for_effects)]
    if aim == "effects" and len(beyond):
        sentence += f" That leaves out {listing(beyond, 6)}: over {plan.most_for_effects} people."
    return sentence


def _goal(plan: SamplePlan, aim: Aim) -> str:
    chance = f"for a chance of {percent(plan.power)} of"
    if aim == "groups":
        return (
            f"in two equal groups {chance} finding a true difference of d = "
            f"{plan.group_difference:g} in a typical illusion"
        )
    if aim == "conditions":
        return (
            f"{chance} finding a difference of {plan.difference:g} between two levels of a variable"
        )
    if aim == "retest":
        icc = plan.repetitions.at[plan.study.task_settings.repetitions, "icc"]
        return f"for a 95% interval {plan.icc_width} wide around a test-retest ICC of {icc:.2f}"
    return f"{chance} showing even the weakest of the assumed effects"


def _notes(plan: SamplePlan) -> list[str]:
    notes, population = [plan.origin], plan.population
    if population is None:
        if plan.difference:
            notes = [f"Simulated with a share of {0.5 + plan.difference:g} expected answers."]
        notes.append("All simulated observers have the same chances, whereas real ones differ.")
    elif population.careless or population.extreme:
        notes.append(
            f"{percent(population.careless)} of the simulated observers are careless and "
            f"{percent(population.extreme)} extreme. The numbers to recruit allow for them."
        )
    if plan.aim == "factors":
        notes.append(
            "Real factors are less clean than made-up ones, and a pilot's look stronger than they "
            "are."
        )
    if plan.study.settings.session.count > 1:
        notes.append("Simulated people do not change between visits, so a real ICC will be lower.")
    return [*notes, "Take each number as a lower bound, and add those who will not finish."]


def _factor_sizes(plan: SamplePlan) -> Section:
    shown = rounded(plan.table, {"success_se": "SE", "fbm_width": "FBM width"})
    shown["Kept"] = plan.table["kept"].map(partial(number, digits=0))
    caption = (
        f"{plan.samples} studies of each size went through the exclusion rules, parallel analysis "
        "and the factor analysis. Widths are those of 95% intervals. FBM is a model's score on a "
        "factor, here for a model that is right on a random half of the illusions."
    )
    plot = Plot("plan", "What each number of people buys.", partial(plan_plots.factor_sizes, plan))
    return Section("Numbers of people", [plot, Table("plan", plan.table, caption, shown)])


def _sizes(plan: SamplePlan) -> Section:
    caption = "The chance of success in the first aim above, with the study's own repetitions."
    plot = Plot("plan", "What people and repetitions buy.", partial(plan_plots.sizes, plan))
    return Section("Numbers of people", [plot, Table("plan", plan.table, caption)])


def _repetitions(plan: SamplePlan) -> Section:
    table = plan.repetitions
    headings = {"trials": "Trials a visit", "error_sd": "Error of one person's magnitude (SD)"}
    counts = {aim: _whole(table[aim]) for aim in _AIMS if aim in table}
    shown = rounded(table.assign(**counts), headings | {str(a): text for a, text in _AIMS.items()})
    caption = "People to recruit with each value of repetitions in the study file."
    if "without_result" in table:
        caption += " Without result is the share of a visit's magnitudes that cannot be estimated."
    return Section("Numbers of repetitions", [Table("repetitions", table, caption, shown)])


def _effects(plan: SamplePlan) -> Section:
    caption = (
        "The assumed mean, the SD between people as it would be measured, and the people to "
        f"recruit for a chance of {percent(plan.power)} of showing the effect. A dash means that "
        "the effect is too small."
    )
    shown = rounded(plan.effects.assign(people=_whole(plan.effects["people"])))
    return Section("Each effect", [Table("effects", plan.effects, caption, shown)], diagnostic=True)


def _whole(people: pd.Series) -> pd.Series:
    return people.map(partial(number, digits=0))
