"""Lightness models. A model is any callable ``(luminance, pixels_per_degree) -> array``."""

from lightness.models.checker import check_model
from lightness.models.interface import Model
from lightness.models.registry import MODEL_NAMES, VARIANT_NAMES, get_model

__all__ = ["MODEL_NAMES", "VARIANT_NAMES", "Model", "check_model", "get_model"]
