import os
import subprocess

import pytest
from helpers import SCREEN, SMALL_STUDY, need, need_psychopy

import lightness


@pytest.fixture(scope="session")
def small_study(tmp_path_factory):
    """Six illusions in two groups and the filler: 28 trials, with a short blank."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "study.toml").write_text(SMALL_STUDY)
    return lightness.load_study(folder)


@pytest.fixture(scope="session")
def experiment1(tmp_path_factory):
    return lightness.simulate(
        "kobayashi-shapiro-1", 270, tmp_path_factory.mktemp("simulated"), seed=1
    )


@pytest.fixture(scope="session")
def x_display(tmp_path_factory):
    """The environment for a PsychoPy process on a virtual screen of its own."""
    need("Xvfb", "xdotool")
    need_psychopy()
    read, write = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write),
        "-screen",
        "0",
        "{}x{}x24".format(*SCREEN),
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        with os.fdopen(read) as pipe:
            number = pipe.readline().strip()
        yield os.environ | {
            "DISPLAY": f":{number}",
            "HOME": str(tmp_path_factory.mktemp("home")),
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache")),  # noqa: PTH111
            "PSYCHOPYNOPACKAGES": "1",
        }
        server.terminate()
