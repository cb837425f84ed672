"""Saving a model as JSON, and opening it again. docs/saved-models.md describes the format."""

from rstyle.storage.files import load_model, save_model

__all__ = ["load_model", "save_model"]
