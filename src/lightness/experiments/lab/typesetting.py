"""Text as lines for a window that only puts one letter after another, from left to right."""

import re
from collections.abc import Callable


def wrap(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Break lines between words, and within one that is too long, as in a script without spaces."""
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for word in re.findall(r" *[^ ]+", paragraph.replace("\t", " ")):
            for piece in [word] if fits(word) else word:
                if line and not fits(line + piece):
                    lines.append(line)
                    line = piece.lstrip(" ")
                else:
                    line += piece
        lines.append(line)
    return lines


def joined(text: str) -> str:
    """With each Arabic letter in the form that joins its neighbours."""
    from arabic_reshaper import reshape  # it comes with PsychoPy, as does bidi

    return reshape(text)


def in_screen_order(line: str, right_to_left: bool) -> str:
    """One line's letters from left to right. Reordering before wrapping would swap the lines."""
    from bidi.algorithm import get_display

    # It knows no isolate marks, which have no shape of their own.
    plain = re.sub("[\u2066-\u2069]", "", line)
    return get_display(plain, base_dir="R" if right_to_left else "L")
