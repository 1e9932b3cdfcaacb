"""The old name of ``Presentation``, until its importers have moved."""

from lightness.scoring.presentation import Presentation


class DefaultReading:
    def __init__(self, study):  # type: ignore[no-untyped-def]
        self.bare, self.view = Presentation(study).view, Presentation(study).on_canvas
