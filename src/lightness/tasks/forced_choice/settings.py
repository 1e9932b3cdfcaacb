"""The ``[forced_choice]`` table of a study file."""

from collections.abc import Sequence

from lightness._util.errors import suggestion
from lightness._util.settings_file import Size
from lightness.tasks.settings import TaskSettings


def pair_name(stimulus: str, comparison: str) -> str:
    """A figure, or a pair as "stronger>weaker"."""
    return f"{stimulus}>{comparison}" if comparison else stimulus


class ForcedChoiceSettings(TaskSettings):
    """Each repetition shows every figure and every pair in both placements."""

    # Figures have their size in degrees on a display of known size and distance. Otherwise they
    # are this fraction of its height: 8 degrees on a 24-inch 16:9 screen at 57 cm.
    image_height: Size = 0.267
    pairs: tuple[tuple[str, str], ...] = ()  # the stronger illusion first

    def check_names(self, names: Sequence[str]) -> None:
        for name in (name for pair in self.pairs for name in pair):
            if name not in names:
                raise ValueError(
                    f"forced_choice.pairs: {name!r} is not a stimulus. {suggestion(name, names)}"
                )
        different = {frozenset(pair) for pair in self.pairs if pair[0] != pair[1]}
        if len(different) < len(self.pairs):
            raise ValueError("forced_choice.pairs: list each pair of two different figures once")
