"""What participants read: our English defaults, and a study's own wording over them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import tomli

from lightness._util.errors import InputError, suggestion
from lightness._util.settings_file import read_toml
from lightness.tasks import TASKS

_LANGUAGE_TAG = r"([A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*)?"


def default_texts_file(task: str | None = None) -> str:
    """The texts of one task or of all, with their comments, as ``new`` writes them."""
    here = Path(__file__)
    tasks = [TASKS[task]] if task else TASKS.values()
    files = [
        here.with_name("texts.toml"),
        *(each.texts_file for each in tasks),
        here.with_name("browser_texts.toml"),
    ]
    return "\n".join(file.read_text("utf-8") for file in files)


def default_texts() -> dict[str, str]:
    return tomli.loads(default_texts_file())


def load_texts(path: Path | None) -> dict[str, str]:
    texts = default_texts()
    for key, text in (read_toml(path) if path else {}).items():
        if key not in texts:
            raise InputError(f"{path}: unknown key {key!r}. {suggestion(key, texts)}")
        if not isinstance(text, str):
            raise InputError(f"{path}: {key} must be text in quotes.")
        texts[key] = text
    if not re.fullmatch(_LANGUAGE_TAG, texts["language"]):
        raise InputError(
            f'{path}: language must be a tag such as "de", "ar" or "pt-BR", not '
            f"{texts['language']!r}."
        )
    return texts


# Languages that are usually written from right to left, and scripts that always are.
_RTL_LANGUAGES = {"ar", "arc", "ckb", "dv", "fa", "he", "ks", "ps", "sd", "syr", "ug", "ur", "yi"}
_RTL_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "rohg", "syrc", "thaa"}


def direction(texts: Mapping[str, str]) -> Literal["ltr", "rtl"]:
    """Of writing. It never goes by a text's first letter, which may be the Y of "Y or N"."""
    language, *subtags = texts["language"].lower().split("-")
    if subtags and len(subtags[0]) == 4:  # a script, as in pa-Arab
        right_to_left = subtags[0] in _RTL_SCRIPTS
    elif language:
        right_to_left = language in _RTL_LANGUAGES
    else:
        letters = Counter(map(unicodedata.bidirectional, texts["consent"]))
        right_to_left = letters["R"] + letters["AL"] > letters["L"]
    return "rtl" if right_to_left else "ltr"
