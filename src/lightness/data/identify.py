"""Which study do these files belong to?"""

import atexit
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from lightness._util.errors import InputError
from lightness._util.settings_file import validated
from lightness._util.text import file_stem, name_key
from lightness.data.conditions import Condition, Conditions, condition_in
from lightness.data.files import File, top_folder, zip_members
from lightness.data.sessions import Design, Session
from lightness.study import BUILTIN_STUDIES, Study, load_study
from lightness.study.settings import StudySettings
from lightness.tasks import DEFAULT_TASK
from lightness.tasks.results import TrialType

_STUDY_FILE = "study.toml"
_FEW = 0.25  # a stimulus is optional if no more than this share of the people had it


def find_study_file(paths: Sequence[Path]) -> Study | None:
    """The ``study.toml`` in the first path's folder or zip, or beside a folder named ``data``."""
    path = paths[0]
    study = _study_in_zip(path) if path.is_file() and path.suffix.lower() == ".zip" else None
    if study is None:
        folder = path if path.is_dir() else path.parent
        places = [folder, folder / ".."] if folder.resolve().name == "data" else [folder]
        study = next((load_study(p) for p in places if (p / _STUDY_FILE).is_file()), None)
    if study and any(entry.function for entry in study.settings.stimuli):
        raise InputError(
            f"The {_STUDY_FILE} that goes with {path} draws stimuli with Python code, which runs "
            "only when you ask for it. If you trust it, add --study and its folder."
        )
    return study


