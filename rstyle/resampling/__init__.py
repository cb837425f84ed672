"""Folds, and the rules that turn their errors into a choice; shared by every cross-validation."""

from rstyle.resampling.folds import choose_folds, draw_folds
from rstyle.resampling.selection import choose_simplest, pool_folds

__all__ = ["choose_folds", "choose_simplest", "draw_folds", "pool_folds"]
