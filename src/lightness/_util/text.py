"""Text as people save and type it."""

import re
import unicodedata
from functools import lru_cache

_PUNCTUATION = re.compile(r"[\W_]+")
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z ]*[\x80-\xff][@-\xff ]*")
# Unicode, and what Excel and Notepad write on Windows in Western and Central Europe, Russia,
# Japan, China and Korea.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949"),
)


def decode(data: bytes) -> str:
    """A file's text. chardet names its encoding."""
    if data.isascii():
        return data.decode()
    import chardet

    # It is shown only the words in question: among rows of numbers, a few names would not count.
    lines = (line for line in data.splitlines() if not line.isascii())
    words = dict.fromkeys(word for line in lines for word in _WORD_BEYOND_ASCII.findall(line))
    sample = data if b"\0" in data else b"\n".join(words)  # UTF-16 has no such words
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    return data.decode(encoding or "cp1252", errors="replace")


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
