"""R's readers of delimited text."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import TypedDict, Unpack

import pandas as pd

from rstyle.datasets.text_tables import ColumnClasses, Request, RowNames, TextFile, read
from rstyle.runtime.argument_types import SelectionLike
from rstyle.runtime.arguments import public


class CsvOptions(TypedDict, total=False):
    """The arguments that ``read_delim`` hands on to ``read_csv``."""

    fill: bool
    comment_char: str
    row_names: RowNames
    col_names: Sequence[str] | None
    as_is: bool | SelectionLike | None
    na_strings: str | Sequence[str]
    colClasses: ColumnClasses | None
    nrows: int
    skip: int
    check_names: bool
    strip_white: bool
    blank_lines_skip: bool
    stringsAsFactors: bool
    fileEncoding: str
    encoding: str
    text: str | Sequence[str] | None


def request_of(reader: Callable[..., object], given: Mapping[str, object]) -> Request:
    """The given arguments, with the reader's defaults for the rest."""
    defaults = {name: parameter.default for name, parameter in inspect.signature(reader).parameters.items()}
    return Request(**{**defaults, **given})


@public
def read_table(
    file: TextFile | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str = "\"'",
    dec: str = ".",
    *,
    row_names: RowNames = ...,
    col_names: Sequence[str] | None = None,
    as_is: bool | SelectionLike | None = None,
    na_strings: str | Sequence[str] = "NA",
    colClasses: ColumnClasses | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "",
    text: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read a table from delimited text, with R's names, types and row labels.

    Mirrors R's ``utils::read.table``. A file that R would silently misread (another separator, a title above the
    header, a line with too many fields) is refused with a message that says what to do.

    Parameters
    ----------
    file : str, path or file object
        The file, which may be compressed, or its URL.
    header : bool, optional
        Whether the first line names the columns. By default it does if it is one field shorter than the rest.
    sep : str, default ""
        The separator of fields; "" is any run of white space.
    quote : str
        The marks that may enclose a field; "" for none.
    dec : str, default "."
        The decimal mark.
    row_names : int, str, vector or None, optional
        The column that labels the rows, by position from 1 or by name, or the labels themselves. ``None`` numbers
        the rows from 1. So does the default, unless the header is one field short: then the first column labels them.
    col_names : list of str, optional
        Names for the columns, in place of the header's or of V1, V2, ...
    as_is : bool, or positions or names of columns, optional
        The text columns that stay text; the others become factors. Overrides ``stringsAsFactors``.
    na_strings : str or list of str, default "NA"
        What stands for a missing value. A blank field is missing too, except in a column of text.
    colClasses : str, list or dict, optional
        Each column's class: "character", "factor", "numeric", "integer", "logical" or "Date". "NULL" leaves a column
        out, and None infers its class. A list is repeated over the columns, and a dict goes by their names.
    nrows : int, default -1
        The largest number of rows to read. If it is not positive, all are read.
    skip : int, default 0
        The number of lines above the table.
    check_names : bool, default True
        Whether to make the names valid and distinct, as ``make.names`` does: ``Grad Rate`` becomes ``Grad.Rate``.
    fill : bool, optional
        Whether short lines are padded instead of refused. By default, only if ``blank_lines_skip`` is False.
    strip_white : bool, default False
        Whether to remove the spaces around text.
    blank_lines_skip : bool, default True
        Whether to pass over empty lines.
    comment_char : str, default "#"
        The mark that starts a comment; "" for none.
    stringsAsFactors : bool, default False
        Whether text columns become factors, with levels in English order.
    fileEncoding, encoding : str, optional
        The file's encoding, under either name; by default UTF-8.
    text : str or list of str, optional
        The lines themselves, in place of ``file``.

    Returns
    -------
    DataFrame
        A column of TRUE, FALSE, T and F is logical. An integer column with missing values is float.

    Examples
    --------
    >>> from rstyle import read_table
    >>> read_table(text=["mpg manual", "'Mazda RX4' 21.0 T", "Valiant 18.1 F"])
                mpg  manual
    Mazda RX4  21.0    True
    Valiant    18.1   False
    """
    request = Request(
        file=file,
        header=header,
        sep=sep,
        quote=quote,
        dec=dec,
        row_names=row_names,
        col_names=col_names,
        as_is=as_is,
        na_strings=na_strings,
        colClasses=colClasses,
        nrows=nrows,
        skip=skip,
        check_names=check_names,
        fill=fill,
        strip_white=strip_white,
        blank_lines_skip=blank_lines_skip,
        comment_char=comment_char,
        stringsAsFactors=stringsAsFactors,
        fileEncoding=fileEncoding,
        encoding=encoding,
        text=text,
    )
    return read(request)


@public
def read_csv(
    file: TextFile | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    *,
    row_names: RowNames = ...,
    col_names: Sequence[str] | None = None,
    as_is: bool | SelectionLike | None = None,
    na_strings: str | Sequence[str] = "NA",
    colClasses: ColumnClasses | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "",
    text: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read comma-separated text.

    Mirrors R's ``utils::read.csv``: `read_table` with other defaults.

    Parameters
    ----------
    file, header, sep, quote, dec, fill, comment_char
        As in `read_table`, but by default the first line is a header, short lines are padded and nothing is a comment.
    row_names, col_names, as_is, na_strings, colClasses, nrows, skip, check_names
        As in `read_table`.
    strip_white, blank_lines_skip, stringsAsFactors, fileEncoding, encoding, text
        As in `read_table`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from rstyle import read_csv
    >>> read_csv(text=["Grad Rate,plan", "1.5,None", "NA,Basic"])
       Grad.Rate   plan
    1        1.5   None
    2        NaN  Basic
    """
    request = Request(
        file=file,
        header=header,
        sep=sep,
        quote=quote,
        dec=dec,
        fill=fill,
        comment_char=comment_char,
        row_names=row_names,
        col_names=col_names,
        as_is=as_is,
        na_strings=na_strings,
        colClasses=colClasses,
        nrows=nrows,
        skip=skip,
        check_names=check_names,
        strip_white=strip_white,
        blank_lines_skip=blank_lines_skip,
        stringsAsFactors=stringsAsFactors,
        fileEncoding=fileEncoding,
        encoding=encoding,
        text=text,
    )
    return read(request)


