import csv
import importlib.util
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from lightness.analysis.descriptives import t_tests

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests" / "reference"
SCREEN = (1920, 1200)  # whole CSS pixels at ratios 1, 1.25, 1.5 and 2
# PsychoPy stops at Python 3.12, so its windows may run in another environment than the tests.
LAB_PYTHON = os.environ.get("LIGHTNESS_LAB_PYTHON", sys.executable)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SMALL_STUDY = """
name = "small"
stimuli = [
  { name = "White", builtin = "robinson/WE_thick", group = "a" },
  { name = "Rings", builtin = "robinson/WE_circular1", lighter = 2, group = "a" },
  { name = "Bullseye", builtin = "robinson/bullseye_thin", group = "a" },
  { name = "Sbc", builtin = "robinson/sbc_large", group = "b" },
  { name = "Grating", builtin = "robinson/grating_induction", lighter = 2, group = "b" },
  { name = "Snake", builtin = "redrawn/snake", group = "b" },
  { name = "Filler", builtin = "redrawn/filler", role = "filler" },
]
[session]
blank_s = 0.05
"""


def need(*programs, module=None):
    """Skip, with the reason, where a program is lacking. In CI that is a failure."""
    lacking = [program for program in programs if not shutil.which(program)]
    if module and not importlib.util.find_spec(module):
        lacking.append(f"the Python package {module}")
    if lacking:
        _go_without(", ".join(lacking))


def need_psychopy():
    probe = "import importlib.util as u; raise SystemExit(not u.find_spec('psychopy'))"
    if subprocess.run([LAB_PYTHON, "-c", probe], check=False).returncode:
        _go_without("PsychoPy, in this Python or in the one that LIGHTNESS_LAB_PYTHON names")


def _go_without(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def cli(*arguments, python=sys.executable, **options):
    command = [python, "-m", "lightness", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, encoding="utf-8", **dialect):
    with Path(path).open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def bare_analysis(magnitudes=None, proportions=None, viewing=None):
    """As much of an Analysis as scoring reads, without the time that a real one takes."""
    return SimpleNamespace(
        magnitudes=magnitudes,
        summary=None if magnitudes is None else t_tests(magnitudes),
        choices=None if proportions is None else SimpleNamespace(proportions=proportions),
        recorded_viewing=viewing,
        solution=None,
        structure=None,
        data=SimpleNamespace(simulated=True),
    )
