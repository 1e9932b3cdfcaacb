"""``vary``: one ``[[stimuli]]`` entry becomes one entry for each combination of its levels."""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from lightness._util import limits
from lightness.stimuli.sources import StimulusEntry, condition_label


class Level(NamedTuple):
    """One value of a variable: as results show it, and the arguments that draw it."""

    value: int | float | str
    arguments: dict[str, Any]


def expand(entries: Sequence[StimulusEntry]) -> tuple[StimulusEntry, ...]:
    """The entries, with each one that has ``vary`` replaced by its conditions."""
    variables = [dict(_variables(entry.name, entry.vary)) for entry in entries]
    count = sum(math.prod(map(len, levels.values())) for levels in variables)
    if count > limits.ILLUSIONS:
        raise ValueError(
            f"this study has {count:,} pictures, and the limit is {limits.ILLUSIONS}. Divide them "
            "among several studies."
        )
    return tuple(
        _condition(entry, dict(zip(levels, combination, strict=True))) if levels else entry
        for entry, levels in zip(entries, variables, strict=True)
        for combination in product(*levels.values())
    )


def _variables(
    name: str, vary: dict[str, Any], prefix: str = ""
) -> Iterator[tuple[str, list[Level]]]:
    """Each variable with its levels. ``a.b = [...]`` varies ``b`` in the argument table ``a``."""
    for key, values in vary.items():
        variable = prefix + key
        if isinstance(values, dict):
            yield from _variables(name, values, f"{variable}.")
            continue
        if not isinstance(values, list | tuple) or not values:
            raise ValueError(f"vary of {name!r}: give {variable} a list, such as [1, 2, 4]")
        if variable == "stimulus":
            raise ValueError(f"vary of {name!r}: a variable cannot be called 'stimulus'")
        levels = [_level(variable, value) for value in values]
        if len({level.value for level in levels}) < len(levels):
            raise ValueError(f"vary of {name!r}: {variable} lists a value twice")
        yield variable, levels


def _level(variable: str, value: Any) -> Level:
    """A table with a ``value`` key is a level that sets its other keys as arguments."""
    if isinstance(value, dict) and "value" in value:
        arguments = {key: item for key, item in value.items() if key != "value"}
        return Level(_shown(value["value"]), arguments)
    argument = value
    for key in reversed(variable.split(".")):
        argument = {key: argument}
    return Level(_shown(value), argument)


def _shown(value: Any) -> int | float | str:
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        return value
    return json.dumps(value, default=str)


def _condition(entry: StimulusEntry, levels: dict[str, Level]) -> StimulusEntry:
    condition = {variable: level.value for variable, level in levels.items()}
    arguments = entry.arguments
    for level in levels.values():
        arguments = _merged(arguments, level.arguments)
    return StimulusEntry.model_validate(
        entry.model_dump(exclude_unset=True, exclude={"vary"})
        | {
            "name": condition_label(entry.name, condition),
            "arguments": arguments,
            "condition_of": entry.name,
            "condition": condition,
        }
    )


def _merged(table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(table)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(table.get(key), dict)
        merged[key] = _merged(table[key], value) if both_tables else value
    return merged
