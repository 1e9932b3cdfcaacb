"""A study as the browser's twins need it: all that a session takes but a seed and the pictures."""

from dataclasses import asdict
from typing import Any

from lightness.experiments.layout import Layout
from lightness.experiments.scene import ink
from lightness.study.texts import direction


def web_plan(layout: Layout) -> dict[str, Any]:
    study, design = layout.study, layout.design
    # Repetitions would multiply the file's size, so a block lists its trials by their numbers.
    distinct = dict.fromkeys(trial for block in design.blocks for trial in block)
    numbers = {trial: number for number, trial in enumerate(distinct)}
    return {
        "task": study.task,
        "taskData": design.for_browser(),
        "texts": study.texts,
        "language": study.texts["language"],
        "direction": direction(study.texts),
        "session": study.settings.session.model_dump(),
        "facts": layout.facts(),
        "background": layout.background,
        "ink": ink(layout.background),
        "luminances": layout.display.luminances(),
        "imageHeight": design.image_height,
        "nominalDeg": design.scale_deg,
        "heights": {name: design.size(name)[1] for name in study.names()},
        "widthNeeded": layout.width_needed,
        "pixelsNeeded": layout.pixels_needed,
        "repeatGap": design.repeat_gap,
        "distinctTrials": [
            {
                **asdict(trial),
                "condition": trial.condition,
                "columns": trial.columns | layout.size_columns(trial.stimulus),
                "panels": [panel._asdict() for panel in design.panels(trial)],
            }
            for trial in distinct
        ],
        "blocks": [[numbers[trial] for trial in block] for block in design.blocks],
    }
