"""Simulated sessions, which go through the real schedule and the real writer."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness import published
from lightness._util import limits, progress
from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness._util.text import file_stem
from lightness.data.schema import Row
from lightness.data.writer import TrialFile, prepare_folder, session_path
from lightness.experiments.display import assumed_display
from lightness.experiments.layout import Layout
from lightness.experiments.machine import setting_columns, trial_row
from lightness.experiments.observers import published_population
from lightness.experiments.schedule import SEEDS, Plan, schedule
from lightness.stimuli.stimulus import TARGETS
from lightness.study import StudyLike, load_study
from lightness.study.settings import condition_name

_TRUTH = "simulated_truth.json"
_TYPICAL_PROPORTION = 0.8  # for a figure or pair with no published value


class Simulation(NamedTuple):
    """The files, and the truth that was planted in them."""

    files: list[Path]
    kinds: pd.Series  # of observer, by participant
    loadings: pd.DataFrame
    origin: str


def simulate(
    study: StudyLike,
    participants: int = 270,
    out: str | Path = "lightness-simulated",
    seed: int = 0,
) -> Simulation:
    """Write one trial file for each simulated observer, in place of an earlier simulation's."""
    study, folder = load_study(study), Path(out)
    if participants < 1 or seed < 0:
        raise InputError("participants must be 1 or more, and the seed 0 or more.")
    limits.require_at_most(participants, limits.PARTICIPANTS, "The number of participants")
    layout, rng = Layout(study, assumed_display(study)), np.random.default_rng(seed)
    if study.task == "adjustment":
        population = published_population(study)
        settings, kinds = population.draw(participants, rng)
        loadings, origin = population.loadings, population.origin
    else:
        proportions = published.proportions(study.settings.published)
        chances = {} if proportions is None else proportions.to_dict()
        kinds, loadings = np.full(participants, "ordinary"), pd.DataFrame()
        origin = (
            f"Simulated from the published proportions, or {_TYPICAL_PROPORTION} if there is none."
        )

    facts = layout.facts() | {"runner": "simulated", "simulated": "1", "pilot": "0"}
    names = [f"simulated-{i + 1:0{max(3, len(str(participants)))}}" for i in range(participants)]
    files = [session_path(folder, name, study.name) for name in names]
    _make_room(folder, study.name)
    for i in progress.track(range(participants), "Simulating observers"):
        plan = schedule(study, int(rng.integers(SEEDS)))
        answers = (
            _settings(plan, settings[i])
            if study.task == "adjustment"
            else _choices(plan, chances, rng)
        )
        own = facts | {"participant": names[i], "session": f"simulated-{plan.seed}"}
        rows = [own | layout.with_code(trial_row(plan, k, a)) for k, a in enumerate(answers)]
        TrialFile(files[i]).append(rows)
    simulation = Simulation(files, pd.Series(kinds, names), loadings, origin)
    truth = {"origin": origin, "seed": seed, "observers": simulation.kinds.to_dict()}
    (folder / _TRUTH).write_text(
        json.dumps(truth | {"made_up_loadings": loadings.to_dict()}, indent=1)
    )
    return simulation


def _make_room(folder: Path, study: str) -> None:
    prepare_folder(folder)
    earlier = [TrialFile(path) for path in folder.glob(f"simulated-*_{file_stem(study)}.csv")]
    for file in earlier:
        if any(row["simulated"] != "1" for row in file.rows):
            raise InputError(f"{file.path} holds a real session. Choose another folder with --out.")
    for file in earlier:
        file.path.unlink()


def _settings(plan: Plan, settings: Array) -> Iterator[Row]:
    study = plan.design.study
    stimuli, rotations = study.names(), study.settings.adjustment.rotations
    given: Counter[tuple[int, int, int]] = Counter()
    for index, trial in enumerate(plan.trials):
        cell = (
            stimuli.index(trial.stimulus),
            rotations.index(trial.rotation),
            TARGETS.index(trial.target),
        )
        yield setting_columns(
            plan, index, trial.start if trial.practice else settings[cell][given[cell]]
        )
        given[cell] += not trial.practice


def _choices(plan: Plan, chances: dict[str, float], rng: np.random.Generator) -> Iterator[Row]:
    for trial in plan.trials:
        share = chances.get(condition_name(trial.stimulus, trial.comparison), _TYPICAL_PROPORTION)
        same = share * (1 - share)  # made up: most often where people are least sure
        other = "left" if trial.expected_side == "right" else "right"
        odds = [share - same / 2, same, 1 - share - same / 2]
        yield {"response": (trial.expected_side, "same", other)[rng.choice(3, p=odds)]}
