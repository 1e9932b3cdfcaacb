"""``simulate``: trial files for simulated observers, with the truth that was planted in them."""

import json
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from lightness._util import limits, progress
from lightness._util.errors import InputError
from lightness._util.writing import Output
from lightness.data.writer import csv_lines, session_path
from lightness.experiments.display import assumed_display
from lightness.experiments.layout import Layout
from lightness.experiments.schedule import SEEDS, schedule_of
from lightness.experiments.simulation import simulated_rows
from lightness.study import StudyLike, load_study

_TRUTH = "simulated_truth.json"


@dataclass(frozen=True, eq=False)
class Simulation:
    """The files, and the truth that was planted in them."""

    files: list[Path]
    kinds: pd.Series  # of observer, by participant
    loadings: pd.DataFrame
    origin: str
    true_magnitudes: pd.DataFrame  # participants x stimuli; empty if the task measures none

    def __repr__(self) -> str:
        return f"{len(self.files)} simulated sessions are in {self.files[0].parent}.\n{self.origin}"


def simulate(
    study: StudyLike,
    participants: int = 270,
    out: str | Path = "lightness-simulated",
    seed: int = 0,
) -> Simulation:
    """Write a trial file for each visit of each simulated observer.

    They replace an earlier simulation in that folder.
    """
    study, folder = load_study(study), Path(out)
    if participants < 1 or seed < 0:
        raise InputError("participants must be 1 or more, and the seed 0 or more.")
    limits.require_at_most(participants, limits.PARTICIPANTS, "The number of participants")
    visits = range(1, study.settings.session.count + 1)
    limits.require_at_most(participants * len(visits), limits.FILES, "The number of sessions")
    digits = max(3, len(str(participants)))
    names = [f"simulated-{number + 1:0{digits}}" for number in range(participants)]
    sessions = [(name, visit) for visit in visits for name in names]
    files = [session_path(folder, name, study.name, visit) for name, visit in sessions]
    output = Output(folder, "simulate")
    output.check([_TRUTH, *(file.name for file in files)])

    layout, rng = Layout(study, assumed_display(study)), np.random.default_rng(seed)
    observers = study.task_definition.observers(layout.design)
    truth = observers.recruit(participants, rng)
    population = observers.population
    simulation = Simulation(
        files,
        pd.Series(truth.kinds, names),
        population.loadings if population else pd.DataFrame(),
        observers.origin,
        pd.DataFrame(truth.magnitudes, names, study.names() if population else []),
    )
    facts = layout.facts() | {"runner": "simulated", "simulated": "1", "pilot": "0"}
    arrivals = chain.from_iterable(observers.visit(truth, rng) for _ in visits)
    with output:
        for number in progress.track(range(len(files)), "Simulating observers"):
            (name, visit), observer = sessions[number], next(arrivals)
            schedule = schedule_of(layout.design, int(rng.integers(SEEDS)))
            own = {
                "participant": name,
                "session": f"simulated-{schedule.seed}-{number}",  # among thousands, seeds recur
                "visit": f"{visit}",
            }
            rows = (facts | own | row for row in simulated_rows(schedule, observer))
            output.write(files[number].name, csv_lines(rows, header=True))
        output.write(_TRUTH, _truth_file(simulation, seed))
    return simulation


def _truth_file(simulation: Simulation, seed: int) -> str:
    truth = {
        "origin": simulation.origin,
        "seed": seed,
        "observers": simulation.kinds.to_dict(),
        "made_up_loadings": simulation.loadings.to_dict(),
        "true_magnitudes": simulation.true_magnitudes.round(4).to_dict(),
    }
    return json.dumps(truth, indent=1)