@public
def read_csv2(
    file: TextFile | None = None,
    header: bool = True,
    sep: str = ";",
    quote: str = '"',
    dec: str = ",",
    fill: bool = True,
    comment_char: str = "",
    *,
    row_names: RowNames = ...,
    col_names: Sequence[str] | None = None,
    as_is: bool | SelectionLike | None = None,
    na_strings: str | Sequence[str] = "NA",
    colClasses: ColumnClasses | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "",
    text: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read text with semicolons between fields and decimal commas.

    Mirrors R's ``utils::read.csv2``: `read_table` with other defaults.

    Parameters
    ----------
    file, header, sep, quote, dec, fill, comment_char
        As in `read_table`, but by default the first line is a header, short lines are padded and nothing is a comment.
    row_names, col_names, as_is, na_strings, colClasses, nrows, skip, check_names
        As in `read_table`.
    strip_white, blank_lines_skip, stringsAsFactors, fileEncoding, encoding, text
        As in `read_table`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from rstyle import read_csv2
    >>> read_csv2(text=["Grad Rate;plan", "1,5;None", "NA;Basic"])
       Grad.Rate   plan
    1        1.5   None
    2        NaN  Basic
    """
    request = Request(
        file=file,
        header=header,
        sep=sep,
        quote=quote,
        dec=dec,
        fill=fill,
        comment_char=comment_char,
        row_names=row_names,
        col_names=col_names,
        as_is=as_is,
        na_strings=na_strings,
        colClasses=colClasses,
        nrows=nrows,
        skip=skip,
        check_names=check_names,
        strip_white=strip_white,
        blank_lines_skip=blank_lines_skip,
        stringsAsFactors=stringsAsFactors,
        fileEncoding=fileEncoding,
        encoding=encoding,
        text=text,
    )
    return read(request)


@public
def read_delim(
    file: TextFile | None = None,
    header: bool = True,
    sep: str = "\t",
    quote: str = '"',
    dec: str = ".",
    **options: Unpack[CsvOptions],
) -> pd.DataFrame:
    r"""Read text with tabs between fields.

    Mirrors R's ``utils::read.delim``: `read_csv` with another separator.

    Parameters
    ----------
    file, header, sep, quote, dec
        As in `read_table`, but by default the first line is a header.
    **options
        The other arguments of `read_csv`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from rstyle import read_delim
    >>> read_delim(text=["Grad Rate\tplan", "1.5\tNo plan", "NA\tBasic"])
       Grad.Rate     plan
    1        1.5  No plan
    2        NaN    Basic
    """
    return read_csv(file, header, sep, quote, dec, **options)
