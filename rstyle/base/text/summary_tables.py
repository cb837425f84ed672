"""R's ``summary`` of vectors, factors, matrices, data frames, lists and tables, and how the results print."""

from __future__ import annotations

import functools
from dataclasses import replace

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.fit_generics import call_generic
from rstyle.base.fits import as_fit
from rstyle.base.registry import r_function
from rstyle.base.sums import precise_mean
from rstyle.base.text.tabular import matrix_columns
from rstyle.errors import InputError
from rstyle.rtext.layout import display_width, justify, widest
from rstyle.rtext.numbers import format_number, format_pvalues, signif, zapsmall
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.runtime.arguments import python_name
from rstyle.values import (
    NA_REAL,
    DataFrame,
    Factor,
    Language,
    List,
    Matrix,
    RObject,
    Vector,
    as_float,
    as_int,
    as_value,
    as_vector,
    character,
    describe,
    double,
    integer,
    logical,
)
from rstyle.values.array_printing import plain_lines, table_lines
from rstyle.values.cells import Style, date_cells, formatted_cells, number_cells, time_class, unit_name
from rstyle.values.coded import MissingLevel
from rstyle.values.dates import Dates
from rstyle.values.printing import printer

_STATISTICS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
_MISSING = "NA's"
_MOST_LEVELS, _MOST_LEVELS_IN_FRAME = 100, 7
_FIGURES_IN_FRAME = 12
_FIGURES_NOT_ZAPPED = 4
_SUMMARISED_AS_LISTS = frozenset({"glmnet", "cv.glmnet"})
"""R has no summary for these, so it lists their components. rstyle's own is ``rstyle.summary(fit)``."""


@r_function("summary", scalar=False)
def _summary(object: object, dots: Dots) -> object:
    """A summary of a vector, a matrix, a data frame or a list; of a fit, what its ``summary`` method gives."""
    x = object if callable(getattr(type(object), "summary", None)) else as_value(object)
    if (fit := as_fit(x)) and (not hasattr(fit.result, "summary") or _SUMMARISED_AS_LISTS & set(fit.classes)):
        return _of_list(fit.as_list())
    if not isinstance(x, Vector | None):
        if not hasattr(x, "summary"):
            raise InputError(f"there is no summary of {describe(x)}")
        return call_generic("summary", x, dots)
    named = {python_name(part.name): part.value for part in dots if part.name}
    digits = None if named.get("digits") is None else as_int(named["digits"])
    given_most = named.get("maxsum", next((part.value for part in dots if not part.name), None))
    most = None if given_most is None else max(as_int(given_most), 1)
    if "quantile_type" in named and as_int(named["quantile_type"]) != 7:
        raise InputError("summary() has only quantiles of type 7; use quantile() for another")
    x = as_vector(x)
    if "table" in x.classes and x.dim is not None:
        return _of_table(x)
    if isinstance(x, Matrix) and x.classes == ("dgCMatrix",):
        return _of_sparse(x)
    if isinstance(x, DataFrame | Matrix):
        return _of_columns(x, digits or fewer_digits(), most or _MOST_LEVELS_IN_FRAME)
    return _of_list(x) if x.type == "list" and x.length else _of_vector(x, digits, most or _MOST_LEVELS)


def _of_sparse(x: Matrix) -> Vector:
    """The row, the column and the value of each cell that is not zero."""
    columns, rows = np.nonzero(x.grid().T)
    table = DataFrame([integer(rows + 1), integer(columns + 1), double(x.grid()[rows, columns])], ["i", "j", "x"])
    header = f'{x.nrow} x {x.ncol} sparse Matrix of class "dgCMatrix", with {len(rows)} entries'
    return _classed(table.with_attributes({"header": character([header])}), "sparseSummary", "data.frame")


def _classed(x: Vector, *classes: str) -> Vector:
    return x.with_attributes({"class": character(classes or ["summaryDefault", "table"])})


