"""Does `mir` find the optimum at every pixel, and what does its edge threshold cost?

    uv run python benchmarks/mir_convergence.py [FIGURE ...]

The reference is Newton's method with a sparse direct solver, which takes half a minute and 2 GB a
figure. Without names it runs on those of Kobayashi & Shapiro's figures that are hardest to solve.
"""

import sys

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

import lightness
from lightness._util.arrays import enlarge
from lightness.models.mir.energy import Energy, Weights
from lightness.scoring.presentation import Presentation

HARDEST = (
    "Corrugated_mondrian",  # oblique edges
    "Todorovic_benary1_2",
    "Todorovic_benary3_4",
    "Grating_induction",  # gradients
    "Agostini_glare",
    "Bullseye_thin",  # thin lines
    "Checkerboard_094",  # X-junctions
    "Simp_check",
    "Snake",
)


def coupling_hessian(energy):
    """Of the pair and twist terms. Each is a weighted difference, squared."""
    rows, columns = energy.pixel.shape
    along_y, along_x = (
        sparse.eye_array(side - 1, side, k=1) - sparse.eye_array(side - 1, side)
        for side in (rows, columns)
    )
    down = sparse.kron(along_y, sparse.eye_array(columns), "csr")
    right = sparse.kron(sparse.eye_array(rows), along_x, "csr")
    twist = sparse.kron(along_y, along_x, "csr")
    return 2 * (
        down.T @ sparse.diags_array(energy.down.ravel()) @ down
        + right.T @ sparse.diags_array(energy.right.ravel()) @ right
        + energy.twist * (twist.T @ twist)
    )


def direct_optimum(luminance, pixels_per_degree):
    """Reflectance, by damped Newton steps in double precision."""
    energy = Energy(luminance, pixels_per_degree, Weights())
    coupling, inverse = coupling_hessian(energy), None
    x = np.full(luminance.shape, np.log10(np.pi * luminance.max() / 0.8))
    while True:
        slope, curvature = energy.pixel_derivatives(x)
        curvature = np.maximum(curvature, 1e-3 * energy.pixel)
        hessian = (coupling + sparse.diags_array(curvature.ravel())).tocsc()
        if inverse is None:  # the first step's factors precondition all the steps
            factors = splu(hessian, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
            inverse = LinearOperator(hessian.shape, factors.solve, dtype=float)
        step, unfinished = cg(hessian, -slope.ravel() - coupling @ x.ravel(), rtol=1e-4, M=inverse)
        assert not unfinished
        step = step.reshape(x.shape) / max(1.0, abs(step).max())
        while energy(x + step) > energy(x) and abs(step).max() > 1e-9:
            step /= 2
        x += step
        if abs(step).max() < 1e-4:
            return energy.reflectance(x)


def effect(output, view, factor=1):
    lighter, darker = enlarge(view.lighter, factor), enlarge(view.darker, factor)
    return output[lighter].mean() - output[darker].mean()


def views(*studies):
    loaded = [lightness.load_study(name) for name in studies]
    return {s.name: Presentation(study).view(s) for study in loaded for s in study.stimuli}


def change_when_enlarged(grid, factor, edge_contrast):
    model = lightness.get_model("mir", edge_contrast=edge_contrast)
    small = model(grid.luminance, grid.pixels_per_degree)
    large = model(enlarge(grid.luminance, factor), grid.pixels_per_degree * factor)
    return abs(effect(large, grid, factor) - effect(small, grid))


if __name__ == "__main__":
    print("Edge threshold: worst change of Murray's effects when enlarged 4 and 16 times")
    grids = views("murray-1").values()
    for threshold in (1e-9, 0.005, 0.01, 0.02, 0.04):
        worst = [
            max(change_when_enlarged(g, factor, threshold) for g in grids) for factor in (4, 16)
        ]
        print(f"{threshold:8g} {worst[0]:7.3f} {worst[1]:7.3f}")

    print("\nFigure: effect at the optimum, mir's error in it, and its worst error at any pixel")
    figures = views("kobayashi-shapiro-1", "kobayashi-shapiro-2")
    for name in sys.argv[1:] or HARDEST:
        view = figures[name]
        optimum = direct_optimum(view.luminance, view.pixels_per_degree)
        error = lightness.get_model("mir")(view.luminance, view.pixels_per_degree) - optimum
        print(
            f"{name:22} {effect(optimum, view):8.4f} {effect(error, view):9.1e} "
            f"{abs(error).max():9.1e}",
            flush=True,
        )
