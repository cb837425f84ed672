"""Count lm's correct digits beside R's on ill-conditioned designs: python -m tests.live.linear_accuracy."""

import warnings

import numpy as np

from rstyle import lm
from tests.benchmarks.r_side import RSide
from tests.linear.hard_designs import TOLERANCE, correct_digits, designs, exact_answer

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    r = RSide()
    for name, frame in designs().items():
        answer = "c(coef(result), diag(summary(result)$cov.unscaled))"
        theirs = np.split(r.measure({"d": frame}, "", f"lm(y ~ ., d, tol = {TOLERANCE})", answer)[1], 2)
        fit = lm("y ~ .", frame, tol=TOLERANCE)
        ours = fit.coefficients, np.diag(fit.summary().cov_unscaled)
        cells = [
            f"{what} {correct_digits(mine, exact):4.1f} (R {correct_digits(other, exact):4.1f})"
            for what, mine, other, exact in zip(
                ("coefficients", "variances"), ours, theirs, exact_answer(frame), strict=True
            )
        ]
        print(f"{name:30}", *cells, sep="  ")
    r.close()