def _of_vector(x: Vector, digits: int | None, most: int) -> Vector:
    gaps = x.is_na()
    missing = {_MISSING: int(gaps.sum())} if gaps.any() else {}
    if isinstance(x, Factor):
        counts = _level_counts(x, most - len(missing)) + list(missing.items())
        return integer(
            np.array([count for _, count in counts], int),
            [None if type(level) is MissingLevel else level for level, _ in counts],
        )
    if x.type == "logical":
        true = int(np.sum(x.data == 1))
        found = {"FALSE": int(np.sum(~gaps)) - true, "TRUE": true} | missing
        words = {"Mode": "logical"} | {name: str(count) for name, count in found.items() if count}
        return _classed(character(words.values(), words))
    if not x.is_number:
        return _classed(
            character([str(x.length), x.classes[0] if x.classes else x.type, x.type], ["Length", "Class", "Mode"])
        )
    statistics = _statistics(x.numbers()[~gaps])
    if (timed := x.timed) is not None:
        result = _classed(double(timed.like(statistics), _STATISTICS), "summaryDefault", time_class(timed))
        return result.with_attributes({"NAs": integer([missing[_MISSING]]) if missing else None})
    rounded = statistics if digits is None else signif(statistics, digits)
    return _classed(double([*rounded, *missing.values()], [*_STATISTICS, *missing]))


def _statistics(numbers: np.ndarray) -> np.ndarray:
    if not len(numbers):
        return np.array([NA_REAL] * 3 + [np.nan] + [NA_REAL] * 2)
    places = np.linspace(0, len(numbers) - 1, 5)
    ordered = np.sort(numbers)
    below, above, share = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)], places % 1
    quartiles = np.where(below == above, below, (1 - share) * below + share * above)
    return np.insert(quartiles, 3, precise_mean(numbers))


def _level_counts(x: Factor, most: int) -> list[tuple[str, int]]:
    """Where there are too many levels, the commonest come first and the rest are counted together."""
    counts = np.bincount(x.coded().codes.astype(np.intp) + 1, minlength=len(x.levels) + 1)[1:]
    if len(counts) <= most:
        return list(zip(x.levels, counts.tolist(), strict=True))
    commonest = np.argsort(-counts, kind="stable")[: max(most - 1, 0)]
    kept = [(x.levels[place], int(counts[place])) for place in commonest]
    return [*kept, ("(Other)", int(counts.sum() - counts[commonest].sum()))]


def _kind_of_item(item: RObject) -> tuple[str, str, str]:
    """Its length, its class if it has one of its own, and its mode."""
    if not isinstance(item, Vector):
        if fit := as_fit(item):
            return str(len(fit.keys())), fit.classes[0], "list"
        if hasattr(item, "as_list"):
            return str(item.as_list().length), "-none-", "call"
        if isinstance(item, Language):
            return "2" if item.startswith("~") else "3", "formula", "call"
        if item is None or callable(item):
            return ("0", "-none-", "NULL") if item is None else ("1", "-none-", "function")
        return "1", (*getattr(item, "classes", ()), type(item).__name__)[0], "list"
    if "dgCMatrix" in item.classes:
        return str(item.length), item.classes[0], "S4"
    own = "data.frame" if isinstance(item, DataFrame) else "-none-"
    if isinstance(item, Factor):
        own = "ordered" if item.ordered else "factor"
    elif (timed := item.timed) is not None:
        own = time_class(timed)
    return str(item.length), (*item.classes, own)[0], "numeric" if item.type in ("integer", "double") else item.type


def _of_list(x: Vector) -> Vector:
    lengths, classes, modes = zip(*map(_kind_of_item, x.data), strict=True)
    cells = character([*justify(lengths, widest(lengths)), *classes, *modes])
    return _classed(cells.with_dim((x.length, 3), (x.names, ["Length", "Class", "Mode"])))


def labelled_cells(x: Vector, digits: int) -> tuple[list[str], list[str]]:
    """The names and the text of a vector's summary. The count of missing values is written apart."""
    names = [] if x.names is None else list(x.names)
    if x.type != "double":
        cells = [cell or "" for cell in formatted_cells(x)]
        return names, justify(cells, widest(cells), right=False)
    has_count = names[-1:] == [_MISSING]
    missing = x.data[-1] if has_count else as_float(x.attributes["NAs"]) if "NAs" in x.attributes else None
    numbers = x.numbers().copy()
    if isinstance(timed := x.timed, Dates):
        cells = [cell or "NA" for cell in date_cells(timed)]
    else:
        # As in R, the count is among the numbers beside which a tiny one becomes zero.
        finite = np.isfinite(numbers)
        numbers[finite] = zapsmall(numbers[finite], digits + _FIGURES_NOT_ZAPPED)
        cells = number_cells(double(numbers[: x.length - has_count]), digits)
    if missing is None:
        return names, cells
    return [*names[: len(cells)], _MISSING], [*cells, str(int(missing))]


