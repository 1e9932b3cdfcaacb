"""What participants read: our English defaults, and a study's own wording over them."""

from pathlib import Path

import tomli

from lightness._util.errors import InputError, suggestion
from lightness._util.settings_file import read_toml


def default_texts_file() -> str:
    """Every text with its comments, as ``new`` writes them."""
    files = (Path(__file__).with_name(name) for name in ("texts.toml", "browser_texts.toml"))
    return "\n".join(file.read_text("utf-8") for file in files)


def load_texts(path: Path | None) -> dict[str, str]:
    texts = tomli.loads(default_texts_file())
    for key, text in (read_toml(path) if path else {}).items():
        if key not in texts:
            raise InputError(f"{path}: unknown key {key!r}. {suggestion(key, texts)}")
        if not isinstance(text, str):
            raise InputError(f"{path}: {key} must be text in quotes.")
        texts[key] = text
    return texts
