"""``new``: start a study folder."""

import re
from pathlib import Path
from typing import Any

import tomli_w

from lightness._util.errors import InputError
from lightness._util.text import file_stem
from lightness.study.study import BUILTIN_STUDIES, Study, StudyLike, load_study
from lightness.study.texts import default_texts_file


def new_study(folder: str | Path, source: StudyLike = BUILTIN_STUDIES[0]) -> Path:
    """Start a study folder from another study, and return its ``study.toml``."""
    folder, study = Path(folder), load_study(source)
    name = file_stem(folder.resolve().name)
    if name in BUILTIN_STUDIES:
        raise InputError(f"{name} is a built-in study's name. Give the folder another.")
    if study.path is not None and study.is_builtin:  # keep the comments
        heading = f'name = "{name}"\ntexts = "texts.toml"'
        text = re.sub(r"(?m)^name = .*", heading, study.path.read_text("utf-8"), count=1)
        files = {"study.toml": text.encode(), "texts.toml": default_texts_file().encode()}
    else:
        settings, files = _with_own_files(study)
        files["study.toml"] = tomli_w.dumps(settings | {"name": name}).encode()
    for file in files:
        if (folder / file).exists():
            raise InputError(f"{folder / file} exists already. Choose a new folder.")
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    return folder / "study.toml"


def _with_own_files(study: Study) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The settings of a user's study, pointing at copies of the files that it needs."""
    settings = study.settings.model_dump(exclude_unset=True, exclude_none=True)
    settings["texts"] = "texts.toml"
    settings.get("display", {}).pop("profile", None)  # it belongs to one lab's screen
    files = {"texts.toml": tomli_w.dumps(study.texts, multiline_strings=True).encode()}
    for entry in settings["stimuli"]:
        for key in {"image", "mask", "function"} & entry.keys():
            file = entry[key].rpartition(":")[0] if key == "function" else entry[key]
            content = (study.folder / file).read_bytes()
            copy = f"stimuli/{Path(file).name}"
            if files.get(copy, content) != content:
                copy = f"stimuli/{len(files)}-{Path(file).name}"
            files[copy] = content
            entry[key] = copy + entry[key].removeprefix(file)
    return settings, files
