"""Write the benchmark's inputs, all simulated or random, to the current folder."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

import lightness

STUDY = "kobayashi-shapiro-1"
SWEEP = """
name = "sweep"
[session]
count = 3
[[stimuli]]
name = "Squares"
stimupy = "stimuli.sbcs.basic_two_sided"
arguments = { visual_size = [8, 16], ppd = 32 }
[stimuli.vary]
target_size = [0.5, 1, 2, 3, 4]
intensity_target = [0.4, 0.5, 0.6]
"""


def images(rng):
    for side in (1024, 3240):  # ten times the pixels
        picture = np.full((side, side), 0.5)
        for top, left, high, wide in rng.integers(4, [side, side, side // 4, side // 4], (80, 4)):
            picture[top : top + high, left : left + wide] = rng.random()
        np.save(f"{side}.npy", 3 + 86 * picture)


def own_pictures(name, count, side, rng):
    """A study of random checks, with two grey targets."""
    mask = np.zeros((side, side), np.uint8)
    mask[480:544, 200:264], mask[480:544, 760:824] = 1, 2
    Image.fromarray(mask).save(f"{name}.png")
    entries = []
    for i in range(count):
        checks = Image.fromarray(rng.integers(256, size=(32, 32), dtype=np.uint8))
        picture = np.array(checks.resize((side, side), Image.Resampling.NEAREST))
        picture[mask > 0] = 186
        Image.fromarray(picture).save(f"{name}-{i}.png")
        entries.append(f'name = "own{i}"\nimage = "{name}-{i}.png"\nmask = "{name}.png"\n')
    write_study(name, entries)


def write_study(name, entries):
    stimuli = "".join(f"[[stimuli]]\n{entry}" for entry in entries)
    Path(f"{name}.toml").write_text(f'name = "{name}"\n{stimuli}')


def sessions(seed, rng):
    for people in (270, 2700):
        ids = lightness.simulate(STUDY, people, f"trials-{people}", seed).kinds.index
        export = {
            "Participant id": ids.str.replace("simulated-", "p"),
            "Status": "AWAITING REVIEW",
            "Age": rng.integers(18, 70, people),
            "Sex": rng.choice(["Female", "Male"], people),
        }
        pd.DataFrame(export).to_csv(f"export-{people}.csv", index=False)
        Path(f"unmarked-{people}").mkdir()  # payment refuses files that say they are simulated
        for path in Path(f"trials-{people}").glob("*.csv"):
            text = path.read_text().replace(",simulated,1,", ",lab,0,").replace("simulated-", "p")
            Path(f"unmarked-{people}", path.name).write_text(text)
        lightness.simulate("murray-1", people // 10, f"choices-{people // 10}", seed)

    nulling = lightness.new_study("nulling", STUDY)
    text = nulling.read_text().replace('task = "adjustment"\n', "")
    nulling.write_text(f'task = "nulling"\n{text}\n[nulling]\nmethod = "staircase"\n')
    Path("sweep.toml").write_text(SWEEP)
    for study, name, sizes in ((nulling, "nulling", (30, 300)), ("sweep.toml", "sweep", (6, 60))):
        for people in sizes:
            lightness.simulate(study, people, f"{name}-{people}", seed)


def make_inputs(seed):
    rng = np.random.default_rng(seed)
    images(rng)
    sessions(seed, rng)
    own_pictures("pictures-140", 140, 1024, rng)
    own_pictures("pictures-3240", 2, 3240, rng)
    write_study("groups-140", [f'name = "i{i}"\ngroup = "g{i % 3}"\n' for i in range(140)])
    table = lightness.analyze("trials-270", out="results", models="none").magnitudes
    table.drop(columns="WE_howe").head(219).to_csv("table.csv", index=False)
    codes = np.arange(0, 256, 15)
    readings = pd.DataFrame({"grey_code": codes, "luminance": 0.4 + 110 * (codes / 255) ** 2.3})
    readings.to_csv("readings.csv", index=False)
    for model in ("mir", "mir-bp", "hybrid", "domijan", "biwam", "flodog"):  # numba compiles once
        lightness.check_model(lightness.get_model(model))


if __name__ == "__main__":
    make_inputs(int(sys.argv[1]))