def _study_in_zip(path: Path) -> Study | None:
    members = zip_members(File(path.name, path.stat().st_size, path.read_bytes))
    top = top_folder(members)
    files = {PurePosixPath(file.name).relative_to(top): file for file in members}
    if PurePosixPath(_STUDY_FILE) not in files:
        return None
    folder = Path(tempfile.mkdtemp(prefix="lightness-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)  # pictures are drawn when needed
    for name, file in files.items():
        is_inside = (folder / name).resolve().is_relative_to(folder)
        if is_inside and name.suffix.lower() != ".csv":  # trials are read from the zip itself
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(file.read())
    return load_study(folder)


def builtin_like(names: Iterable[str], task: str = DEFAULT_TASK) -> Study | None:
    """The built-in study that has most of these stimuli, if they are also most of its own."""
    keys = set(map(name_key, names))

    def overlap(study: Study) -> float:
        own = set(map(name_key, study.names()))
        return len(own & keys) / len(own | keys) if study.task == task else 0

    best = max(map(load_study, BUILTIN_STUDIES), key=overlap)
    return best if overlap(best) > 0.5 else None


def bare_study(
    names: Iterable[str], name: str = "", conditions: Conditions | None = None, **settings: Any
) -> Study:
    """A study that knows its stimuli by name only. One named "filler" is the filler."""
    stimuli = [_entry(label, (conditions or {}).get(label)) for label in names]
    table = {"name": file_stem(name or "study"), "stimuli": stimuli, **settings}
    return Study(validated(StudySettings, table, "The data's stimuli"))


def _entry(label: str, condition: Condition | None) -> dict[str, Any]:
    stimulus, levels = condition or condition_in(label)
    entry = {"name": label, "role": "filler" if name_key(stimulus) == "filler" else "illusion"}
    if not levels:
        return entry
    return entry | {"condition_of": stimulus or "stimulus", "condition": levels}


def types_in(sessions: Iterable[Session]) -> set[TrialType]:
    return {kind for session in sessions for kind in session.trial_types()}


def design_from_data(
    sessions: Sequence[Session], name: str, conditions: Conditions
) -> tuple[Design, str]:
    """The design of files that came with no study, and a note on how it was found."""
    _unify_spellings(sessions)
    seen, task, results = types_in(sessions), sessions[0].task, sessions[0].results
    if not seen:
        raise InputError("No session has got past its practice trials.")
    labels = sorted({kind[0] for kind in seen}, key=lambda label: _place(label, conditions))
    visits = {session.visit for session in sessions if session.visit is not None}
    settings = {
        "task": task,
        task: results.settings_for(seen),
        "session": {"count": max([1, len(visits), *visits])},
    }
    study = bare_study(labels, name, conditions, **settings)

    people = defaultdict(set)
    for session in sessions:
        people[session.participant.casefold()].update(session.trial_types())
    done = Counter(label for types in people.values() for label in _done(study, sessions[0], types))
    # A name that nobody has all the trials of is a typing error, and is reported when it is read.
    begun = Counter(label for types in people.values() for label in {kind[0] for kind in types})
    few = {label for label in labels if begun[label] <= _FEW * max(begun.values())}
    if done:
        typos = {
            label for label in labels if not done[label] and (label in few or begun[label] == 1)
        }
        study = study.restricted(set(labels) - typos)

    note = "There is no study file, so the design is taken from the data."
    if not name and (builtin := builtin_like(labels, task)):
        keys = set(map(name_key, study.names()))
        if keys <= set(map(name_key, builtin.names())):
            like = builtin.restricted(n for n in builtin.names() if name_key(n) in keys)
            update = {key: getattr(study.settings, key) for key in (task, "session")}
            study = Study(like.settings.model_copy(update=update), like.texts, like.path)
            note = f"The stimuli are taken to be those of {study.name}, by their names."
    few_keys = set(map(name_key, few))
    optional = frozenset(label for label in study.names() if name_key(label) in few_keys)
    return Design(study, False, seen, optional), note


def usual_stimulus_sets(sessions: Sequence[Session]) -> frozenset[frozenset[str]]:
    """The sets of stimuli that a group of people had, as when groups saw different figures.

    A part of someone else's set is also what a dropout has, so that takes more than a few people.
    """
    people: dict[str, set[str]] = defaultdict(set)
    for session in sessions:
        people[session.participant.casefold()].update(session.trials["stimulus"])
    counts = Counter(map(frozenset, people.values()))
    return frozenset(
        own
        for own, count in counts.items()
        if count > 1 and (count > _FEW * len(people) or not any(own < other for other in counts))
    )


def _done(study: Study, session: Session, types: set[TrialType]) -> set[str]:
    """The stimuli of which somebody has every type of trial."""
    lacking = {kind[0] for kind in session.results.trial_types(study, types) if kind not in types}
    return set(study.names()) - lacking


def _place(label: str, conditions: Conditions) -> tuple[object, ...]:
    """Stimuli by name, and their conditions by value."""
    stimulus, levels = conditions.get(label) or condition_in(label)
    return name_key(stimulus), [(isinstance(level, str), level) for level in levels.values()]


def _unify_spellings(sessions: Sequence[Session]) -> None:
    """Each stimulus gets the spelling that most trials have."""
    counts = Counter(name for session in sessions for name in session.trials["stimulus"])
    usual = {name_key(name): name for name, _ in reversed(counts.most_common())}
    for session in sessions:
        for column in session.results.stimulus_columns:
            session.trials[column] = [usual.get(name_key(n), n) for n in session.trials[column]]


def with_conditions(study: Study, conditions: Conditions) -> Study:
    """A study whose file names plain stimuli, with an entry for each condition in the data.

    A condition has no picture of its own there, so it gets none.
    """
    if not conditions or any(entry.condition for entry in study.settings.stimuli):
        return study
    labels = sorted(conditions, key=lambda label: _place(label, conditions))
    labels = list({name_key(label): label for label in labels}.values())
    stimuli = []
    for entry in study.settings.stimuli:
        names = {name_key(entry.name), ""} if len(study.entries) == 1 else {name_key(entry.name)}
        own = [
            label
            for label in labels
            if conditions[label].levels and name_key(conditions[label].stimulus) in names
        ]
        kept = {"condition_of": entry.name, "role": entry.role, "group": entry.group}
        made = bare_study(own, conditions=conditions).settings.stimuli if own else ()
        stimuli += [condition.model_copy(update=kept) for condition in made] or [entry]
    settings = study.settings.model_copy(update={"stimuli": tuple(stimuli)})
    return Study(settings, study.texts, study.path)
