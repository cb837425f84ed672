"""Bundled data sets, readers of R's files, and R's ways to pick rows."""

from rstyle.datasets.bundled import data
from rstyle.datasets.indexing import na_omit, rows, which_max, which_min

__all__ = ["data", "na_omit", "rows", "which_max", "which_min"]
