"""Where people's numbers come from: an analysis, files, objects, or the study's paper."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lightness._util.errors import InputError, listing
from lightness.analysis.descriptives import direction
from lightness.analysis.factors import FactorSolution, matching_groups
from lightness.data.loadings import read_by_illusion, read_loadings
from lightness.data.tables import read_table
from lightness.scoring.choices import expected_choices, observed_choices
from lightness.scoring.fbm import Weighting
from lightness.scoring.human import HumanData
from lightness.scoring.presentation import Viewing
from lightness.study import Study, load_study

_FEWEST_FOR_CEILING = 4  # people
_COLUMNS_OF_SCORES = {"model", "count", "of", "tau", "tau_p", "r", "error", "source"}
_PICTURE_KEYS = (
    "builtin",
    "stimupy",
    "image",
    "mask",
    "function",
    "arguments",
    "noise",
    "lighter_label",
    "darker_label",
)
_OUR_UNIT = {"luminance": "luminance × 255", "grey_code": "grey codes"}


@runtime_checkable
class AnalysisLike(Protocol):
    """An ``Analysis``, which a higher layer defines."""

    @property
    def summary(self) -> pd.DataFrame | None: ...
    @property
    def magnitudes(self) -> pd.DataFrame | None: ...
    @property
    def solution(self) -> FactorSolution | None: ...
    @property
    def recorded_viewing(self) -> Viewing | None: ...
    @property
    def structure(self) -> Any: ...
    @property
    def choices(self) -> Any: ...
    @property
    def data(self) -> Any: ...


Means: TypeAlias = str | Path | pd.Series | pd.DataFrame | AnalysisLike
Loadings: TypeAlias = str | Path | pd.DataFrame | FactorSolution | AnalysisLike


class _Means(NamedTuple):
    """``table`` has ``mean``, and perhaps ``low`` and ``high``, or ``sd`` and ``n``."""

    table: pd.DataFrame
    source: str
    by_person: pd.DataFrame | None = None
    unit: str = ""
    simulated: bool = False


def human_data(
    study: Study,
    means: Means | None = None,
    loadings: Loadings | None = None,
    weighting: Weighting = "paper",
) -> HumanData:
    """Weights come from ``loadings``, or else from the study's groups; they are never made up.

    Means come from ``means``, from the analysis that ``loadings`` belong to, or from the paper.
    """
    analysis = loadings if means is None else means if loadings is None else None
    if isinstance(analysis, AnalysisLike) and (analysis is loadings or analysis.choices):
        _require_same_illusions(study, analysis)
        return of_analysis(study, analysis, weighting)
    human = _with_groups(study) if loadings is None else _with_loadings(study, loadings)
    human = replace(human, weighting=weighting, conditions=_conditions(study))
    if not study.task_definition.results.measures_size:
        human = expected_choices(human, study)
    means = _summary_beside(loadings) if means is None else means
    if means is not None:
        return _with_means(human, _given_means(study, means))
    return _with_published_means(human, study)


def of_analysis(study: Study, analysis: AnalysisLike, weighting: Weighting) -> HumanData:
    summary, solution, simulated = analysis.summary, analysis.solution, analysis.data.simulated
    if analysis.choices:
        return replace(observed_choices(analysis.choices.proportions, study), simulated=simulated)
    assert summary is not None
    illusions = summary["mean"].reindex(study.names("illusion")).dropna().index
    human = HumanData(_expected(illusions))
    if solution is not None:  # an illusion that could not be factored has no weight
        human = replace(
            human,
            description="FBM scores use the loadings of this analysis.",
            loadings=solution.loadings.reindex(illusions, fill_value=0),
            uniqueness=solution.uniqueness.reindex(illusions, fill_value=0),
            factor_names=solution.names,
        )
    bootstrap = analysis.structure.bootstrap if analysis.structure else None
    human = replace(human, weighting=weighting, conditions=_conditions(study), bootstrap=bootstrap)
    unit = _OUR_UNIT[study.settings.analysis.unit]
    return _with_means(
        human, _Means(summary, "means of this analysis", analysis.magnitudes, unit, simulated)
    )


def recorded_viewing(*sources: Means | Loadings | None) -> Viewing | None:
    """What the sessions recorded, if one of these is an analysis or lies in its results folder."""
    for source in sources:
        if isinstance(source, AnalysisLike):
            return source.recorded_viewing
        if summary := _summary_beside(source):
            try:
                record = json.loads(summary.with_name("results.json").read_bytes())
                return Viewing(**record.get("recorded_viewing") or {})
            except (ValueError, TypeError, AttributeError) as error:
                raise InputError(f"{summary.parent}: results.json is damaged: {error}") from error
    return None


def _expected(illusions: Any) -> pd.Series:
    return pd.Series(1, pd.Index(illusions, name="illusion"), int)


def _conditions(study: Study) -> tuple[str, ...]:
    return tuple(name for name, entry in study.entries.items() if entry.condition)


def _require_same_illusions(study: Study, analysis: AnalysisLike) -> None:
    if unknown := set(analysis.data.study.names("illusion")) - set(study.names()):
        raise InputError(f"That analysis has {listing(unknown)}, which {study.name} does not.")


def _with_groups(study: Study) -> HumanData:
    illusions = study.names("illusion")
    members = pd.get_dummies(pd.Series(study.groups, dtype=object).reindex(illusions), dtype=float)
    if members.empty:
        return HumanData(_expected(illusions))
    members = members.rename(columns={name: f"{name} group" for name in _COLUMNS_OF_SCORES})
    description = (
        "No loadings were given, so a group's score is the share of its illusions whose direction "
        "a model predicts."
    )
    return HumanData(_expected(illusions), description, loadings=members, are_groups=True)


def _with_loadings(study: Study, given: Loadings) -> HumanData:
    source = "the loadings given"
    if isinstance(given, str | Path):
        table, uniqueness, simulated = read_loadings(Path(given), study.names())
        source = f"the {'simulated ' if simulated else ''}loadings in {Path(given).name}"
    elif isinstance(given, pd.DataFrame):
        table, uniqueness, simulated = read_loadings(given, study.names())
    else:
        solution = given if isinstance(given, FactorSolution) else getattr(given, "solution", None)
        if solution is None:
            raise InputError(
                "loadings is a file, a results folder, a DataFrame or an analysis with factors."
            )
        whole = solution.loadings.assign(uniqueness=solution.uniqueness)
        table, uniqueness, _ = read_loadings(whole, study.names())
        simulated = isinstance(given, AnalysisLike) and given.data.simulated
    if taken := set(table) & _COLUMNS_OF_SCORES:
        raise InputError(f"A factor cannot be named {listing(taken)}. Rename that column.")
    description = f"FBM scores use {source}."
    if lacking := [name for name in study.names("illusion") if name not in table.index]:
        description += f" There are none for {listing(lacking)}, which are left out."
    matches = matching_groups(table.to_numpy(float), [study.groups.get(n) for n in table.index])
    names = {table.columns[k]: group for k, group in matches.items() if table.columns[k] != group}
    return HumanData(
        _expected(table.index),
        description,
        loadings=table,
        uniqueness=uniqueness,
        factor_names=names,
        simulated=simulated,
    )


def _summary_beside(loadings: Means | Loadings | None) -> Path | None:
    """The means of the analysis that wrote these loadings."""
    if not isinstance(loadings, str | Path):
        return None
    folder = Path(loadings) if Path(loadings).is_dir() else Path(loadings).parent
    is_results = (folder / "summary.csv").exists() and (folder / "results.json").exists()
    return folder / "summary.csv" if is_results else None


def _people_beside(means: Path) -> pd.DataFrame | None:
    """The magnitudes behind an analysis's means. They name people, so a copy may lack them."""
    path = means.with_name("magnitudes.csv")
    if means != _summary_beside(means) or not path.is_file():
        return None
    table = read_table(path)
    return pd.DataFrame({table.header[i]: table.numbers(i) for i in table.numeric_columns()})


