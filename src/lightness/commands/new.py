"""``new``: start a study folder."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from lightness._util import progress
from lightness._util.errors import InputError, listing
from lightness._util.settings_file import read_toml
from lightness._util.text import file_stem
from lightness._util.user_code import imported_files, watching_data_files
from lightness._util.writing import Output
from lightness.experiments.schedule import design_for
from lightness.study import BUILTIN_STUDIES, Study, StudyLike, load_study
from lightness.study.texts import default_texts, default_texts_file

if TYPE_CHECKING:
    import pandas as pd

    from lightness.commands.analyze.result import Analysis

_WEAKEST_MARKER = 0.3  # loading
_SCALE_COMMENT = "the size that image_height stands for; a larger picture is refused"


def new_study(
    folder: str | Path,
    source: "StudyLike | Analysis" = BUILTIN_STUDIES[0],
    *,
    markers: int = 3,
    study: StudyLike | None = None,
) -> Path:
    """Start a study folder, and return its ``study.toml``.

    Args:
        folder: The folder to create. It gives the study its name.
        source: A study to copy. Or an analysis, or its results folder, to start from the
            illusions that mark each of its factors best.
        markers: How many illusions to take for each factor.
        study: The study that a results folder is from, if that cannot be found.
    """
    name = file_stem(Path(folder).resolve().name)
    if name in BUILTIN_STUDIES:
        raise InputError(f"{name} is a built-in study's name. Give the folder another.")
    output = Output(folder)
    output.check(["study.toml", "texts.toml"])
    if isinstance(source, Study | str | Path) and not _is_results_folder(source):
        files = _copy(load_study(source), name)
    else:
        files = _from_markers(*_factors_of(source, study), markers, name)
    with output:
        for file, content in files.items():
            output.write(file, content)
    return Path(folder) / "study.toml"


def _is_results_folder(source: StudyLike) -> bool:
    if isinstance(source, Study) or source in BUILTIN_STUDIES:
        return False
    return (Path(source) / "results.json").is_file() and not (Path(source) / "study.toml").exists()


def _copy(study: Study, name: str) -> dict[str, bytes]:
    settings = study.settings.model_dump(exclude_unset=True, exclude_none=True)
    is_as_saved = study.path and load_study(study.path).settings == study.settings
    if not (study.path and is_as_saved):
        return _files(study, settings, name)
    if not study.is_builtin:
        return _files(study, read_toml(study.path), name)  # where `vary` is not yet expanded

    # A built-in study's file is edited as text, so as to keep its comments.
    files = {file.name: file.read_bytes() for file in _needed_by_functions(study)}
    text = study.path.read_text("utf-8")
    heading = f'name = "{name}"\ntitle = ""  # for the report\ntexts = "texts.toml"\n'
    text = re.sub(r"(?m)^title = .*\n", "", text, count=1)
    text = re.sub(r"(?m)^name = .*\n", heading, text, count=1)
    if study.task_settings.scale_deg is None:
        table = f"[{study.task}]\n"
        if table not in text:
            text = re.sub(r"\n\n(?=(#.*\n)*\n?\[)", f"\n\n{table}\n", text, count=1)
        scale = f"scale_deg = {design_for(study).scale_deg}  # {_SCALE_COMMENT}\n"
        text = text.replace(table, table + scale, 1)
    return files | {"study.toml": text.encode(), "texts.toml": _texts(study)}


def _files(study: Study, settings: dict[str, Any], name: str) -> dict[str, bytes]:
    """A study with these settings, beside copies of the pictures and code that it needs."""
    title = "" if study.is_builtin else study.settings.title  # a paper's is not this study's
    settings = {"name": name} | settings | {"name": name, "title": title, "texts": "texts.toml"}
    if profile := settings.get("display", {}).pop("profile", None):
        progress.console.print(
            f"The display profile {profile} is left out, as it belongs to one screen. To use it, "
            "set profile under [display] again."
        )
    if all(entry.has_picture for entry in study.entries.values()):
        settings.setdefault(study.task, {})["scale_deg"] = design_for(study).scale_deg

    files: dict[str, bytes] = {}
    places: dict[Path, str] = {}  # files that lay together stay together, as code needs

    def copy(file: Path, within: Path) -> str:
        place = places.setdefault(within, f"stimuli-{len(places) + 1}" if places else "stimuli")
        copied = f"{place}/{file.relative_to(within).as_posix()}"
        files[copied] = file.read_bytes()
        return copied

    helpers = _needed_by_functions(study)
    for entry in settings["stimuli"]:
        for key in sorted({"image", "mask", "function"} & entry.keys()):
            written = entry[key].rpartition(":")[0] if key == "function" else entry[key]
            file = (study.source_folder / written).resolve()
            entry[key] = copy(file, file.parent) + entry[key].removeprefix(written)
            for helper in helpers:
                if key == "function" and helper.is_relative_to(file.parent):
                    copy(helper, file.parent)
    return files | {"study.toml": _as_toml(settings), "texts.toml": _texts(study)}


def _as_toml(settings: dict[str, Any]) -> bytes:
    """With a ``[[stimuli]]`` table for each entry, so that more can be added at the end."""

    def lines(table: dict[str, Any]) -> str:
        return "".join(f"{key} = {_inline(value)}\n" for key, value in table.items())

    tables = {key: value for key, value in settings.items() if isinstance(value, dict)}
    top = {key: value for key, value in settings.items() if key not in (*tables, "stimuli")}
    parts = [lines(top), *(f"[{key}]\n{lines(table)}" for key, table in tables.items() if table)]
    parts += [f"[[stimuli]]\n{lines(entry)}" for entry in settings["stimuli"]]
    return "\n".join(parts).encode()


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (tomli_w.dumps({key: 0})[:-2] + _inline(item) for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"key": value}).removeprefix("key = ").rstrip()


def _needed_by_functions(study: Study) -> set[Path]:
    """The code and the data files that its functions use, which drawing each picture shows."""
    by_folder = defaultdict(list)
    for name, entry in study.entries.items():
        if entry.function:
            by_folder[(study.source_folder / entry.function.rpartition(":")[0]).parent].append(name)
    files = set()
    for folder, names in by_folder.items():
        with watching_data_files(folder) as data_files:
            for name in names:
                study.noisy_stimulus(name, 0)  # unlike study.stimulus, this always runs the code
                files |= imported_files(folder)
        files |= data_files
    return files


def _texts(study: Study) -> bytes:
    if not study.texts or study.texts == default_texts():
        return default_texts_file(study.task).encode()
    return tomli_w.dumps(study.texts, multiline_strings=True).encode()


def _factors_of(source: Any, study: StudyLike | None) -> tuple[Study, "pd.DataFrame", bool]:
    """The study, the loadings and whether they are simulated, from an analysis or its folder."""
    from lightness.data.identify import find_study_file
    from lightness.data.loadings import read_loadings

    no_factors = InputError("These results have no factors, so there are no markers to start from.")
    if not isinstance(source, str | Path):
        if source.solution is None:
            raise no_factors
        return load_study(study or source.study), source.solution.loadings, source.data.simulated
    results = Path(source)
    if not (results / "loadings.csv").is_file():
        raise no_factors
    if study is None:
        try:
            name = json.loads((results / "results.json").read_bytes())["study"]["name"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{results} does not hold the results of analyze.") from None
        places = (place for place in (results / "..", results / ".." / name) if place.is_dir())
        beside = (find_study_file([place]) for place in places)
        same = (found for found in beside if found and found.name == name)
        study = name if name in BUILTIN_STUDIES else next(same, None)
        if study is None:
            raise InputError(f"{results} is from the study {name}. Say where that is with --study.")
    found = load_study(study)
    loadings, _, simulated = read_loadings(results, found.names())
    return found, loadings, simulated


def best_markers(loadings: "pd.DataFrame", count: int) -> dict[str, str]:
    """The factor of each illusion that is among the ``count`` best markers of one.

    Markers load most on their own factor, and those that load almost as much on another come last.
    """
    sizes = loadings.abs()
    own = sizes.max(axis=1)
    is_mixed = sizes.gt(0.75 * own, axis=0).sum(axis=1) > 1
    ranked = sorted(own.index[own >= _WEAKEST_MARKER], key=lambda i: (is_mixed[i], -own[i]))
    factor_of = sizes.idxmax(axis=1)
    return {
        name: factor
        for factor in loadings
        for name in [name for name in ranked if factor_of[name] == factor][:count]
    }


def _from_markers(
    study: Study, loadings: "pd.DataFrame", simulated: bool, count: int, name: str
) -> dict[str, bytes]:
    if count < 1:
        raise InputError(f"--markers must be 1 or more, not {count}.")
    factor_of = best_markers(loadings, count)
    if not factor_of:
        raise InputError(f"No illusion has a loading of {_WEAKEST_MARKER} or more on any factor.")
    chosen = [*factor_of, *study.names("filler")]
    if unknown := [illusion for illusion in chosen if not study.entries[illusion].has_picture]:
        raise InputError(
            f"The pictures of {listing(unknown)} are not known. Give a --study that has them."
        )
    settings = study.settings.model_dump(exclude_unset=True, exclude_none=True)
    settings["stimuli"] = [
        study.entries[illusion].model_dump(exclude_unset=True, exclude_none=True)
        | ({"group": factor_of[illusion]} if illusion in factor_of else {})
        for illusion in chosen
    ]
    kind = "simulated" if simulated else "earlier"
    settings["note"] = (
        f"It began with the best markers of each factor in {kind} data of {study.name}."
    )
    # The scale is that of the whole earlier study, so that the markers keep their size.
    return _files(study, settings, name)
