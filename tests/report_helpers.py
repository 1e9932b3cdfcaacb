"""Made-up data sets for the tests of reports, written without our simulator."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from lightness.report.document import Plot
from lightness.report.output import write_document


def trials_of(magnitudes, names=None):
    """Adjustment trials for an array of people x illusions x rotations."""
    people, illusions, rotations = map(range, np.shape(magnitudes))
    names = names or [f"figure_{i}" for i in illusions]
    rows = [
        (f"p{p}", names[i], 180 * r, target, 0.5 + sign * magnitudes[p][i][r] / 510)
        for p, i, r in product(people, illusions, rotations)
        for target, sign in (("lighter", 1), ("darker", -1))
    ]
    columns = ["participant", "stimulus", "rotation", "target", "match_luminance"]
    return pd.DataFrame(rows, columns=columns)


def factored_table(names, factors, people=400, seed=0):
    """A wide table in which the illusions take turns to load on each factor."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(people, factors))[:, np.arange(len(names)) % factors]
    values = 10 + 3 * shared + 3 * rng.normal(size=shared.shape)
    index = pd.Index([f"p{i}" for i in range(people)], name="participant")
    return pd.DataFrame(values, index, names)


def saved_without_plots(result, folder):
    """Drawing takes most of the time. Returns results.json."""
    document = result.document()
    sections = [
        replace(section, parts=[part for part in section.parts if not isinstance(part, Plot)])
        for section in document.sections
    ]
    write_document(replace(document, sections=sections), folder, result.command)
    return json.loads((folder / "results.json").read_text("utf-8"))
