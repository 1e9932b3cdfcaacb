"""Run a piece of Python or a command in a fresh process, for its wall time and peak memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
API = "import lightness as l, numpy as np\n"

_TIMER = """
import json, time
times = []
for _ in range({repeats}):
    start = time.perf_counter()
    {statement}
    times.append(time.perf_counter() - start)
print(json.dumps(times))
"""


class Measured(NamedTuple):
    seconds: float
    gigabytes: float
    first_seconds: float
    output: str = ""


def command(*words, **environment) -> Measured:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, words)), stdout=output, stderr=errors, env=os.environ | environment
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(errors.read())
        unit = 1 if sys.platform == "darwin" else 1024
        return Measured(seconds, usage.ru_maxrss * unit / 1e9, seconds, output.read())


def lightness(words: str, **environment) -> Measured:
    """One of our commands, writing to a new folder."""
    out = tempfile.mkdtemp(dir=".")
    return command(sys.executable, "-m", "lightness", *words.split(), "--out", out, **environment)


def release(interpreter: str, words: str, **environment) -> Measured:
    """The same command of release 0.1."""
    arguments = *words.split(), "--out", tempfile.mkdtemp(dir=".")
    return command(interpreter, "-m", "lightness", *arguments, PYTHONPATH="", **environment)


def python(setup: str, statement: str, repeats: int = 1, **environment) -> Measured:
    """``seconds`` is the median of the calls after the first, if there are any."""
    run = command(
        sys.executable,
        "-c",
        setup + _TIMER.format(repeats=repeats, statement=statement),
        **environment,
    )
    first, *later = json.loads(run.output.splitlines()[-1])
    return Measured(sorted(later)[len(later) // 2] if later else first, run.gigabytes, first)


def row(*cells) -> None:
    print(
        "| " + " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells) + " |",
        flush=True,
    )


def header(*cells) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
