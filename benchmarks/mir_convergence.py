"""Have MIR's effects converged at the default working grid, and what does the edge threshold cost?

    uv run python benchmarks/mir_convergence.py

The reference is the optimum at every pixel, which takes about a minute and 2 GB a figure.
"""

from unittest import mock

import numpy as np
import pandas as pd
from measure import header, row
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

import lightness
from lightness._util.arrays import enlarge
from lightness.models.mir import optimum
from lightness.scoring.effects import by_model


def enlarged(factor, **settings):
    def model(luminance, pixels_per_degree):
        output = lightness.get_model("mir", **settings)(
            enlarge(luminance, factor), pixels_per_degree * factor
        )
        return output.reshape(len(luminance), factor, -1, factor).mean(axis=(1, 3))

    model.reads_grids = True
    return model


def at_every_pixel(luminance, pixels_per_degree):
    """`mir` with no working grid. Its banded solver would need 9 GB, so a sparse one stands in."""
    factors = []

    def solve(coupling, curvature, downhill):
        hessian = (coupling + sparse.diags_array(curvature)).tocsc()
        if not factors:  # the first step's factors precondition all the steps
            factors.append(splu(hessian, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}))
        inverse = LinearOperator(hessian.shape, factors[0].solve, dtype=float)
        step, unfinished = cg(hessian, downhill, rtol=1e-4, M=inverse)
        assert not unfinished
        return step

    with mock.patch.object(optimum, "_solve", solve):
        model = lightness.get_model("mir")
        object.__setattr__(model, "working_side", max(luminance.shape))
        return model(luminance, pixels_per_degree)


def effects(study, models):
    return by_model(lightness.score(study, models, samples=0).effects)


if __name__ == "__main__":
    exact = effects("murray-1", "mir")["mir"]
    header(
        "Edge threshold, log10", "Worst change of Murray's effects, enlarged 4 times", "16 times"
    )
    for threshold in (1e-9, 0.005, 0.01, 0.02, 0.04):
        table = effects("murray-1", {str(f): enlarged(f, edge_contrast=threshold) for f in (4, 16)})
        row(threshold, *table.sub(exact, axis=0).abs().max())

    grids = {str(side): lightness.get_model("mir", working_side=side) for side in (128, 256, 512)}
    grids["every pixel"] = at_every_pixel
    table = pd.concat(effects(f"kobayashi-shapiro-{number}", grids) for number in (1, 2))
    table = table[~table.index.duplicated()]
    header(
        "Working grid, against every pixel", "Median change", "Worst change", "Directions changed"
    )
    for side in ("128", "256", "512"):
        change = (table[side] - table["every pixel"]).abs()
        flipped = table.index[np.sign(table[side]) != np.sign(table["every pixel"])]
        row(
            side,
            change.median(),
            f"{change.max():.3f} ({change.idxmax()})",
            ", ".join(flipped) or "none",
        )
    print(f"\n{table.round(4).to_string()}")
