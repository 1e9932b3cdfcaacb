"""Ours against multyscale, R's psych and dense belief propagation."""

import shutil
import sys

from measure import API, HERE, command, header, lightness, python, row

R_STEPS = """
suppressMessages(library(psych)); x <- read.csv("table.csv")
parallel <- function() fa.parallel(x, fm="ml", fa="fa", n.iter=1000, quant=.95, plot=FALSE)
a <- system.time(capture.output(parallel()))
b <- system.time(for (i in 1:1000)
    fa(x[sample(nrow(x), replace=TRUE), ], 3, fm="ml", rotate="varimax"))
cat(a[[3]], b[[3]])
"""
# Models remember their work on the last image, so each timed call gets a new one.
IMAGES = "images = iter([np.roll(np.load('1024.npy'), 37 * i, 1) for i in range(8)])\n"
EACH_MODEL = "image = next(images); [model(image, 64) for model in models]"


def versus(work, ours, gigabytes, peer, theirs):
    row(work, ours, gigabytes, peer, theirs or "not at hand", theirs / ours if theirs else "")


def peers(multyscale):
    header("Work", "Ours, s", "GB", "Against", "Theirs, s", "Times as fast")
    filter_models(multyscale)
    murrays_grids()
    statistics()
    ours, pandas = (
        sorted(command(sys.executable, *words) for _ in range(5))[2]
        for words in (("-m", "lightness", "--help"), ("-c", "import pandas"))
    )
    versus("`lightness --help`", ours.seconds, ours.gigabytes, "importing pandas", pandas.seconds)


def filter_models(multyscale):
    applying = building = flodog = 0.0
    for name in ("ODOG", "LODOG", "FLODOG") if multyscale else ():
        setup = (
            "import numpy as np, multyscale.models as m\nimage = np.load('1024.npy')\n"
            f"build = lambda: m.{name}_RHS2007(image.shape, (-8, 8, -8, 8))\n"
        )
        last = python(setup + "model = build()", "model.apply(image)", PYTHONPATH=multyscale)
        applying, flodog = applying + last.seconds, last.seconds
        building += python(setup, "build()", PYTHONPATH=multyscale).seconds

    for path, option in (("", ""), (", exact path", ", exact=True")):
        models = f"models = [l.get_model(name{option}) for name in ('odog', 'lodog', 'flodog')]"
        ours = python(API + IMAGES + models, EACH_MODEL, 6)
        family = f"ODOG, LODOG and FLODOG{path}"
        versus(f"{family}, filters built", ours.seconds, ours.gigabytes, "multyscale", applying)
        versus("The same, first call", ours.first_seconds, "", "multyscale", applying + building)
    for name in ("flodog", "mir", "hybrid", "dakin-bex", "biwam", "domijan"):
        ours = python(API + IMAGES + f"models = [l.get_model('{name}')]", EACH_MODEL, 4)
        versus(f"`{name}` alone", ours.seconds, ours.gigabytes, "multyscale's FLODOG", flodog)


def murrays_grids():
    grids = API + "grids = [89 * s.luminance for s in l.load_study('murray-1').stimuli[::4]]\n"
    setup = grids + "from dense_bp import dense_bp"
    dense = python(setup, "dense_bp(grids[0])", PYTHONPATH=str(HERE)).seconds
    for name in ("mir-bp", "mir"):
        ours = python(grids + f"model = l.get_model('{name}')", "[model(g, 2) for g in grids]", 4)
        work = f"`{name}` on one of Murray's grids"
        versus(work, ours.seconds / 3, ours.gigabytes, "dense belief propagation", dense)


def statistics():
    parallel = bootstrap = 0.0
    if shutil.which("Rscript"):
        parallel, bootstrap = map(float, command("Rscript", "-e", R_STEPS).output.split())
    table = API + "import pandas as pd\nx = pd.read_csv('table.csv')\n"
    ours = python(table, "l.parallel_analysis(x)", 4)
    versus("Parallel analysis, 1,000 draws", ours.seconds, ours.gigabytes, "psych", parallel)
    setup = table + "from lightness.analysis.bootstrap import *\nfit = l.factor_analysis(x, 3)"
    ours = python(setup, "bootstrap_factors(x, fit)", 4)
    versus("1,000 bootstrap ML and varimax fits", ours.seconds, ours.gigabytes, "psych", bootstrap)
    ours = sorted(lightness("analyze trials-270 --models none") for _ in range(5))[2]
    work = "`analyze --models none`, 270 files, with the report"
    versus(work, ours.seconds, ours.gigabytes, "psych's two steps", parallel + bootstrap)