def _given_means(study: Study, given: Means) -> _Means:
    if isinstance(given, str | Path):
        path = Path(given) / "summary.csv" if Path(given).is_dir() else Path(given)
        table, simulated = read_by_illusion(path, study.names())
        return _Means(table, f"means in {path.name}", _people_beside(path), simulated=simulated)
    if isinstance(given, pd.Series | pd.DataFrame):
        table, simulated = read_by_illusion(given, study.names())
        return _Means(table, "means given", simulated=simulated)
    if not isinstance(given, AnalysisLike) or given.summary is None:
        raise InputError("means is a file, a results folder, a Series, a DataFrame or an analysis.")
    unit = _OUR_UNIT[given.data.study.settings.analysis.unit]
    source = "means of the analysis given"
    return _Means(given.summary, source, given.magnitudes, unit, given.data.simulated)


def _with_published_means(human: HumanData, study: Study) -> HumanData:
    dataset = study.dataset
    table = dataset.means if dataset else None
    if dataset is None or table is None or not _are_published(human.directions.index, study):
        if human.choices is not None:
            return human
        assumption = "With no means from people, each illusion is taken to go the expected way."
        return replace(human, description=f"{human.description} {assumption}".strip())
    about = dataset.description
    is_scored = ~human.directions.index.isin(about.not_scored)
    human = replace(human, directions=human.directions[is_scored])
    source = f"means published by {about.authors}"
    human = _with_means(human, _Means(table, source, dataset.by_person, about.unit))
    human = replace(human, dataset=dataset.name)
    if about.directions_count:
        return human
    description = f"Only sizes are scored, against the {source}."
    return replace(human, directions=human.directions * 0, description=description, sizes_only=True)


