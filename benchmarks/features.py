"""Each feature as a command and as a function, at the usual size and at about ten times it."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from measure import API, HERE, command, header, lightness, python, release, row


class Feature(NamedTuple):
    """In ``words`` and ``call``, {0} stands for the size; in ``call``, ``out`` is a new folder.

    Release 0.1 is timed too where it has the feature and can read the inputs.
    """

    name: str
    words: str
    call: str
    sizes: tuple
    in_release: bool = False


def analysis(name, data, sizes, words="", call=""):
    return Feature(
        name,
        f"analyze {data} --models none {words}",
        f"analyze('{data}', out=out, models='none', {call})",
        sizes,
    )


STUDY = "kobayashi-shapiro-1"
PEOPLE, PICTURES = (270, 2700), ("kobayashi-shapiro-2", "pictures-140.toml")
FEATURES = [
    Feature(
        "`simulate`, people",
        f"simulate {STUDY} --participants {{0}}",
        f"simulate('{STUDY}', {{0}}, out)",
        PEOPLE,
        in_release=True,
    ),
    analysis("`analyze`, people", "trials-{0}", PEOPLE),
    analysis(
        "with `--people` and `--confirm`",
        "unmarked-{0}",
        PEOPLE,
        "--people export-{0}.csv --confirm groups",
        "people='export-{0}.csv', confirm='groups'",
    ),
    analysis("forced choice", "choices-{0}", (27, 270)),
    analysis("nulling, 26 illusions", "nulling-{0}", (30, 300)),
    analysis("a sweep of 15 conditions, 3 visits", "sweep-{0}", (6, 60)),
    Feature("`share`, people", "share trials-{0}", "share('trials-{0}', out=out)", PEOPLE),
    Feature(
        "`prolific`, people",
        "prolific export-{0}.csv unmarked-{0}",
        "prolific('export-{0}.csv', 'unmarked-{0}', out=out)",
        PEOPLE,
    ),
    Feature(
        "`stimuli`, 15 and 140 pictures",
        "stimuli {0}",
        "draw_stimuli('{0}', out)",
        PICTURES,
        in_release=True,
    ),
    Feature("`export`, the same", "export {0}", "export('{0}', out)", PICTURES, in_release=True),
    Feature("`score`, the same", "score {0}", "score('{0}', out=out)", PICTURES, in_release=True),
    *(
        Feature(
            f"`apply {model}`, pixels a side",
            f"apply {model} {{0}}.npy",
            f"apply_model('{model}', '{{0}}.npy', out)",
            (1024, 3240),
            in_release=model != "hybrid",
        )
        for model in ("flodog", "highpass", "retinex", "mir", "hybrid")
    ),
    Feature(
        "`score murray-1 --models mir,highpass`, samples",
        "score murray-1 --models mir,highpass --samples {0}",
        "score('murray-1', 'mir,highpass', out, samples={0})",
        (20, 200),
        in_release=True,
    ),
    Feature(
        "`score --models odog --robustness`, 5 and 26 figures",
        "score {0} --models odog --robustness --samples 0",
        "score('{0}', 'odog', out, robustness=True, samples=0)",
        ("murray-2", STUDY),
        in_release=True,
    ),
    Feature(
        "`fit highpass`, 14 and 26 illusions",
        "fit {0} highpass --parameter box_deg=0.5:8",
        "fit('{0}', 'highpass', dict(box_deg=(0.5, 8)), out=out)",
        ("kobayashi-shapiro-2", STUDY),
    ),
    Feature("`compare`", "compare {0} {0}", "compare('{0}', '{0}', out)", ("results",)),
    Feature("`calibrate`", "calibrate --readings {0}", "calibrate(out, '{0}')", ("readings.csv",)),
]


def forget_models_results():
    shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"], "lightness", "models"), ignore_errors=True)


def features(old_python):
    header("Feature", "Sizes", "Command, s", "Python, s", "GB", "Release 0.1's command, s")
    for feature in FEATURES:
        commands, calls, old = [], [], []
        for size in feature.sizes:
            forget_models_results()
            commands.append(lightness(feature.words.format(size)))
            forget_models_results()
            function, out = feature.call.partition("(")[0], tempfile.mkdtemp(dir=".")
            setup = f"{API}import matplotlib.figure\nout = {out!r}\nl.{function}"
            calls.append(python(setup, f"l.{feature.call.format(size)}"))
            if old_python and feature.in_release:
                old.append(release(old_python, feature.words.format(size)))
        columns = [
            [size for size in feature.sizes if isinstance(size, int)],
            [f"{run.seconds:.1f}" for run in commands],
            [f"{run.seconds:.1f}" for run in calls],
            [f"{run.gigabytes:.2f}" for run in commands],
            [f"{run.seconds:.1f}" for run in old],
        ]
        row(feature.name, *(", ".join(map(str, cells)) for cells in columns))
    if os.environ.get("DISPLAY") and (lab_python := os.environ.get("LIGHTNESS_LAB_PYTHON")):
        print(command(lab_python, HERE / "lab_timing.py").output)
