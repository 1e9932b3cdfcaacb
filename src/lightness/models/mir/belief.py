"""``mir-bp``: Murray's inference, max-sum belief propagation with tree reparameterisation.

Each 2 x 2 block is a factor. Its corners are numbered 0 1 over 2 3, so that ``corner ^ 1`` is the
one beside, ``corner ^ 2`` the one above or below, and ``corner ^ 3`` the one opposite.
"""

from dataclasses import dataclass

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError
from lightness._util.threads import thread_map
from lightness.models.compiled import compiled
from lightness.models.interface import checked_image, lit
from lightness.models.mir.energy import Energy, Interpretation, Weights

MOST_CELLS = 32 * 32


@dataclass(frozen=True)
class MirBp(Weights):
    """It takes a grid of cells in cd/m2, or an enlargement of one."""

    seed: int = 0
    runs: int = 10
    passes: int = 5
    levels: int = 20
    lowest_lux: float = 30.0
    highest_lux: float = 350.0
    reads_grids = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if min(self.runs, self.passes, self.levels - 1, self.lowest_lux) <= 0:
            raise InputError("mir-bp needs a run, a pass, two levels and a lowest_lux above 0.")
        if self.highest_lux <= self.lowest_lux:
            raise InputError("mir-bp needs a highest_lux above its lowest_lux.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        return self.interpret(luminance, pixels_per_degree).reflectance

    def interpret(self, luminance: Array, pixels_per_degree: float) -> Interpretation:
        image = lit(checked_image(luminance, pixels_per_degree), self.black_level)
        cells, cell_of_pixel = self._cells(image, pixels_per_degree)
        energy = Energy(cells, 1 / self.cell_deg, self)
        x = min(self._runs(energy), key=energy)
        illuminance = 10 ** x[cell_of_pixel]
        return Interpretation(np.pi * image / illuminance, illuminance, energy(x))

    def _cells(self, image: Array, pixels_per_degree: float) -> tuple[Array, tuple[Array, ...]]:
        """The grid of which the image is an enlargement, and the index that enlarges it again."""
        cell_px = pixels_per_degree * self.cell_deg
        rows, columns = (((np.arange(side) + 0.5) / cell_px).astype(int) for side in image.shape)
        shape, cell_of_pixel = (rows[-1] + 1, columns[-1] + 1), np.ix_(rows, columns)
        if cell_px >= 1 - 1e-9 and min(shape) > 1 and shape[0] * shape[1] <= MOST_CELLS:
            cells = np.zeros(shape)
            cells[cell_of_pixel] = image
            if np.array_equal(cells[cell_of_pixel], image):
                return cells, cell_of_pixel
        raise CannotRun(
            f"mir-bp takes a grid of 2 x 2 to {MOST_CELLS} uniform cells, each "
            f"{self.cell_deg} degrees wide. Use mir for any other image."
        )

    def _runs(self, energy: Energy) -> list[Array]:
        x = np.linspace(np.log10(self.lowest_lux), np.log10(self.highest_lux), self.levels)
        costs = np.stack([energy.pixel_cost(np.asarray(level)) for level in x], axis=-1)
        squared_step = (x[1] - x[0]) ** 2  # the messages count in levels
        sides, twist = block_sides(energy) * squared_step, energy.twist * squared_step
        trees = sweeps(*energy.pixel.shape)
        rng = np.random.default_rng(self.seed)
        orders = [
            [tree for _ in range(self.passes) for tree in rng.permutation(len(trees))]
            for _ in range(self.runs)
        ]

        def run(order: list[int]) -> Array:
            schedule = np.concatenate([trees[tree] for tree in order])
            return x[_propagate(costs, sides, twist, schedule).argmin(axis=-1)]

        return thread_map(run, orders)


def block_sides(energy: Energy) -> Array:
    """Equation 14: the weights of each block's top, bottom, left and right pair."""
    right, down = energy.right.copy(), energy.down.copy()
    right[1:-1] /= 2  # an inner pair is shared by two blocks
    down[:, 1:-1] /= 2
    return np.stack([right[:-1], right[1:], down[:, :-1], down[:, 1:]], axis=-1)


def sweeps(rows: int, columns: int) -> list[Array]:
    """One tree for each side of each row and column of blocks: 60 on 16 x 16 cells.

    A tree is the (row, column, corner) of its messages, out along that side and back.
    """
    trees = []
    for turned, (lines, length) in enumerate([(rows, columns), (columns, rows)]):
        for line in range(lines - 1):
            for side in (0, 1):
                out = [(block, 1) for block in range(length - 1)]
                back = [(block, 0) for block in reversed(range(length - 1))]
                messages = [
                    (block, line, 2 * end + side) if turned else (line, block, 2 * side + end)
                    for block, end in out + back
                ]
                trees.append(np.array(messages))
    return trees


@compiled
def _propagate(costs: Array, sides: Array, twist: float, schedule: Array) -> Array:
    rows, columns, levels = costs.shape
    # Equation 14 shares a cell's own cost among its blocks, so at first a block knows only its
    # share. Messages are stored without that share.
    beliefs = np.zeros_like(costs)
    messages = np.empty((rows - 1, columns - 1, 4, levels))
    for row, column, k, level in np.ndindex(messages.shape):
        y, x = row + k // 2, column + k % 2
        blocks = (2 if 0 < y < rows - 1 else 1) * (2 if 0 < x < columns - 1 else 1)
        messages[row, column, k, level] = -costs[y, x, level] / blocks
    incoming = np.empty((4, levels))
    for step in range(len(schedule)):
        row, column, corner = schedule[step, 0], schedule[step, 1], schedule[step, 2]
        sent = messages[row, column]
        for k in range(4):
            for level in range(levels):
                incoming[k, level] = beliefs[row + k // 2, column + k % 2, level] - sent[k, level]
            _subtract_least(incoming[k])
        new = message(incoming, corner, sides[row, column], twist)
        _subtract_least(new)
        belief = beliefs[row + corner // 2, column + corner % 2]
        for level in range(levels):
            belief[level] += new[level] - sent[corner, level]
            sent[corner, level] = new[level]
    return beliefs


@compiled
def _subtract_least(costs: Array) -> None:
    least = costs[0]
    for cost in costs:
        least = min(least, cost)
    for level in range(len(costs)):
        costs[level] -= least


@compiled
def message(incoming: Array, corner: int, sides: Array, twist: float) -> Array:
    """For each level a of the corner, the least cost over the levels b, c and d of the others.

    A branch ends when even the least that its remaining corners could add makes it too costly.
    For given b and c the last corner faces one parabola, whose best d on the lower hull of its
    costs moves steadily with c.
    """
    levels = incoming.shape[1]
    cost_b, cost_c, cost_d = incoming[corner ^ 1], incoming[corner ^ 2], incoming[corner ^ 3]
    w_ab, w_cd = sides[corner // 2], sides[1 - corner // 2]
    w_ac, w_bd = sides[2 + corner % 2], sides[3 - corner % 2]

    # The cost of d is height[d] - d * pull + a constant, where pull depends on a, b and c.
    height = cost_d + (w_bd + w_cd + twist) * np.arange(levels) ** 2
    hull, handover = _lower_hull(height)
    # Without the twist, b and d would pair off from a and c.
    least_d = _least_near(cost_d, w_bd)

    result, from_b, from_c = np.empty(levels), np.empty(levels), np.empty(levels)
    best_b = best_c = k = 0
    for a in range(levels):
        # What was best for the last level is nearly best for this one.
        b, c, best = best_b, best_c, np.inf
        least_b = least_c = np.inf
        for level in range(levels):
            with_d = w_bd * (b - level) ** 2 + w_cd * (c - level) ** 2
            best = min(best, cost_d[level] + (with_d + twist * (b + c - a - level) ** 2))
            from_b[level] = cost_b[level] + w_ab * (a - level) ** 2
            from_c[level] = cost_c[level] + w_ac * (a - level) ** 2
            least_b = min(least_b, from_b[level] + least_d[level])
            least_c = min(least_c, from_c[level])
        best += cost_b[b] + cost_c[c] + w_ab * (a - b) ** 2 + w_ac * (a - c) ** 2
        first_c, end_c = _span_below(from_c, best - least_b)
        for b in range(levels):
            with_b = from_b[b]
            if with_b + least_c + least_d[b] >= best:
                continue
            for c in range(first_c, end_c):
                with_c = with_b + cost_c[c] + w_ac * (a - c) ** 2
                flat = b + c - a  # the level of d that leaves no twist
                pull = 2 * (w_bd * b + w_cd * c + twist * flat)
                while k > 0 and handover[k - 1] >= pull:
                    k -= 1
                while handover[k] < pull:
                    k += 1
                constant = w_bd * b * b + w_cd * c * c + twist * flat * flat
                total = with_c + height[hull[k]] - hull[k] * pull + constant
                if total < best:
                    best, best_b, best_c = total, b, c
        result[a] = best
    return result


@compiled
def _span_below(costs: Array, limit: float) -> tuple[int, int]:
    """The range that holds every level whose cost is below the limit."""
    first, end = 0, len(costs)
    while first < end and costs[first] >= limit:
        first += 1
    while first < end and costs[end - 1] >= limit:
        end -= 1
    return first, end


@compiled
def _least_near(costs: Array, weight: float) -> Array:
    """For each level, the least of another level's cost plus ``weight`` x their distance^2."""
    least = np.empty(len(costs))
    for level in range(len(costs)):
        lowest = costs[level]
        for other in range(len(costs)):
            lowest = min(lowest, costs[other] + weight * (level - other) * (level - other))
        least[level] = lowest
    return least


@compiled
def _lower_hull(height: Array) -> tuple[Array, Array]:
    """The levels on the lower convex hull, and the slope at which each hands over to the next."""
    hull, handover = np.zeros(len(height), np.int64), np.empty(len(height))
    top = 0
    for level in range(1, len(height)):
        while True:
            handover[top] = (height[level] - height[hull[top]]) / (level - hull[top])
            if top == 0 or handover[top] > handover[top - 1]:
                break
            top -= 1
        top += 1
        hull[top] = level
    handover[top] = np.inf
    return hull, handover