def _are_published(names: pd.Index, study: Study) -> bool:
    """Whether the paper has a mean for each of these, under that name and for that picture."""
    assert study.dataset is not None and study.dataset.means is not None
    theirs = load_study(study.dataset.name).entries
    return names.isin(study.dataset.means.index).all() and all(
        getattr(study.entries[name], key) == getattr(theirs[name], key)
        for name in names
        for key in _PICTURE_KEYS
    )


def _with_means(human: HumanData, given: _Means) -> HumanData:
    illusions = human.directions.index
    table = given.table.reindex(illusions)
    means = table.reindex(columns=["mean"])["mean"].astype(float)
    if lacking := list(illusions[~np.isfinite(means)]):
        raise InputError(f"The {given.source} need a 'mean' for {listing(lacking)}.")
    n, sd = (table.reindex(columns=[name])[name].astype(float) for name in ("n", "sd"))
    limits = None
    if {"low", "high"} <= set(table):
        limits = table[["low", "high"]].astype(float)
    elif sd.notna().all() and n.notna().all():
        reach = stdtrit(n - 1, 0.975) * sd / np.sqrt(n)
        limits = pd.DataFrame({"low": means - reach, "high": means + reach})

    covariance, people, are_enough = None, given.by_person, (n >= _FEWEST_FOR_CEILING).all()
    if are_enough and people is not None and illusions.isin(people.columns).all():
        deviations = (people[illusions] - means).fillna(0) / np.sqrt(n * (n - 1))
        covariance = deviations.T @ deviations
    elif are_enough and sd.notna().all():
        covariance = pd.DataFrame(np.diag(sd**2 / n), illusions, illusions)

    description = f"Directions and sizes come from the {given.source}"
    description += ", which are simulated." if given.simulated else "."
    return replace(
        human,
        directions=direction(means, means)
        if limits is None
        else direction(limits["low"], limits["high"]),
        description=f"{human.description} {description}".strip(),
        means=means,
        limits=limits,
        covariance=covariance,
        unit=given.unit,
        simulated=human.simulated or given.simulated,
    )
