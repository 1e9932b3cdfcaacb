"""What people answered in forced choice, as one row for each figure and each pair of figures.

The columns are ``figure``; ``compared_with``, the figure that should be the weaker, if any;
``direction``; ``is_test``; ``passes_on_tie``; and with people's own data ``proportion``, ``low``
and ``high``.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations

import pandas as pd

from lightness.scoring.human import HumanData
from lightness.study import Study
from lightness.tasks.forced_choice.settings import pair_name


def observed_choices(proportions: pd.DataFrame, study: Study) -> HumanData:
    table = _rows(study, proportions.index)
    table = table.join(proportions[["direction", "proportion", "low", "high"]])
    illusions = table.loc[study.names("illusion")]
    return HumanData(
        illusions["direction"],
        "Directions are those of these observers, and τ is with their shares of expected answers.",
        illusions["proportion"] - 0.5,
        choices=table,
    )


def expected_choices(human: HumanData, study: Study) -> HumanData:
    """With no data, everything but a control is taken to go the expected way.

    A study with all the figures of its paper is given that paper's own tests.
    """
    figures, dataset = study.names("illusion", "control"), study.dataset
    tests, outputs = (dataset.model_tests, dataset.model_outputs) if dataset else (None, None)
    if dataset and tests is not None and outputs is not None and set(outputs.index) == set(figures):
        table = _rows(study, [*figures, *tests.index])
        table["is_test"] = table.index.isin(tests.index)
        table["passes_on_tie"] = table.index.isin(study.names("control"))
        description = f"The tests are those of {dataset.description.authors}."
    else:
        pairs = [pair_name(*pair) for pair in study.settings.forced_choice.pairs]
        table = _rows(study, [*figures, *pairs])
        description = "Each figure and pair is taken to go the expected way, except a control."
    undetermined = [*study.names("control"), *(dataset.description.undetermined if dataset else ())]
    table["direction"] = (~table.index.isin(undetermined)).astype(int)
    return replace(
        human,
        directions=table.loc[human.directions.index, "direction"],
        description=f"{human.description} {description}".strip(),
        choices=table,
        dataset=dataset.name if dataset else None,
    )


def _rows(study: Study, wanted: Iterable[str]) -> pd.DataFrame:
    figures = study.names("illusion", "control")
    known = {name: (name, "") for name in figures}
    known |= {pair_name(*pair): pair for pair in permutations(figures, 2)}
    rows = {name: known[name] for name in wanted if name in known}
    table = pd.DataFrame(list(rows.values()), list(rows), ["figure", "compared_with"])
    return table.assign(is_test=True, passes_on_tie=False)
