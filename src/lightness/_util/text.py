"""Text as people save and type it."""

import re
import unicodedata
from functools import lru_cache

from bs4 import UnicodeDammit

_PUNCTUATION = re.compile(r"[\W_]+")


def decode(data: bytes) -> str:
    """By its byte-order mark, or as UTF-8, or as Excel and Notepad write on Windows.

    The order is fixed: a statistical guess can take short UTF-8 text for something else.
    """
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What is left of a name when case, spaces and punctuation do not count.

    Punctuation that changes a number does count: Q1_1 is not Q11, 0.5 is not 05, and -1 is not 1.
    A key is its own key, and is safe in a file name.
    """
    text = unicodedata.normalize("NFKC", name).casefold().replace("−", "-")
    text = re.sub(r"(?<![^\W_])\.(?=\d)", "0.", text)  # .5 is 0.5
    return _PUNCTUATION.sub(_what_counts, text)


def _what_counts(punctuation: re.Match[str]) -> str:
    text, (start, end) = punctuation.string, punctuation.span()
    # Vowel signs, as in Hindi and Thai, are not letters to a regular expression.
    marks = "".join(c for c in punctuation[0] if unicodedata.category(c).startswith("M"))
    if not text[end : end + 1].isdigit():
        return marks
    joins_two_words = end - start == 1 and start > 0  # as the hyphen in "Ring-1" does
    if punctuation[0].endswith("-") and not joins_two_words:
        return marks + "_-"
    return marks or ("_" if text[start - 1 : start].isdigit() else "")


def file_stem(name: str) -> str:
    """A name that is safe as part of a file name on every system."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[:40] or "unnamed"


def stimulus_stem(name: str) -> str:
    """A stimulus's name as a file's. It keeps the ``name_key``, so no two stimuli share one."""
    stem = re.sub(r"[^\w.-]+", "_", name).strip("_.")
    return stem if name_key(stem) == name_key(name) else name_key(name)
