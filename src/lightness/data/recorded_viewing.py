"""The sizes and luminances at which sessions say that the pictures were shown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import tomli

from lightness.data.cell_text import as_number, is_number
from lightness.data.sessions import Session
from lightness.study import Study

_WITH_ONE_SIZE = "1"  # the format version that recorded one size for the whole study


def add_luminances(sessions: Sequence[Session], profiles: Mapping[str, bytes]) -> None:
    """Fill in black and white, where the rows lack them, from the profile saved beside them."""
    for name, content in profiles.items():
        with suppress(ValueError, KeyError, TypeError):  # a profile that has no readings
            black, *_, white = tomli.loads(content.decode())["luminance_cd_m2"]
            for session in sessions:
                if session.facts["display"] == name and not session.facts["white_cd_m2"]:
                    session.facts |= {"black_cd_m2": str(black), "white_cd_m2": str(white)}


def recorded_luminance(sessions: Sequence[Session], column: str) -> float | None:
    """The median, if most sessions have a value."""
    values = [as_number(s.facts[column]) for s in sessions if is_number(s.facts[column])]
    return float(np.median(values)) if 2 * len(values) > len(sessions) else None


def differences_in_the_lab(sessions: Sequence[Session]) -> list[str]:
    """What lab sessions do not have in common. Online, every screen is another."""
    in_lab = [session for session in sessions if session.facts["runner"] == "lab"]
    heights = defaultdict(list)
    for session in in_lab:
        if session.facts["format_version"] != _WITH_ONE_SIZE:
            for name, height in _heights_deg(session).items():
                if height > 0:
                    heights[name].append(height)
    differences = []
    if len({session.facts["display_source"] for session in in_lab}) > 1:
        differences.append("only some had a calibrated display")
    ratios = [max(own) / min(own) for own in heights.values()]
    if max(ratios, default=1) > 1.05:
        differences.append(f"a picture was {max(ratios):.2f} times as large in one as in another")
    return differences


def _heights_deg(session: Session) -> dict[str, float]:
    return dict(session.trials[["stimulus", "image_height_deg"]].tolist())


def recorded_widths_deg(sessions: Sequence[Session], study: Study) -> dict[str, float] | None:
    """Each picture's median width, if most sessions have sizes. It needs the study's pictures."""
    sized = [s for s in sessions if not np.isnan(s.trials["image_height_deg"]).all()]
    if 2 * len(sized) <= len(sessions):
        return None
    shapes = {s.name: (s.width_deg, s.aspect) for s in study.stimuli}
    # Version 1 recorded the size that the largest picture filled: a square, or for choices its
    # height. The others were shown in proportion.
    in_square = sized[0].results.measures_size
    largest = max(w / (min(aspect, 1) if in_square else aspect) for w, aspect in shapes.values())
    widths = defaultdict(list)
    for session in sized:
        heights = _heights_deg(session)
        for name in heights.keys() & shapes:
            width_deg, aspect = shapes[name]
            has_one_size = session.facts["format_version"] == _WITH_ONE_SIZE
            widths[name].append(heights[name] * (width_deg / largest if has_one_size else aspect))
    return {name: round(float(np.nanmedian(values)), 2) for name, values in widths.items()}