def _columns(x: Vector) -> list[tuple[str, Vector]]:
    if isinstance(x, DataFrame):
        return list(zip(x.names, x.column_values(), strict=True))
    assert isinstance(x, Matrix)
    names = x.labels(1)
    return [(("" if names is None else names[j]) or f"V{j + 1}", column) for j, column in enumerate(matrix_columns(x))]


def _column_text(name: str, column: Vector, digits: int, most: int) -> tuple[str, list[str]]:
    """The head of a column of the summary, which is centred on the colons, and its cells."""
    if not isinstance(column, DataFrame | Matrix):
        labels, values = labelled_cells(_of_vector(column, _FIGURES_IN_FRAME, most), digits)
        padded = justify(labels, widest(labels), right=False)
        indent = " " * int(widest(labels) - display_width(name) / 2)
        return indent + name, [f"{label}:{value}  " for label, value in zip(padded, values, strict=True)]
    # The summaries of a matrix within a data frame stand side by side, as one column.
    parts = [(f"{name}.{own}", _column_text(own, inner, digits, most)[1]) for own, inner in _columns(column)]
    width, height = max(widest(cells) for _, cells in parts), max(len(cells) for _, cells in parts)
    margins = [" " * ((width - display_width(head)) // 2) for head, _ in parts]
    heads = "  ".join(margin + head + margin for margin, (head, _) in zip(margins, parts, strict=True))
    blocks = [justify(cells + [""] * (height - len(cells)), width, right=False) for _, cells in parts]
    return heads, list(map("  ".join, zip(*blocks, strict=True)))


def _of_columns(x: Vector, digits: int, most: int) -> Vector:
    parts = [_column_text(name, column, digits, most) for name, column in _columns(x)]
    height = max((len(cells) for _, cells in parts), default=0)
    cells = character(cell for _, own in parts for cell in [*own, *[None] * (height - len(own))])
    return _classed(cells.with_dim((height, len(parts)), ([""] * height, [head for head, _ in parts])), "table")


@printer("summaryDefault")
def _summary_lines(x: Vector, style: Style) -> list[str]:
    if x.type != "double" or x.names is None:
        return table_lines(x, style)
    names, cells = labelled_cells(x, style.digits or fewer_digits())
    if isinstance(x.timed, Dates):
        return plain_lines(character(cells, names), style)
    shown = ["" if cell.strip() in ("NA", "NaN") and _MISSING not in names else cell for cell in cells]
    title = [] if x.timed is None else [f"Time differences in {unit_name(x.timed)}"]
    return title + plain_lines(character(shown, names), replace(style, quote=False))


def _of_table(x: Vector) -> Vector:
    """The number of cases, and the chi-squared test that the factors are independent."""
    counts = x.numbers().reshape(x.dim or -1, order="F")
    facts = {"n.vars": integer([counts.ndim]), "n.cases": double([counts.sum()])}
    if counts.ndim > 1:
        from scipy.special import chdtrc

        shares = [
            np.moveaxis(counts, axis, 0).reshape(size, -1).sum(1) / counts.sum()
            for axis, size in enumerate(counts.shape)
        ]
        expected = functools.reduce(np.multiply.outer, shares) * counts.sum()
        statistic = np.sum((counts - expected) ** 2 / expected)
        df = counts.size - 1 - sum(size - 1 for size in counts.shape)
        facts |= {"statistic": double([statistic]), "parameter": double([df])}
        facts |= {"approx.ok": logical([(expected >= 5).all()]), "p.value": double([chdtrc(df, statistic)])}
    return _classed(List(facts.values(), facts), "summary.table")


@printer("summary.table")
def _table_summary_lines(x: Vector, style: Style) -> list[str]:
    assert x.names is not None
    facts = {name: item.numbers()[0] for name, item in zip(x.names, x.data, strict=True)}
    lines = [
        f"Number of cases in table: {format_number(facts['n.cases'])} ",
        f"Number of factors: {facts['n.vars']:.0f} ",
    ]
    if "statistic" not in facts:
        return lines
    digits = style.digits or max(1, OPTIONS.digits - 3)
    statistic = format_number(facts["statistic"], digits).replace("NA", "NaN")
    p_value = format_pvalues(facts["p.value"], digits, eps=0)[0]
    lines += [
        "Test for independence of all factors:",
        f"\tChisq = {statistic}, df = {facts['parameter']:.0f}, p-value = {p_value}",
    ]
    return lines if facts["approx.ok"] else [*lines, "\tChi-squared approximation may be incorrect"]
