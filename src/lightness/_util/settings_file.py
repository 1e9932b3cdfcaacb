"""TOML files that users edit: read, validated, and explained when they are wrong."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import tomli
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from lightness._util import limits
from lightness._util.errors import InputError, suggestion
from lightness._util.text import decode

Fraction = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[float, Field(gt=0, le=1)]


class Settings(BaseModel):
    """An immutable table of settings, in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return table

    @model_validator(mode="before")
    @classmethod
    def _choices_in_any_case(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        return table | {
            key: _lower(table[key])
            for key, field in cls.model_fields.items()
            if key in table and _is_choice(field.annotation)
        }


def _is_choice(annotation: Any) -> bool:
    return get_origin(annotation) is Literal or any(map(_is_choice, get_args(annotation)))


def _lower(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _lower(item) for key, item in value.items()}
    return value.lower() if isinstance(value, str) else value


Kind = TypeVar("Kind", bound=Settings)


def read_toml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    limits.require_at_most(path.stat().st_size, limits.SETTINGS_BYTES, f"{path}, size in bytes")
    try:
        return tomli.loads("\n".join(decode(path.read_bytes()).splitlines()))
    except tomli.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text goes in straight quotes, decimals take a "
            "point, and paths take forward slashes."
        ) from None


def validated(kind: type[Kind], table: dict[str, Any], source: object) -> Kind:
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        problems = [_explained(problem) for problem in error.errors()]
        raise InputError("\n".join(f"{source}: {problem}" for problem in problems)) from None


# By pydantic's name for the problem, where its own words are a programmer's.
_PLAIN_WORDS = {
    "too_long": "the list has {actual_length} items, and the limit is {max_length}",
    "too_short": "the list has {actual_length} items, and needs {min_length} or more",
    "string_too_long": "the limit is {max_length} characters",
    "string_too_short": "it cannot be empty",
    "string_type": "it must be text, in quotes",
    "tuple_type": "it must be a list, in square brackets",
    "list_type": "it must be a list, in square brackets",
    "dict_type": "it must be a table, such as {{ a = 1 }}",
    "model_type": "it must be a table of keys",
    "missing": "it is required",
}


def _explained(problem: Mapping[str, Any]) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])
    key = "".join(parts).lstrip(".")
    if problem["type"] in _PLAIN_WORDS:
        message = _PLAIN_WORDS[problem["type"]].format(**problem.get("ctx", {}))
    else:
        message = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message
