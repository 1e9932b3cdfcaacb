"""X screenshots of what a real PsychoPy window draws. It runs in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from helpers import LAB_PYTHON
from PIL import Image, ImageGrab

from lightness.experiments.display import display_for
from lightness.experiments.lab.window import Window
from lightness.experiments.layout import Layout
from lightness.experiments.machine import State
from lightness.experiments.scene import coming
from lightness.experiments.schedule import schedule_of
from lightness.study import load_study


def psychopy_frames(environment, study, seed, indices, folder):
    """The first frame of each of these trials. A staircase stays at its start."""
    command = [LAB_PYTHON, __file__, str(study), str(seed), str(folder), *map(str, indices)]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    for index in indices:
        with Image.open(folder / f"{index}.png") as image:
            yield np.asarray(image)


def without_text(frame):
    """The count is at the top left and the prompt at the bottom, both clear of any picture."""
    return frame[round(0.06 * len(frame)) : round(0.91 * len(frame))]


if __name__ == "__main__":
    source, seed, folder, *indices = sys.argv[1:]
    study = load_study(source)
    layout = Layout(study, display_for(study))
    trials = schedule_of(layout.design, int(seed))
    with Window(layout.background, images=layout.images) as window:
        for index in map(int, indices):
            window.events()
            window.show(coming(trials, State("blank", index), window.width, window.height))
            screenshot = ImageGrab.grab(xdisplay=os.environ["DISPLAY"])
            screenshot.save(Path(folder) / f"{index}.png", compress_level=1)
