"""Fonts for names in scripts that matplotlib's own font lacks, such as Japanese or Hindi."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager

OWN_FONT = "DejaVu Sans"


def families_for(text: str) -> list[str]:
    """Matplotlib's own font, then installed ones for whatever it cannot draw."""
    found = (_family_with(character) for character in _foreign(text))
    return [OWN_FONT, *dict.fromkeys(filter(None, found))]


def undrawable(text: str) -> list[str]:
    """The characters that no installed font has."""
    return [character for character in _foreign(text) if not _family_with(character)]


def _foreign(text: str) -> list[str]:
    if text.isascii():
        return []
    own = _characters(font_manager.findfont(OWN_FONT))
    return [char for char in dict.fromkeys(text) if char.isprintable() and ord(char) not in own]


@cache
def _family_with(character: str) -> str | None:
    return next((font.name for font in _installed() if _has(font.fname, character)), None)


@cache
def _installed() -> list[font_manager.FontEntry]:
    """Plain sans-serif fonts come first. matplotlib does not notice new fonts by itself."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError):  # bitmap fonts, such as those of emoji
            manager.addfont(path)
    # matplotlib's Last Resort font claims every character, and draws each as a box.
    fonts = [f for f in manager.ttflist if f.style == "normal" and not f.name.startswith("Last")]
    return sorted(fonts, key=lambda font: (font.weight != 400, "Sans" not in font.name, font.name))


def _has(path: str, character: str) -> bool:
    try:
        return ord(character) in _characters(path)
    except (OSError, RuntimeError):  # uninstalled since matplotlib listed it
        return False


@cache
def _characters(path: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(path).get_charmap())
