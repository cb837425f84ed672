"""Data sets, readers of R's files, and R's ways to pick rows."""

from rstyle.datasets.data_sets import data
from rstyle.datasets.indexing import na_omit, rows, which_max, which_min
from rstyle.datasets.installing import install_packages
from rstyle.datasets.readers import read_csv, read_csv2, read_delim, read_table
from rstyle.datasets.saved_objects import load, readRDS
from rstyle.datasets.shuffling import sample

__all__ = [
    "data",
    "install_packages",
    "load",
    "na_omit",
    "readRDS",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_table",
    "rows",
    "sample",
    "which_max",
    "which_min",
]
