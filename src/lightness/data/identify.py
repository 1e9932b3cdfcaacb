"""Which study do these files belong to?"""

import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from lightness._util.errors import InputError, listing, suggestion
from lightness._util.settings_file import validated
from lightness._util.text import file_stem, name_key
from lightness.data.sessions import Session
from lightness.study import BUILTIN_STUDIES, Study, load_study
from lightness.study.settings import StudySettings


def find_study_file(paths: Sequence[Path]) -> Study | None:
    """The ``study.toml`` in the first path's folder, or beside a folder named ``data``."""
    folder = paths[0] if paths[0].is_dir() else paths[0].parent
    places = [folder, folder / ".."] if folder.resolve().name == "data" else [folder]
    for place in places:
        if (place / "study.toml").is_file():
            study = load_study(place)
            if any(entry.function for entry in study.settings.stimuli):
                raise InputError(
                    f"{study.path} draws stimuli with Python code, which runs only when you ask "
                    f"for it. If you trust it, add --study {study.path}"
                )
            return study
    return None


def builtin_like(names: Iterable[str], task: str = "adjustment") -> Study | None:
    """The built-in study that has most of these stimuli, if they are also most of its own."""
    keys = set(map(name_key, names))

    def overlap(study: Study) -> float:
        own = set(map(name_key, study.names()))
        return len(own & keys) / len(own | keys) if study.task == task else 0

    best = max(map(load_study, BUILTIN_STUDIES), key=overlap)
    return best if overlap(best) > 0.5 else None


def bare_study(names: Iterable[str], name: str = "", **settings: Any) -> Study:
    """A study that knows its stimuli by name only. One named "filler" is the filler."""
    stimuli = [
        {"name": n, "role": "filler" if name_key(n) == "filler" else "illusion"} for n in names
    ]
    table = {"name": file_stem(name or "study"), "stimuli": stimuli, **settings}
    return Study(validated(StudySettings, table, "The data's stimuli"))


def study_for_sessions(sessions: Sequence[Session], name: str) -> tuple[Study, list[str]]:
    """A study for files that came without one, and notes on how it was chosen."""
    if name in BUILTIN_STUDIES:
        return load_study(name), []
    conditions = Counter(answer.condition for session in sessions for answer in session.answers)
    stimuli = sorted({condition[0] for condition in conditions})
    if not stimuli:
        raise InputError("No session has got past its practice trials.")
    note = ["There is no study file, so the design is taken from the data."]
    if any(condition[2] in ("left", "right") for condition in conditions):
        pairs = sorted({condition[:2] for condition in conditions if condition[1]})
        return bare_study(
            _common_stimuli(sessions), name, task="forced_choice", forced_choice={"pairs": pairs}
        ), note

    rotations = tuple(sorted({condition[1] or 0 for condition in conditions}))
    if not name and (builtin := builtin_like(stimuli)):
        seen = set(map(name_key, stimuli))
        study = builtin.restricted(n for n in builtin.names() if name_key(n) in seen)
        design = study.settings.adjustment.model_copy(update={"rotations": rotations})
        study = Study(study.settings.model_copy(update={"adjustment": design}), study.texts)
        return study, [f"The stimuli are taken to be those of {study.name}, by their names."]
    usual = Counter(
        count for s in sessions for count in Counter(a.condition for a in s.answers).values()
    )
    adjustment = {"rotations": rotations, "repetitions": usual.most_common(1)[0][0]}
    return bare_study(_common_stimuli(sessions), name, adjustment=adjustment), note


def _common_stimuli(sessions: Sequence[Session]) -> list[str]:
    """Those of the usual full session, so that a typing error does not become an illusion."""
    sets = [{name_key(a.condition[0]) for a in session.answers} for session in sessions]
    counts = Counter(key for keys in sets for key in keys)
    usual = {key for key, count in counts.items() if 4 * count > max(counts.values())}
    spellings = Counter(a.condition[0] for session in sessions for a in session.answers)
    chosen = {name_key(name): name for name, _ in reversed(spellings.most_common())}
    return [chosen[key] for key in sorted(usual)]


def study_for_table(
    source: str, columns: list[str], left_out: list[str], like: Study | None, given: bool
) -> tuple[Study, list[str]]:
    """A study for a wide table's columns. ``like`` was given, or is suggested by them."""
    notes = []
    if left_out:
        notes.append(f"Left out, as they do not seem to be illusions: {listing(left_out, 60)}.")
    if not columns:
        raise InputError(f"{source} has no column of an illusion among {listing(left_out, 30)}.")
    if like is None:
        return bare_study(columns), notes
    added = [name for name in columns if name not in like.entries]
    if absent := [name for name in like.names() if name not in columns]:
        for name in added + left_out:
            if near := difflib.get_close_matches(name, absent, 1, 0.8):
                raise InputError(f"{source}: unknown stimulus {name!r}. Did you mean {near[0]!r}?")
        notes.append(f"The table has no column for {listing(absent)}.")
    if not given:
        notes.append(f"The stimuli are taken to be those of {like.name}, by their names.")
    settings = like.restricted(columns).settings
    if added:
        notes.append(f"{listing(added)} are factored too.")
        stimuli = settings.stimuli + bare_study(added).settings.stimuli
        settings = settings.model_copy(update={"stimuli": stimuli})
    return Study(settings, like.texts, like.path), notes


def respell(sessions: Sequence[Session], study: Study) -> list[Session]:
    """Give stimuli the study's spelling. Returns the sessions that show none of its stimuli."""
    names = {name_key(name): name for name in study.names()} | {"": ""}
    spelling: dict[str, str | None] = {}

    def spelled(name: str) -> str | None:
        if name not in spelling:
            spelling[name] = names.get(name_key(name))
        return spelling[name]

    strangers = [
        s for s in sessions if s.answers and not any(spelled(a.condition[0]) for a in s.answers)
    ]
    for session in sessions:
        if session in strangers and len(strangers) < len(sessions):
            continue
        for i, answer in enumerate(session.answers):
            stimulus, second, third = answer.condition
            figures = (stimulus, second) if isinstance(second, str) else (stimulus,)
            for figure in figures:
                if spelled(figure) is None:
                    raise InputError(
                        f"{session.file.name}, row {answer.line}: unknown stimulus {figure!r} in "
                        f"{study.name}. {suggestion(figure, study.names())} Otherwise give the "
                        "right study with --study, or map the name under [columns]."
                    )
            second = spelled(second) if isinstance(second, str) else second
            session.answers[i] = answer._replace(condition=(spelled(stimulus) or "", second, third))
    return strangers
