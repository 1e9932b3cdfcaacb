"""Text as people save and type it."""

import re
from functools import lru_cache

from bs4 import UnicodeDammit


def decode(data: bytes) -> str:
    """By its byte-order mark, or as UTF-8, or as Excel and Notepad write on Windows.

    The order is fixed: a statistical guess can take short UTF-8 text for something else.
    """
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What is left of a name when case, spaces and punctuation do not count."""
    return re.sub(r"[\W_]+", "", name.casefold())


def file_stem(name: str) -> str:
    """A name that is safe as part of a file name on every system."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[:40] or "unnamed"
