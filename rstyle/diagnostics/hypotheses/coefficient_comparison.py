"""Several models' coefficients side by side."""

from __future__ import annotations

import builtins
import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.diagnostics.hypotheses.covariances import CovarianceLike, given_covariance
from rstyle.errors import ArgumentError, InputError
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.numerics.tails import two_sided_t
from rstyle.results import RFrame, RMatrix
from rstyle.rtext.layout import justify, matrix_text, widest
from rstyle.rtext.numbers import format_numbers, format_pvalues, round_decimals
from rstyle.rtext.options import OPTIONS
from rstyle.rtext.terminal import printable
from rstyle.runtime.arguments import flag, public, whole_number

_ESTIMATE, _ERROR, _Z, _P = range(4)
_ROW_LABELS = {_ERROR: "SE", _Z: "z", _P: "Pr(>|z|)"}
_BROOM_NAMES = {"SE": "std.error", "z": "statistic", "Pr(>|z|)": "p.value"}


class CoefficientComparison(RMatrix):
    """A column for each model. Each coefficient has a row, and under it any rows for its error and test."""

    def tidy(self) -> RFrame:
        """A row for each coefficient of each model, with broom's columns. An aliased estimate is NaN."""
        # Where a coefficient has several rows, one without a label ends them.
        labels = list(self.index)
        step = labels.index("") + 1 if "" in labels else 1
        heads = ["estimate", *(_BROOM_NAMES[label] for label in labels[1 : step - 1])]
        blocks = self.to_numpy().T.reshape(-1, step)
        rows = pd.MultiIndex.from_product([self.columns, labels[::step]], names=["model", "term"])
        table = pd.DataFrame(blocks[:, : len(heads)], index=rows, columns=heads)
        return RFrame(table.dropna(subset="estimate").replace(-np.inf, np.nan).reset_index())


@public
def compareCoefs(
    *models: LinearFit,
    se: bool = True,
    zvals: bool = False,
    pvals: bool = False,
    vcov_: CovarianceLike | list[CovarianceLike] | None = None,
    print: bool = True,
    digits: int = 3,
) -> CoefficientComparison:
    """Print the coefficients of several models side by side.

    Mirrors R's ``car::compareCoefs``.

    Parameters
    ----------
    *models : lm or glm fits
        The models.
    se, zvals, pvals : bool
        Whether to give the standard errors, the estimates divided by them, and those ratios' two-sided normal p-values.
    vcov_ : function or list, optional
        A function that makes a model's covariance matrix, or a matrix or function for each model.
    print : bool
        Whether to print the table.
    digits : int
        The significant digits to print.

    Returns
    -------
    DataFrame
        The numbers of the table. As in R, an aliased coefficient is minus infinity.

    Examples
    --------
    >>> from rstyle import compareCoefs, data, lm
    >>> cars = data("mtcars")
    >>> compareCoefs(lm("mpg ~ wt", cars), lm("mpg ~ wt + hp", cars), se=False, print=False).round(2)
                Model 1 Model 2
    (Intercept)   37.29   37.23
    wt            -5.34   -3.88
    hp               NA   -0.03
    """
    if not models:
        raise ArgumentError("compareCoefs() needs at least one model")
    fits = [linear_fit(model, "compareCoefs") for model in models]
    covariances: list[CovarianceLike | None]
    covariances = list(vcov_) if isinstance(vcov_, list | tuple) else [vcov_] * len(fits)
    if len(covariances) != len(fits):
        raise InputError(f"vcov_ has {len(covariances)} items, but there are {len(fits)} models")
    wanted = {_ESTIMATE: True, _ERROR: flag(se, "se"), _Z: flag(zvals, "zvals"), _P: flag(pvals, "pvals")}
    shown = [row for row, is_wanted in wanted.items() if is_wanted]
    names = list(dict.fromkeys(name for fit in fits for name in fit.model_data.design.coefficient_names))
    numbers = np.stack([_numbers(*pair, names) for pair in zip(fits, covariances, strict=True)], axis=2)

    extra = [*(_ROW_LABELS[row] for row in shown[1:]), ""] if len(shown) > 1 else []
    labels = [label for name in names for label in (name, *extra)]
    heads = [f"Model {number}" for number in range(1, len(fits) + 1)]
    if flag(print, "print"):
        cells = _in_rows(_cells(numbers, wanted[_ERROR], whole_number(digits, "digits", 1, 22)), shown, "")
        builtins.print(printable(f"{_calls_text(fits)}\n\n{_table_text(cells, labels, heads)}"))
    return CoefficientComparison(_in_rows(numbers, shown, np.nan), index=labels, columns=heads)


