"""Data sets and the readers of files, which in ``r`` give R values with R's own types."""

from __future__ import annotations

import inspect
from collections.abc import Callable

from rstyle.base.registry import r_function
from rstyle.datasets.data_sets import data_listing, r_data
from rstyle.datasets.readers import read_csv, read_csv2, read_table, request_of
from rstyle.datasets.saved.r_values import r_value, r_variables
from rstyle.datasets.saved_objects import read_tree, read_workspace
from rstyle.datasets.text_tables import read_r_frame
from rstyle.values import DataFrame, List, Logical, Mask, Position, RObject, Vector, as_value, as_vector


@r_function("data")
def _data(name: str | None = None, package: str | None = None) -> RObject:
    """The data set, which R would assign; or, without a name, a table of all. ``rstyle.data`` has the rules.

    A time series comes as its numbers, and a name that stands for several objects as a list of them.
    """
    return as_value(data_listing(package)) if name is None else r_data(name, package)


@r_function("readRDS")
def _read_rds(file: object) -> RObject:
    """The object that R's ``saveRDS`` wrote. A function or the like becomes a placeholder that says what it was."""
    return r_value(read_tree(_plain(file), is_workspace=False))


@r_function("load")
def _load(file: object) -> List:
    """The objects that R's ``save`` wrote, as a named list, where R would assign them."""
    return r_variables(read_workspace(_plain(file)))


def _plain(given: object, keeps_names: bool = False) -> object:
    """An argument as the Python value that rstyle's readers take."""
    if not isinstance(given, Vector | Logical | Mask | Position):
        return given
    vector = as_vector(as_value(given))
    cells = vector.tolist()
    if keeps_names and vector.names is not None:
        return dict(zip(vector.names.tolist(), cells, strict=True))
    if vector.type == "NULL":
        return None
    return cells[0] if len(cells) == 1 else cells


def _enter_reader(r_name: str, reader: Callable[..., object], **defaults: str) -> None:
    """Enter a reader of text, with the parameters of one of rstyle's and perhaps other defaults."""

    def run(**given: object) -> DataFrame:
        arguments = {name: _plain(value, keeps_names=name == "colClasses") for name, value in given.items()}
        return read_r_frame(request_of(reader, defaults | arguments))

    parameters = inspect.signature(reader).parameters.values()
    shown = [part.replace(annotation="object", default=defaults.get(part.name, part.default)) for part in parameters]
    run.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
    run.__doc__ = f"R's ``{r_name}``. The help of ``rstyle.read_table`` describes the arguments."
    r_function(r_name)(run)


_enter_reader("read.table", read_table)
_enter_reader("read.csv", read_csv)
_enter_reader("read.csv2", read_csv2)
_enter_reader("read.delim", read_csv, sep="\t")
_enter_reader("read.delim2", read_csv2, sep="\t")
