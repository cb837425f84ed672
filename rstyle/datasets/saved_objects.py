"""The readers of R's own files, ``.rds`` and ``.RData``."""

import os
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from rstyle.datasets.saved.conversion import Converter
from rstyle.datasets.saved.parser import parse, tagged_items
from rstyle.datasets.saved.tree import FormatError, RObject
from rstyle.errors import ArgumentError, InputError, warn
from rstyle.runtime.arguments import public

Loaded: TypeAlias = Any
"""What a file holds. Only the caller knows its type, so type checkers are told to allow any use of it."""


@public
def readRDS(file: str | PathLike[str]) -> Loaded:
    """Read the object that R's ``saveRDS`` wrote.

    Mirrors R's ``base::readRDS``, for versions 2 and 3 of the format, binary or ASCII, with any of R's compressions.
    Nothing in the file is run.

    Parameters
    ----------
    file : str or path
        The ``.rds`` file. A leading ``~`` is the home folder.

    Returns
    -------
    object
        A DataFrame for a data frame or a matrix with names, a Series for a named vector, a Categorical for a factor,
        a dict or a list for a list, a scalar for a single value, bytes for a raw vector, and else an array. A time
        series is a Series or DataFrame labelled by its times. A data frame with a matrix as a column, which
        pandas cannot hold, is an R data frame: a formula finds the matrix under its name, and ``to_pandas()`` spreads
        it out. An object of another class is given as its parts. A function, a formula or anything else without a
        Python form becomes a placeholder, whose ``kind`` says what it was.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from rstyle import readRDS
    >>> written_by_r = "A 2 263427 131840 13 3 30 20 10"  # saveRDS(c(30L, 20L, 10L), ascii = TRUE, version = 2)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "counts.rds")
    ...     _ = path.write_text("\\n".join(written_by_r.split()))
    ...     readRDS(path)
    array([30, 20, 10])
    """
    return Converter().value(read_tree(file, is_workspace=False))


@public
def load(file: str | PathLike[str]) -> dict[str, Loaded]:
    """Read the objects that R's ``save`` wrote.

    Mirrors R's ``base::load``, but returns the objects instead of assigning them.

    Parameters
    ----------
    file : str or path
        The ``.RData`` or ``.rda`` file. A leading ``~`` is the home folder.

    Returns
    -------
    dict
        The objects by name, each as `readRDS` would give it. One that `readRDS` would refuse becomes a placeholder,
        with a warning, and the rest are loaded.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from rstyle import load
    >>> written_by_r = "RDA2 A 2 263427 131840 1026 1 262153 4 rate 14 1 0.25 254"  # save(rate, ascii = TRUE, ...)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "rate.RData")
    ...     _ = path.write_text("\\n".join(written_by_r.split()))
    ...     load(path)
    {'rate': 0.25}
    """
    return Converter().variables(read_workspace(file))


def read_workspace(file: object) -> dict[str, RObject | None]:
    try:
        return tagged_items(read_tree(file, is_workspace=True))
    except FormatError as error:
        raise InputError(f"{file} cannot be read as a file from R's save: {error}") from None


def read_tree(file: object, is_workspace: bool) -> RObject | None:
    """The R object in a file. For a workspace it is a pairlist of its variables, or NULL if there are none."""
    if not isinstance(file, str | PathLike):
        raise ArgumentError(f"file must be a path, not a {type(file).__name__}")
    try:
        saved = parse(Path(os.path.expanduser(file)).read_bytes())
    except FormatError as error:
        raise InputError(f"{file} cannot be read as a file from R's save or saveRDS: {error}") from None
    if saved.is_workspace != is_workspace:
        writer, reader = ("save", "load") if saved.is_workspace else ("saveRDS", "readRDS")
        raise InputError(f"{file} was written by R's {writer}; read it with {reader}")
    if saved.guessed_text is not None:
        warn(f"some text in {file} has no valid encoding and was read as Latin-1, such as {saved.guessed_text[:40]!r}")
    return saved.root
