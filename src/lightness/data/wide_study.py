"""A wide table as a study and its people."""

import difflib
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from lightness._util.errors import InputError, listing
from lightness.data.identify import bare_study, builtin_like
from lightness.data.sessions import Exclusion
from lightness.data.tables import Table
from lightness.data.wide import read_wide, usable_rows
from lightness.study import Study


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
    already_cleaned: bool | None = None,
) -> WideStudy:
    # The names of a built-in study may also stand in the rows, if the table is transposed.
    like = known or builtin_like(table.header) or builtin_like(table.texts(0))
    wide = read_wide(
        table,
        like.names() if like else [],
        only_known=known is not None,
        illusions=illusions,
        missing=missing,
        already_cleaned=already_cleaned,
    )
    columns, notes = list(wide.magnitudes), list(wide.notes)
    if not columns:
        raise InputError(
            f"{table.source} has no column of an illusion among {listing(wide.left_out, 30)}. Name "
            "them with --illusions."
        )
    if wide.left_out:
        why = "--illusions does not name them" if illusions else "they do not seem to be illusions"
        notes.insert(0, f"Left out, as {why}: {listing(wide.left_out, 60)}.")
    study = bare_study(columns)
    if like and (known or set(columns) & set(like.entries)):
        if not illusions:
            _refuse_typing_errors(table.source, columns + wide.left_out, like)
        study, about_study = _with_columns(like, columns)
        notes += about_study
        if not known:
            notes.append(f"The stimuli are taken to be those of {like.name}, by their names.")
    people, exclusions = usable_rows(wide, study.names())
    if gaps := int(people.isna().sum().sum()):
        notes.append(f"Empty cells: {gaps}. Each correlation uses the people who have both.")
    simulated = bool(wide.simulated.all())
    return WideStudy(study, people, exclusions, notes, simulated, wide.already_cleaned)


def _refuse_typing_errors(source: str, header: list[str], study: Study) -> None:
    absent = [name for name in study.names() if name not in header]
    for name in header:
        near = [] if name in study.entries else difflib.get_close_matches(name, absent, 1, 0.8)
        if near:
            raise InputError(
                f"{source}: unknown stimulus {name!r}. Did you mean {near[0]!r}? If not, name the "
                "columns with --illusions."
            )


def _with_columns(study: Study, columns: list[str]) -> tuple[Study, list[str]]:
    """The study with just these stimuli, and notes on how that changes it."""
    notes = []
    settings = study.restricted(columns).settings
    if absent := [name for name in study.names() if name not in columns]:
        notes.append(f"There is no column for {listing(absent)}.")
    if added := [name for name in columns if name not in study.entries]:
        notes.append(f"Analysed too, though {study.name} lacks them: {listing(added)}.")
        stimuli = settings.stimuli + bare_study(added).settings.stimuli
        settings = settings.model_copy(update={"stimuli": stimuli})
    return Study(settings, study.texts, study.path), notes
