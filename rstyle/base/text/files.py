"""Paths, lines of a file, and writing a table as delimited text."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.registry import r_function
from rstyle.base.text.each import edited, tested, written
from rstyle.base.text.output import file_name, write
from rstyle.base.text.patterns import compiled
from rstyle.base.text.strings import paste
from rstyle.base.text.tabular import as_columns
from rstyle.errors import InputError, warn
from rstyle.rtext.collation import collation_key
from rstyle.values import Vector, as_bool, as_numbers, character, concatenate, missing_values
from rstyle.values.cells import formatted_cells, is_text
from rstyle.values.dates import Dates


@r_function("file.path")
def _file_path(dots: Dots, *, fsep: str = "/") -> Vector:
    return paste(dots, sep=fsep) if all(part.length for part in dots.vectors()) else character([])


@r_function("file.exists")
def _file_exists(dots: Dots) -> Vector:
    return tested(concatenate(dots.vectors()), lambda path: os.path.exists(os.path.expanduser(path)), missing=0)


@r_function("dir.exists")
def _dir_exists(paths: Vector) -> Vector:
    return tested(paths, lambda path: os.path.isdir(os.path.expanduser(path)), missing=0)


@r_function("dir.create", invisible=True)
def _dir_create(path: str, showWarnings: bool = True, recursive: bool = False) -> bool:
    """Make a folder, and tell whether that was done."""
    try:
        Path(path).expanduser().mkdir(parents=recursive)
    except OSError as error:
        if showWarnings:
            warn(f"cannot create dir {path!r}: {error.strerror}")
        return False
    return True


@r_function("getwd")
def _getwd() -> str:
    return Path.cwd().as_posix()


@r_function("list.files", "dir", scalar=False)
def _list_files(
    path: str = ".",
    pattern: str | None = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
) -> Vector:
    """The names in a folder that match a regular expression, in order. `all_files` adds those that start with a dot."""
    folder = Path(path).expanduser()
    found = filter(Path.is_file, folder.rglob("*")) if recursive else folder.glob("*")
    places = [file.relative_to(folder) for file in found]
    shown = [place for place in places if all_files or not any(part.startswith(".") for part in place.parts)]
    names = [place.as_posix() for place in shown] + [".", ".."] * (all_files and not recursive and folder.is_dir())
    wanted = [name for name in names if compiled(pattern or "", ignore_case).search(os.path.basename(name))]
    return character(f"{path}/{name}" if full_names else name for name in sorted(wanted, key=collation_key))


@r_function("basename")
def _basename(path: Vector) -> Vector:
    return edited(path, lambda text: os.path.basename(text.rstrip("/"))).bare()


@r_function("dirname")
def _dirname(path: Vector) -> Vector:
    return edited(path, lambda text: text and (os.path.dirname(text.rstrip("/") or "/") or ".")).bare()


@r_function("readLines")
def _read_lines(con: object, n: int = -1, *, warn: bool = True, encoding: str = "UTF-8") -> Vector:
    """The lines of a text file, or the first n. A last line without its end is read, and never warned of."""
    with Path(file_name(con)).expanduser().open(encoding="UTF-8" if encoding == "unknown" else encoding) as stream:
        return character(line.removesuffix("\n") for line in itertools.islice(stream, None if n < 0 else n))


def _quoting(qmethod: str) -> Callable[[str], str]:
    if qmethod not in ("escape", "double"):
        raise InputError(f'qmethod must be "escape" or "double", not {qmethod!r}')
    inner = '\\"' if qmethod == "escape" else '""'
    return lambda text: '"' + text.replace('"', inner) + '"'


def _fields(column: Vector, enclose: Callable[[str], str], na: str, dec: str) -> list[str]:
    if column.type == "list":
        raise InputError("a column that is a list cannot be written")
    if isinstance(column.timed, Dates):
        return [na if cell is None else cell for cell in formatted_cells(column)]
    coded = column.coded()
    labels = (
        list(map(enclose, coded.levels)) if is_text(column) else [label.replace(".", dec) for label in coded.levels]
    )
    return list(coded.spread(np.array(labels, object), na))


def _labels(choice: Vector | None, own: list[str], what: str) -> list[str] | None:
    """The row or column names to write: the table's own, none, or those given."""
    if choice is None or choice.type == "logical":
        return own if choice is None or choice.is_na().all() or as_bool(choice) else None
    if choice.length != len(own):
        raise InputError(f"{what} has {choice.length} names, but {len(own)} are needed")
    return written(choice)


@r_function("write.table", invisible=True)
def _write_table(
    x: Vector,
    file: object = "",
    append: bool = False,
    quote: Vector | None = None,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: Vector | None = None,
    col_names: Vector | None = None,
    qmethod: str = "escape",
) -> None:
    """Write a data frame or a matrix as delimited text, with numbers to 15 figures."""
    table = as_columns(x)
    count = len(table.columns)
    if quote is None or quote.type == "logical":
        quoted_places = set(range(count + 1)) if quote is None or as_bool(quote) else set()
    else:
        quoted_places = {0, *as_numbers(quote).tolist()}
    enclosers = [_quoting(qmethod) if place in quoted_places else str for place in range(count + 1)]
    fields = [_fields(column, enclose, na, dec) for column, enclose in zip(table.columns, enclosers[1:], strict=True)]
    rows = _labels(row_names, table.row_names or list(map(str, range(1, table.nrow + 1))), "row.names")
    heads = _labels(col_names, table.names or [f"V{j}" for j in range(1, count + 1)], "col.names")
    if rows is not None:
        fields.insert(0, list(map(enclosers[0], rows)))
        if heads is not None and col_names is not None and col_names.is_na().all():
            heads.insert(0, "")
    lines = [] if heads is None else [sep.join(map(enclosers[0], heads))]
    lines += map(sep.join, zip(*fields, strict=True))
    write("".join(line + eol for line in lines), file, append)


def _enter_csv(name: str, sep: str, dec: str) -> None:
    @r_function(name, invisible=True)
    def write_csv(
        x: Vector,
        file: object = "",
        *,
        quote: Vector | None = None,
        eol: str = "\n",
        na: str = "NA",
        row_names: Vector | None = None,
    ) -> None:
        """Write a data frame or a matrix as a CSV file."""
        _write_table(x, file, False, quote, sep, eol, na, dec, row_names, missing_values("logical"), "double")


_enter_csv("write.csv", ",", ".")
_enter_csv("write.csv2", ";", ",")
