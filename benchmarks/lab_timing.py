"""Is the next trial ready within the 0.5 s blank, and does a wheel step resample nothing?

    xvfb-run -s "-screen 0 3840x2160x24" LAB_PYTHON benchmarks/lab_timing.py

LAB_PYTHON is one that has PsychoPy.
Readying a trial is saving the last row, drawing the blank and preparing the next pictures.
"""

import tempfile
import time
from pathlib import Path
from unittest import mock

from measure import header, row

import lightness
from lightness.experiments.lab import window as shell
from lightness.experiments.lab.session import LabSession
from lightness.experiments.layout import Layout
from lightness.experiments.scene import coming, scene
from lightness.tasks.design import Event


def timings(size, folder):
    layout = Layout(lightness.load_study("kobayashi-shapiro-1"), lightness.Display())
    session = LabSession(layout, f"timing-{size[1]}", folder, pilot=True)
    session.use_screen(*size)
    ready, steps, resampled = [], [], 0
    with shell.Window(layout.background, size=size, images=layout.images) as window:

        def show(kind, amount=0):
            session.handle(Event(kind, 1000 * len(ready), amount))
            window.show(scene(session.schedule, session.state, *size))

        show("yes")
        while len(ready) < len(session.schedule.trials):
            start = time.perf_counter()
            show("space")
            if session.state.screen == "blank":
                window.prepare(coming(session.schedule, session.state, *size))
                ready.append(time.perf_counter() - start)
                with mock.patch.object(shell, "resample", wraps=shell.resample) as spy:
                    show("tick")
                    start = time.perf_counter()
                    show("wheel", 1)
                    steps.append(time.perf_counter() - start)
                resampled += spy.call_count
    return sorted(ready)[len(ready) // 2], max(ready), sorted(steps)[len(steps) // 2], resampled


if __name__ == "__main__":
    header(
        "Screen",
        "Next trial ready, median s",
        "Worst s",
        "Wheel step, s",
        "Images resampled in a trial",
    )
    with tempfile.TemporaryDirectory() as folder:
        for size in ((1920, 1080), (3840, 2160)):
            row("{} x {}".format(*size), *timings(size, Path(folder)))
