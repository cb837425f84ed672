"""Bundled data sets, readers of R's files, and R's ways to pick rows."""

from rstyle.datasets.bundled import data
from rstyle.datasets.indexing import na_omit, rows, which_max, which_min
from rstyle.datasets.readers import read_csv, read_csv2, read_delim, read_table
from rstyle.datasets.saved_objects import load, readRDS

__all__ = [
    "data",
    "load",
    "na_omit",
    "readRDS",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_table",
    "rows",
    "which_max",
    "which_min",
]
