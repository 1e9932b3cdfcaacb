"""A session that a simulated observer answers, through the real schedule and the real task."""

from collections.abc import Iterator

from lightness.data.schema import Row
from lightness.experiments.machine import trial_row
from lightness.experiments.schedule import Plan
from lightness.tasks.design import Memory
from lightness.tasks.observers import Observer


def simulated_rows(schedule: Plan, observer: Observer) -> Iterator[Row]:
    design = schedule.design
    memory: Memory = {}
    for index, trial in enumerate(schedule.trials):
        row = trial_row(schedule, index, observer(trial, design.start(trial, memory)))
        memory = design.remember(memory, trial, row)
        yield row
