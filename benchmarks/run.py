"""Time every feature, and the peers that are at hand, in one run. It prints Markdown.

    uv run python benchmarks/run.py [--multyscale CHECKOUT] [--release PYTHON] [--seed N]
                                    [--only peers|jobs|features ...]

PYTHON is that of an environment with lightness 0.1. R's psych is timed if Rscript is on the path,
and the lab window if there is a display and LIGHTNESS_LAB_PYTHON names a Python with PsychoPy.
Inputs are drawn from the seed, which by default is a new one each time.
"""

import argparse
import os
import secrets
import sys
import tempfile
from pathlib import Path

from features import features
from jobs import jobs
from measure import HERE, command, release
from peers import peers

PARTS = ["peers", "jobs", "features"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--multyscale", type=os.path.abspath)
    parser.add_argument("--release", type=os.path.abspath)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    print(f"Seed {options.seed}; {os.cpu_count()} cores. All data are simulated.")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = str(Path("cache").resolve())
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each run would compile the source
        if options.release:  # so that it has compiled its source and cached its pictures
            for study in ("kobayashi-shapiro-1", "kobayashi-shapiro-2", "murray-1", "murray-2"):
                release(options.release, f"score {study} --models highpass --samples 2")
        # In a process of its own: a child's peak memory starts from its parent's.
        command(sys.executable, HERE / "inputs.py", options.seed)
        if "peers" in options.only:
            peers(options.multyscale)
        if "jobs" in options.only:
            jobs(options.release, options.seed)
        if "features" in options.only:
            features(options.release)
