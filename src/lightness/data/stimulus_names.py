"""Bring the sessions' stimuli into line with the study: their spelling, pictures and direction."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from lightness._util.errors import InputError, listing, suggestion
from lightness._util.text import name_key
from lightness.data.cells import spelling
from lightness.data.conditions import Conditions, Level, condition_in
from lightness.data.sessions import Session
from lightness.study import Study


def respell(sessions: Sequence[Session], study: Study, conditions: Conditions) -> list[Session]:
    """Give stimuli the study's spelling. Returns the sessions that show none of its stimuli."""
    names = {name_key(name): name for name in study.names()} | {"": ""}

    @cache
    def spelled(name: str) -> str | None:
        if name_key(name) in names or name not in conditions:
            return names.get(name_key(name))
        stimulus, levels = conditions[name]
        matches = [
            entry.name
            for entry in study.settings.stimuli
            if _same_levels(entry.condition) == _same_levels(levels)
            and name_key(stimulus) in ("", name_key(entry.condition_of or ""))
        ]
        return matches[0] if len(matches) == 1 else None

    strangers = {
        session
        for session in sessions
        if len(session.trials) and not any(map(spelled, session.trials["stimulus"]))
    }
    for session in sessions:
        if session in strangers and len(strangers) < len(sessions):
            continue
        for column in session.results.stimulus_columns:
            spellings = list(map(spelled, session.trials[column]))
            if None in spellings:
                trial = session.trials[spellings.index(None)]
                raise InputError(
                    f"{session.source}, row {trial['line']}: unknown stimulus {trial[column]!r} "
                    f"in {study.name}. {_remedy(trial[column], session, study)}"
                )
            session.trials[column] = spellings
    return [session for session in sessions if session in strangers]


def _remedy(name: str, session: Session, study: Study) -> str:
    # A condition with a similar name is another condition, and no misspelling of this one.
    guess = "" if condition_in(name).levels else f"{suggestion(name, study.names())} "
    if session.ours:
        return (
            f"{guess}If it has been renamed or removed since, give --study a copy of the study "
            "file that also has the entry as it was."
        )
    return f"{guess}Give the right study with --study, or map the name under [columns]."


def _same_levels(levels: Mapping[str, Level]) -> dict[str, str | float]:
    return {name_key(name): spelling(str(level)) for name, level in levels.items()}


def recognise_pictures(sessions: Sequence[Session], study: Study) -> None:
    """A session from before stimuli were added showed the study's pictures, if those it did show
    are unchanged."""

    @cache
    def hash_of(names: frozenset[str]) -> str:
        return study.restricted(names).picture_hash

    for session in sessions:
        shown = frozenset(session.trials["stimulus"])
        is_earlier = len(shown) < len(study.entries) and session.is_whole
        if is_earlier and session.picture_hash == hash_of(shown):
            session.picture_hash = study.picture_hash


def restore_directions(sessions: Sequence[Session], study: Study) -> list[str]:
    """Swap the targets that format version 1 named the wrong way round. Returns notes."""
    reversed_in = cache(study.reversed_in)
    swapped: dict[Session, list[str]] = {}
    for session in sessions:
        if _is_version_1(session) and (stimuli := reversed_in(session.picture_hash)):
            rows = np.isin(session.trials["stimulus"], stimuli)
            session.trials[rows] = session.results.swap_targets(session.trials[rows])
            session.reversed = swapped[session] = stimuli
            session.picture_hash = study.picture_hash
            rest = session.facts["study_hash"].rpartition("-")[2]
            session.facts["study_hash"] = f"{study.picture_hash}-{rest}"
    if not swapped:
        return []
    return [
        f"Sessions that lightness 0.1 recorded with the targets' names reversed: {len(swapped)}. "
        f"They were corrected for {listing(next(iter(swapped.values())))}."
    ]


def require_known_directions(sessions: Sequence[Session], study: Study) -> None:
    """Stop if a session may have reversed targets, but its pictures are no longer the study's."""
    doubtful = [entry.name for entry in study.settings.stimuli if entry.was_reversed_in_version_1]
    for session in sessions:
        if doubtful and _is_version_1(session) and session.picture_hash != study.picture_hash:
            raise InputError(
                f"{session.source} was recorded by lightness 0.1, which may have reversed the "
                f"targets of {listing(doubtful)}. The study's pictures have changed since, so "
                "that cannot be checked. Give --study the study file as it was then."
            )


def _is_version_1(session: Session) -> bool:
    return session.ours and spelling(session.facts["format_version"]) == 1
