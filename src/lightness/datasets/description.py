"""The keys of a data set's ``dataset.toml``."""

from typing import Any

from pydantic import Field

from lightness._util.settings_file import Settings


class PublishedModel(Settings):
    """What the paper ran under one of our models' names."""

    model: str
    parameters: dict[str, Any] = Field(default_factory=dict)
    size_factor: float = 1.0  # the model took the picture to be this many times as wide


class AsPublished(Settings):
    """How the paper ran its models, where that differs from our defaults."""

    description: str
    grey_codes: bool = False  # gamma-encoded, from 0 to 255, in place of cd/m2
    width_between_pixel_centres: bool = False
    models: dict[str, PublishedModel] = Field(default_factory=dict)


class PublishedPhenomena(Settings):
    figure: str
    values: dict[str, dict[str, list[float]]] = Field(default_factory=dict)  # by model


class Description(Settings):
    citation: str
    authors: str  # as cited in running text
    heading: str  # of its columns in the leaderboard
    caution: str = ""  # printed beside every score on it
    order: int = 100  # data sets are listed by this, then by name
    stands_apart: bool = False  # its numbers conflict with those of another data set

    people: int | None = None  # behind means.csv
    unit: str = "luminance × 255"
    # What turns the unit into luminance x 255. With 0 the two cannot be compared.
    to_magnitude: float = 1.0
    directions_count: bool = True  # whether models are scored on directions, or on sizes alone
    undetermined: tuple[str, ...] = ()  # figures on which the paper found no direction
    not_scored: tuple[str, ...] = ()
    factor_summary: dict[str, int | float] | None = None

    models_as_in: str | None = None  # the data set that holds what this one lacks about models
    model_names: dict[str, str] = Field(default_factory=dict)
    as_published: AsPublished | None = None
    phenomena: PublishedPhenomena | None = None
