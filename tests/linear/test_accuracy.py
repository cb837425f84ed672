import numpy as np
import pytest

from rstyle import lm
from tests.linear.hard_designs import TOLERANCE, correct_digits, designs, exact_answer

# R 4.5's correct digits in the coefficients and in their variances, from python -m tests.live.linear_accuracy.
R_DIGITS = {
    "Longley": (13.3, 14.2),
    "quintic, exact": (9.3, 13.4),
    "quintic, falling coefficients": (12.8, 13.4),
    "quintic, small residuals": (9.5, 13.4),
    "quintic, huge residuals": (8.0, 13.4),
    "degree 10": (5.7, 6.4),
    "cubic, 40,000 rows": (11.7, 13.9),
}


@pytest.mark.parametrize("name", R_DIGITS)
def test_at_least_as_many_digits_as_r(name):
    frame = designs()[name]
    fit = lm("y ~ .", frame, tol=TOLERANCE)
    coefficients, variances = exact_answer(frame)
    assert correct_digits(fit.coefficients, coefficients) >= R_DIGITS[name][0]
    assert correct_digits(np.diag(fit.vcov(dispersion=1)), variances) >= R_DIGITS[name][1]


def test_weights_count_as_repeated_rows():
    frame = designs()["degree 10"]
    counts = np.arange(len(frame)) % 3
    fit = lm("y ~ .", frame, weights=counts, tol=TOLERANCE)
    assert correct_digits(fit.coefficients, exact_answer(frame.loc[frame.index.repeat(counts)])[0]) >= 10