def _numbers(fit: LinearFit, vcov: CovarianceLike | None, names: list[str]) -> np.ndarray:
    """Each named coefficient's estimate, error, z and p."""
    solution = fit.solution
    variances = fit.dispersion * solution.variances() if vcov is None else given_covariance(fit, vcov).diagonal()
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = solution.estimates / np.sqrt(variances)
    own = solution.spread(
        np.column_stack([solution.estimates, np.sqrt(variances), ratios, two_sided_t(ratios, np.inf)])
    )
    own[solution.aliased, _ESTIMATE] = -np.inf
    numbers = np.full((len(names), 4), np.nan)
    numbers[pd.Index(names).get_indexer(pd.Index(fit.model_data.design.coefficient_names))] = own
    return numbers


def _in_rows(blocks: np.ndarray, shown: list[int], blank: object) -> np.ndarray:
    """From (coefficient, quantity, model) to the table's rows, with a blank one after each group of several."""
    blocks = blocks[:, shown]
    if len(shown) > 1:
        blocks = np.concatenate([blocks, np.full_like(blocks[:, :1], blank)], axis=1)
    return blocks.reshape(-1, blocks.shape[2])


def _cells(numbers: np.ndarray, with_errors: bool, digits: int) -> np.ndarray:
    """A coefficient's estimates and errors share one format; all z values share another, and all p-values a third."""
    cells, known = np.full(numbers.shape, "", dtype=object), np.isfinite(numbers)
    rows = slice(0, 1 + with_errors)
    for block, values, mask in zip(cells[:, rows], numbers[:, rows], known[:, rows], strict=True):
        # As in a summary's table, they are first rounded to the places that the smallest needs.
        sizes = np.abs(values[mask & (values != 0)])
        places = max(1, digits - 1 - int(np.floor(np.log10(sizes.min())))) if sizes.size else digits - 1
        block[mask] = format_numbers(round_decimals(values[mask], places), digits)
    test_digits = max(1, min(5, digits - 1))
    cells[:, _Z][known[:, _Z]] = format_numbers(round_decimals(numbers[:, _Z][known[:, _Z]], test_digits), digits)
    cells[:, _P][known[:, _P]] = format_pvalues(numbers[:, _P][known[:, _P]], test_digits)
    cells[:, _ESTIMATE][numbers[:, _ESTIMATE] == -np.inf] = "aliased"
    return cells


def _table_text(cells: np.ndarray, labels: list[str], heads: list[str]) -> str:
    if len(heads) == 1 and "" not in labels:
        # R loses the head of a single column of estimates.
        column = cells[:, 0].tolist()
        return matrix_text([np.array(justify(column, widest(column)))], labels, quote=False)
    return matrix_text(list(cells.astype(str).T), labels, heads, quote=False, right=True)


def _calls_text(fits: Sequence[LinearFit]) -> str:
    paragraphs = ["Calls:"]
    for number, fit in enumerate(fits, 1):
        call = " ".join(str(fit.call).split())
        text = f"{number}: {call}" if len(fits) > 1 else call
        lines = textwrap.wrap(text, OPTIONS.width - 5, break_long_words=False, break_on_hyphens=False)
        paragraphs.append(" \n  ".join(lines))
    return "\n".join(paragraphs)
