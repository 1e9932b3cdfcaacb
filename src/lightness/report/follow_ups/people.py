"""Groups and covariates. Of the user's table, only names of columns and of groups appear here."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from lightness._util.errors import listing
from lightness.analysis.covariates import CONFIRMATORY_FACTOR, FEWEST_FOR_CORRELATION, PeopleEffects
from lightness.data.people import FEWEST_IN_GROUP, People
from lightness.report.document import Plot, Section, Table, number, p_value, plural
from lightness.report.follow_ups.parts import HOLM, PINGOUIN, Parts, intervals, pages
from lightness.report.style import BLUE, GREY, ORANGE, canvas, name_rows, room_for, rows_height

_MOST_PLOTTED = 12
_CORRECTION = (
    "p has Holm's correction for all tests of factors, and apart from that for all tests of "
    "illusions. The 95% intervals are uncorrected."
)


def add_people(parts: Parts, effects: PeopleEffects, label: Callable[[str], str]) -> None:
    people = effects.people
    parts.private["people_unmatched"] = people.unmatched
    section = Section("Groups and covariates", list(_about(people)))
    parts.sections.append(section)
    tables = [table for table in (effects.differences, effects.correlations) if len(table)]
    if not tables:
        parts.findings.append("The table of people has no column of groups or numbers to test.")
        return

    tests = pd.concat([table[["variable", "measure", "p"]] for table in tables]).dropna()
    found = tests[tests["p"] < 0.05].groupby("variable", sort=False)["measure"]
    finding = (
        f"Groups and covariates: {found.size().sum()} of {plural(len(tests), 'test')} reach "
        "p < 0.05 after correction."
    )
    for variable, measures in found:
        finding += f" {variable} is related to {listing(map(label, measures), 3)}."
    parts.findings.append(finding)

    if len(effects.differences):
        section.parts += _differences(effects.differences, label)
        section.parts.append(Table("people_group_means", effects.group_means))
    if len(effects.correlations):
        section.parts += _correlations(effects.correlations, label)
    parts.methods.append(
        "Groups of people were compared by Welch's t-test or ANOVA (Vallat, 2018), and covariates "
        "were tested by Pearson's r, one variable at a time. The p values were corrected over all "
        "tests of factors, and separately over all tests of illusions (Holm, 1979)."
    )
    if tests["measure"].str.endswith(CONFIRMATORY_FACTOR).any():
        parts.methods.append(
            "The factor scores in these tests were those of the confirmatory model."
        )
    parts.cite(HOLM, PINGOUIN)


def _about(people: People) -> list[str]:
    sentences = [f"The table has {len(people.groups)} of the analysed people."]
    for variable, membership in people.groups.items():
        sizes = membership.value_counts().sort_index()
        text = f"{variable}: {', '.join(f'{group} ({size})' for group, size in sizes.items())}."
        if variable in people.ungrouped:
            text += (
                f" Left out, as fewer than {FEWEST_IN_GROUP} share their answer: "
                f"{plural(people.ungrouped[str(variable)], 'person', 'people')}."
            )
        sentences.append(text)
    sentences += [f"{name} is not used, as {reason}." for name, reason in people.unused.items()]
    return sentences


def _shown(
    table: pd.DataFrame, cells: dict[str, object], label: Callable[[str], str]
) -> pd.DataFrame:
    names = [table["variable"], table["measure"].map(label)]
    ending = {"n": table["n"], "p": table["p"].astype(float).map(p_value)}
    return pd.DataFrame(cells | ending, table.index).set_index(names)


def _differences(table: pd.DataFrame, label: Callable[[str], str]) -> list[Plot | Table]:
    two = table["first"].notna()
    order = table["second"].astype(str) + " − " + table["first"].astype(str)
    cells: dict[str, object] = {
        "Groups": order.where(two, table["groups"].astype(str)),
        "Hedges' g": intervals(table, "hedges_g"),
        "η²": table["eta_squared"].astype(float).map(number),
    }
    caption = (
        "Differences between groups, by Welch's tests. Hedges' g compares two groups, and η² is "
        f"the share of variance between any number. {_CORRECTION} A test needs two groups that "
        "both vary. people_group_means.csv has each group's mean."
    )
    result = Table("people_differences", table, caption, _shown(table, cells, label))
    sizes = table[two].assign(size=table["hedges_g"], title=table["variable"] + ":\n" + order)
    return [*_plots("people_differences", sizes, "Hedges' g", label), result]


def _correlations(table: pd.DataFrame, label: Callable[[str], str]) -> list[Plot | Table]:
    cells: dict[str, object] = {
        "r": intervals(table, "r"),
        "ρ": table["rho"].astype(float).map(number),
    }
    caption = (
        "Pearson's r with each covariate. Spearman's ρ stands beside it; if they differ much, a "
        f"few extreme values drive r. {_CORRECTION} A test needs {FEWEST_FOR_CORRELATION} people."
    )
    result = Table("people_correlations", table, caption, _shown(table, cells, label))
    sizes = table.assign(size=table["r"], title=table["variable"]).dropna(subset="size")
    return [*_plots("people_correlations", sizes, "Pearson's r", label), result]


def _plots(
    name: str, sizes: pd.DataFrame, quantity: str, label: Callable[[str], str]
) -> list[Plot]:
    """Three variables to a figure."""
    titles = list(sizes["title"].unique())[:_MOST_PLOTTED]
    caption = f"{quantity} with 95% intervals. Orange marks p < 0.05 after correction."
    return [
        Plot(page, caption, partial(_forest, sizes[sizes["title"].isin(on_page)], quantity, label))
        for page, on_page in pages(name, titles, 3).items()
    ]


def _forest(sizes: pd.DataFrame, quantity: str, label: Callable[[str], str]) -> Figure:
    rows, measures = pd.factorize(pd.MultiIndex.from_frame(sizes[["kind", "measure"]]))
    labels = [label(measure) for _, measure in measures]
    variables = sizes.assign(row=rows).groupby("title", sort=False)
    left = room_for(labels)
    width = min(9, left + 0.6 + 2.2 * len(variables))
    figure, axes = canvas(
        width, rows_height(len(labels)) + 1.1, len(variables), margins=(left, 0.6, 0.15, 0.5)
    )
    name_rows(axes, labels)
    reach = 1.05 * sizes[["low", "high"]].abs().max(axis=None)
    for ax, (title, part) in zip(axes, variables, strict=True):
        colours = [ORANGE if p < 0.05 else BLUE for p in part["p"]]
        ax.axvline(0, color=GREY, lw=0.6)
        ax.hlines(part["row"], part["low"], part["high"], colours, lw=1)
        ax.scatter(part["size"], part["row"], 12, colours, zorder=3)
        lines = [line if len(line) <= 32 else f"{line[:31]}…" for line in str(title).splitlines()]
        ax.set(title="\n".join(lines), xlabel=quantity, xlim=(-reach, reach))
    return figure
