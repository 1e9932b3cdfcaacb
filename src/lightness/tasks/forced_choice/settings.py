"""The ``[forced_choice]`` table of a study file."""

from lightness._util.settings_file import Settings, Size


class ForcedChoiceSettings(Settings):
    # Figures have their size in degrees on a display of known size and distance. Otherwise they
    # are this fraction of its height: 8 degrees on a 24-inch 16:9 screen at 57 cm.
    image_height: Size = 0.267
    pairs: tuple[tuple[str, str], ...] = ()  # the stronger illusion first
