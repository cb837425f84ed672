"""R's layout for tables of coefficients and of analyses of variance, with their significance stars."""

import textwrap
from collections.abc import Sequence

import numpy as np

from rstyle.rtext.layout import Labels, justify, matrix_text, widest
from rstyle.rtext.numbers import format_numbers, format_pvalues, round_decimals, zapsmall
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.rtext.terminal import printable

LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"
_STAR_LIMITS = (0.001, 0.01, 0.05, 0.1)
_STARS = ("***", "**", "*", ".", " ")


def coefficient_text(table: np.ndarray, rows: Sequence[str], heads: Sequence[str], digits: int | None = None) -> str:
    """A summary's table of estimates, standard errors, statistics and p-values. An aliased row is all NaN."""
    digits = digits or fewer_digits()
    pair = table[:, :2]
    sizes = np.abs(pair[np.isfinite(pair) & (pair != 0)])
    # Estimates and errors share a format, with enough places for the smallest of them.
    places = max(1, digits - 1 - int(np.floor(np.log10(sizes.min())))) if sizes.size else digits - 1
    aliased = np.isnan(table[:, 0])
    cells = np.empty(table.shape, object)
    cells[:, :2] = np.reshape(format_numbers(round_decimals(pair, places), digits), pair.shape)
    cells[:, 2] = _statistic_cells(table[:, 2], digits)
    cells[:, 3] = format_pvalues(table[:, 3], _test_digits(digits))
    cells[np.isnan(table)] = "NaN"
    cells[aliased] = "NA"
    return _with_stars(cells, rows, heads, table[:, 3])


def anova_text(table: np.ndarray, rows: Labels, heads: Sequence[str], digits: int | None = None) -> str:
    """An analysis of variance or deviance. A column's head decides its format, and NaN is left blank."""
    digits = digits or fewer_digits(2)
    has_p = heads[-1].startswith(("Pr(", "P("))
    cells = np.empty(table.shape, object)
    statistics = [j for j, head in enumerate(heads) if head in ("F", "F value", "F values", "Cp", "Chisq")]
    if statistics:
        # Test statistics share one format.
        cells[:, statistics] = np.reshape(_statistic_cells(table[:, statistics], digits), (len(table), -1))
    for j, head in enumerate(heads[:-1] if has_p else heads):
        if j not in statistics:
            cells[:, j] = format_numbers(table[:, j] if head.endswith("Df") else zapsmall(table[:, j], digits), digits)
    if has_p:
        cells[:, -1] = format_pvalues(table[:, -1], _test_digits(digits))
    cells[np.isnan(table)] = ""
    return _with_stars(cells, rows, heads, table[:, -1] if has_p else np.ones(len(table)))


def correlation_text(correlation: np.ndarray, names: Sequence[str]) -> str:
    """The part of a correlation matrix below its diagonal, to two places."""
    cells = np.reshape(format_numbers(round_decimals(correlation, 2), fewer_digits(), nsmall=2), correlation.shape)
    cells[np.triu_indices(len(names))] = ""
    return matrix_text(list(cells[1:, :-1].T), names[1:], names[:-1], quote=False)


def stars(p_values: np.ndarray) -> list[str]:
    """The significance code of each p-value; a blank for NaN."""
    return [_STARS[grade] for grade in np.searchsorted(_STAR_LIMITS, p_values)]


def _statistic_cells(values: np.ndarray, digits: int) -> list[str]:
    return format_numbers(round_decimals(values, _test_digits(digits)), digits)


def _test_digits(digits: int) -> int:
    return max(1, min(5, digits - 1))


def _with_stars(cells: np.ndarray, rows: Labels, heads: Sequence[str], p_values: np.ndarray) -> str:
    columns = list(cells.astype(str).T)
    if not OPTIONS.show_signif_stars or not (p_values < _STAR_LIMITS[-1]).any():
        return matrix_text(columns, rows, heads, quote=False, right=True)
    codes = stars(p_values)
    padded = np.array(justify(codes, widest(codes), right=False))
    table = matrix_text([*columns, padded], rows, [*heads, ""], quote=False, right=True)
    return f"{table}\n---\n{printable(_legend())}"


def _legend() -> str:
    """On a narrow line the codes go under their title."""
    if len(LEGEND) <= OPTIONS.width:
        return LEGEND
    title, codes = LEGEND.split("  ")
    if len(codes) <= OPTIONS.width:
        return f"{title}\n{codes}"
    indent, unbroken = "  ", codes.replace("‘ ’", "‘_’")
    wrapped = textwrap.fill(unbroken, OPTIONS.width - 2, initial_indent=indent, subsequent_indent=indent)
    return f"{title}  \n{wrapped.replace('_', ' ')}"
