"""A study's pictures, with a dot on each target."""

from matplotlib.figure import Figure

from lightness.experiments.layout import Layout
from lightness.report.style import BLUE, ORANGE, canvas, picture


def contact_sheet(layout: Layout) -> Figure:
    stimuli = layout.study.stimuli
    columns = min(len(stimuli), 6 if len(stimuli) > 16 else 4)
    rows = -(-len(stimuli) // columns)
    figure, axes = canvas(
        max(2.1 * columns, 5),
        2.25 * rows + 0.45,
        columns,
        rows,
        (0.1, 0.35, 0.1, 0.25),
        (0.05, 0.12),
    )
    for ax in axes:
        ax.set_axis_off()
    for ax, stimulus in zip(axes, stimuli, strict=False):
        title = layout.study.label(stimulus.name) + (
            "" if stimulus.role == "illusion" else f", {stimulus.role}"
        )
        height, width = stimulus.luminance.shape
        smooth = "auto" if height > 200 else "nearest"
        picture(
            ax,
            layout.images[stimulus.name],
            title,
            vmin=0,
            vmax=255,
            extent=(0, width, height, 0),
            interpolation=smooth,
        )
        for marker, colour in zip(stimulus.markers.values(), (ORANGE, BLUE), strict=True):
            ax.plot(marker.x * width, marker.y * height, "o", color=colour, ms=3.5, mew=0)
    figure.text(0.01, 0.006, "● should look lighter", color=ORANGE)
    figure.text(0.01 + 1.6 / figure.get_figwidth(), 0.006, "● should look darker", color=BLUE)
    return figure
