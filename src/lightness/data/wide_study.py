"""A wide table as a study and its people."""

import difflib
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from lightness._util.errors import InputError, listing
from lightness.data.identify import bare_study, builtin_like
from lightness.data.sessions import Exclusion
from lightness.data.tables import Table
from lightness.data.wide import looks_wide as could_be_wide
from lightness.data.wide import read_wide, simulated_rows, usable_rows
from lightness.study import Study

__all__ = ["WideStudy", "could_be_wide", "wide_study"]


class WideStudy(NamedTuple):
    study: Study
    magnitudes: pd.DataFrame  # people x the study's stimuli
    exclusions: list[Exclusion]
    notes: list[str]
    simulated: bool
    already_cleaned: bool  # our own magnitudes.csv, which the exclusion rules have been through


def wide_study(
    table: Table,
    known: Study | None,
    illusions: str | Sequence[str] | None,
    missing: Collection[float],
) -> WideStudy:
    like = known or builtin_like(table.header)
    everyone, left_out = read_wide(table, like.names() if like else [], known is not None)
    study, notes = study_for_table(table.source, list(everyone), left_out, like, known is not None)
    simulated = simulated_rows(table, everyone.index)
    people, exclusions = usable_rows(everyone[study.names()], simulated)
    if gaps := int(people.isna().sum().sum()):
        notes.append(f"{gaps} cells are empty. Each correlation uses the people who have both.")
    return WideStudy(study, people, exclusions, notes, bool(simulated.all()), False)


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
