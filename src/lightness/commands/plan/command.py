"""``plan``: how many people to recruit, and how often to repeat each trial."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from lightness._util import limits, progress
from lightness._util.errors import InputError
from lightness._util.settings_file import Settings, validated
from lightness.commands.plan import power as tests
from lightness.commands.plan.factors import Measure, factor_table, usual_sizes
from lightness.commands.plan.power import Goal
from lightness.commands.plan.precision import (
    Precision,
    measure_quickly,
    observers_of,
    precision_of,
    with_repetitions,
)
from lightness.commands.plan.result import Aim, SamplePlan
from lightness.experiments.observers import pilot_population
from lightness.report.output import check_results_folder
from lightness.study import StudyLike, load_study
from lightness.tasks.observers import Observers
from lightness.tasks.settings import MOST_REPETITIONS

_DIFFERENCE_BETWEEN_CONDITIONS = 5.0  # a magnitude: 2% of white
_PEOPLE_FOR_SHARES = 4000
_LONGEST_PLAYED = 8  # trials a stimulus; thousands of longer studies would take too long to play


class _Options(Settings):
    sizes: tuple[Annotated[int, Field(ge=2, le=limits.PARTICIPANTS)], ...] = Field(max_length=50)
    repetitions: tuple[Annotated[int, Field(ge=1, le=MOST_REPETITIONS)], ...] = Field(max_length=20)
    difference: float | None = Field(gt=0, le=255)
    group_difference: float | None = Field(gt=0, le=10)
    samples: int = Field(ge=20, le=10_000)
    power: float = Field(gt=0, lt=1)
    seed: int = Field(ge=0)


class _Needs(NamedTuple):
    """What the study needs with one number of repetitions."""

    facts: dict[str, float]
    goals: dict[Aim, Goal]
    effects: pd.DataFrame
    precision: Precision | None = None


def plan(
    study: StudyLike,
    out: str | Path | None = None,
    *,
    sizes: Sequence[int] | None = None,
    repetitions: Sequence[int] | None = None,
    difference: float | None = None,
    group_difference: float | None = None,
    pilot: str | Path | None = None,
    samples: int = 200,
    power: float = 0.8,
    seed: int = 0,
    workers: int | None = None,
) -> SamplePlan:
    """Find how many people and repetitions a study needs.

    Args:
        study: The study to plan.
        out: A folder for the report. Without it nothing is written.
        sizes: Numbers of people to try.
        repetitions: Numbers of repetitions to set beside the study's own.
        difference: The smallest effect that matters: a magnitude, or in forced choice a share's
            distance from 0.5. By default each illusion has its assumed mean, and two conditions
            differ by 5.
        group_difference: Cohen's d between two groups of people, if the study compares groups.
        pilot: The results folder of an earlier analysis, to take means, SDs and loadings from.
        samples: How many studies of each size to simulate.
        power: The chance of success to plan for.
        seed: For the simulations.
        workers: How many cores to use. Results do not depend on it.
    """
    choices = {
        "sizes": () if sizes is None else sorted(set(sizes)),
        "repetitions": () if repetitions is None else list(repetitions),
        "difference": difference,
        "group_difference": group_difference,
        "samples": samples,
        "power": power,
        "seed": seed,
    }
    study, options = load_study(study), validated(_Options, choices, "Options")
    if not study.names("illusion"):
        raise InputError(f"{study.name} has no illusion to plan for.")
    if out is not None:
        check_results_folder(out, SamplePlan.command, [Path(pilot)] if pilot else [])
    observers = observers_of(study)
    if observers.population is None and (pilot or group_difference):
        raise InputError(
            f"--pilot and --group-difference need a task that measures magnitudes, which "
            f"{study.task} does not. Give the effect to plan for with --difference."
        )
    if pilot:
        observers = observers_of(study, pilot_population(study, Path(pilot)))

    own = study.task_settings.repetitions
    usual = (math.ceil(own / 2), 2 * own, *([4 * own] if own < 4 else []))
    counts = sorted({own, *(options.repetitions or (n for n in usual if n <= MOST_REPETITIONS))})
    needs = {
        count: _needs(with_repetitions(observers, count), options)
        for count in progress.track(counts, "Trying numbers of repetitions")
    }
    aim = _main_aim(observers, needs[own])
    if aim == "factors":
        assert observers.population is not None
        tried = options.sizes or usual_sizes(len(study.names("illusion")))
        measure = _measure(observers, needs[own].precision)
        with progress.step("Simulating studies"):
            table = factor_table(observers.population, measure, tried, samples, seed, workers)
    else:
        table = _chances(needs[own].goals[aim], options.sizes)
    rows = [
        each.facts | {name: goal.people for name, goal in each.goals.items()}
        for each in needs.values()
    ]
    if "conditions" in needs[own].goals:
        difference = difference or _DIFFERENCE_BETWEEN_CONDITIONS
    result = SamplePlan(
        study,
        observers.population,
        observers.origin,
        aim,
        table,
        pd.DataFrame(rows, pd.Index(counts, name="repetitions")),
        needs[own].effects.rename_axis("illusion"),
        difference,
        group_difference,
        samples,
        power,
        seed,
    )
    if out is not None:
        result.save(out)
    return result


def _needs(observers: Observers, options: _Options) -> _Needs:
    design, study = observers.design, observers.design.study
    rng = np.random.default_rng([options.seed, design.settings.repetitions])
    facts: dict[str, float] = {"trials": design.n_trials}
    if observers.population is None:
        answers = design.trials_per_condition * study.settings.session.count
        shares = _shares(observers, options.difference, answers, rng)
        samples = max(options.samples, 400)
        goal, effects = tests.shares_goal(shares, answers, options.power, samples, rng)
        return _Needs(facts, {"effects": goal}, effects)

    precision = precision_of(observers, rng)
    errors = precision.error_variance[study.names("illusion")] / precision.visits
    facts["error_sd"] = math.sqrt(errors.median())
    if precision.without_result:
        facts["without_result"] = precision.without_result
    goals: dict[Aim, Goal] = {}
    if options.group_difference:
        goals["groups"] = tests.groups_goal(
            study, precision, options.group_difference, options.power
        )
    if len(tests.sweeps_of(study)):
        difference = options.difference or _DIFFERENCE_BETWEEN_CONDITIONS
        goals["conditions"] = tests.conditions_goal(study, precision, difference, options.power)
    goals["effects"], effects = tests.magnitudes_goal(
        study, precision, options.difference, options.power
    )
    if precision.visits > 1:
        facts["icc"] = tests.retest_icc(study, precision)
        goals["retest"] = tests.retest_goal(facts["icc"], precision.visits, precision.kept)
    return _Needs(facts, goals, effects, precision)


def _shares(
    observers: Observers, difference: float | None, answers: int, rng: np.random.Generator
) -> pd.DataFrame:
    """People x conditions, for all but the controls and fillers that are shown alone."""
    design = observers.design
    conditions = list(dict.fromkeys(trial.condition for block in design.blocks for trial in block))
    if difference is None:
        shares = observers.measure(_PEOPLE_FOR_SHARES, rng).mean(axis=1)
    elif difference < 0.5:
        size = _PEOPLE_FOR_SHARES, len(conditions)
        shares = rng.binomial(answers, 0.5 + difference, size) / answers
    else:
        raise InputError("--difference is here a share's distance from 0.5, so it is under 0.5.")
    others = design.study.names("control", "filler")
    return pd.DataFrame(shares, columns=conditions).drop(columns=others, errors="ignore")


def _main_aim(observers: Observers, needs: _Needs) -> Aim:
    population, first = observers.population, next(iter(needs.goals))
    has_factors = population is not None and population.loadings.shape[1] > 0
    enough_illusions = len(observers.design.study.names("illusion")) >= 3
    return "factors" if first == "effects" and has_factors and enough_illusions else first


def _measure(observers: Observers, precision: Precision | None) -> Measure:
    if precision and observers.design.trials_per_condition > _LONGEST_PLAYED:
        return partial(measure_quickly, observers, precision)
    return lambda people, rng: observers.measure(people, rng).mean(axis=1)


def _chances(goal: Goal, sizes: Sequence[int]) -> pd.DataFrame:
    """The chance of success for each size; by default for sizes around the one that is needed."""
    if goal.chance is None:
        return pd.DataFrame({"success": []}, pd.Index([], name="recruited"))
    needed = tests.MOST_PEOPLE if math.isnan(goal.people) else goal.people
    shares = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2)
    sizes = sizes or sorted({max(round(needed * share), 3) for share in shares})
    return pd.DataFrame({"success": map(goal.chance, sizes)}, pd.Index(sizes, name="recruited"))
