"""``chisq.test`` and ``oneway.test``. The tests are imported inside the functions, to keep ``r`` quick to load."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Argument
from rstyle.base.fits import Fit
from rstyle.base.groups.grouping import as_groups
from rstyle.base.registry import FUNCTIONS, Numbers, r_function
from rstyle.errors import InputError
from rstyle.values import DataFrame, Vector, as_numbers, as_numeric_matrix, as_value, as_vector

_NO_Y = Argument("", None)


@r_function("chisq.test")
def _chisq_test(
    x: Argument, y: Argument = _NO_Y, correct: bool = True, p: Numbers | None = None, rescale_p: bool = False
) -> Fit:
    """Test a two-way table, or two factors, for independence; or test a vector of counts against probabilities."""
    from rstyle.hypotheses.groups import goodness_of_fit, independence

    counts, source = as_vector(as_value(x.value)), x.source or "x"
    counts = as_numeric_matrix(counts) if isinstance(counts, DataFrame) else counts
    if len(counts.dim or ()) == 2 and min(counts.dim or ()) > 1:
        return Fit(independence(counts, correct, source))
    if y.value is not None:
        table = _crossed({source: counts, y.source or "y": as_vector(as_value(y.value))})
        return Fit(independence(table, correct, f"{source} and {y.source or 'y'}"))
    shares = np.full(counts.length, 1 / max(counts.length, 1)) if p is None else p / (p.sum() if rescale_p else 1)
    return Fit(goodness_of_fit(counts, shares, source))


def _crossed(factors: dict[str, Vector]) -> Vector:
    """The counts of the complete pairs, over the levels that occur in them."""
    table = as_vector(as_value(FUNCTIONS["table"].call([Argument(name, part) for name, part in factors.items()])))
    cells = as_numbers(table).reshape(table.dim, order="F")
    if cells.ndim != 2 or min(cells.any(axis=0).sum(), cells.any(axis=1).sum()) < 2:
        raise InputError("x and y must each have at least 2 levels")
    return as_vector(as_value(table.r[cells.any(axis=1), cells.any(axis=0)]))


@r_function("oneway.test")
def _oneway_test(formula: object, data: object = None, *, var_equal: bool = False) -> Fit:
    """Test whether the groups of ``response ~ group`` have the same mean."""
    from rstyle.hypotheses.groups import equal_means
    from rstyle.hypotheses.samples import formula_variables

    frame = formula_variables(formula, None, None, data, None)
    if frame is None or frame.ncol != 2:
        raise InputError("oneway.test() needs a formula of the form response ~ group")
    response, groups = frame.column_values()
    values, codes = as_numbers(response), as_groups(groups).codes
    samples = [values[codes == code] for code in np.unique(codes)]
    return Fit(equal_means(samples, var_equal, " and ".join(frame.names)))
