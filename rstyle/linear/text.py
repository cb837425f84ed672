"""R's printouts of ``lm`` and ``glm`` fits and of their summaries."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rstyle.rtext.coefficient_table import coefficient_text, correlation_text
from rstyle.rtext.layout import missingness_lines, vector_text
from rstyle.rtext.numbers import format_number, format_numbers, format_pvalues, signif, zapsmall
from rstyle.rtext.options import fewer_digits

if TYPE_CHECKING:
    from rstyle.linear.base import Regression
    from rstyle.linear.glm_result import GeneralizedLinearModel
    from rstyle.linear.result import LinearModel
    from rstyle.linear.summaries import GlmSummary, LinearSummary, RegressionSummary

# With more residual degrees of freedom than this, a summary shows the residuals' quartiles and not each of them.
_FEW_RESIDUALS = 5


def lm_text(fit: LinearModel, digits: int | None = None) -> str:
    digits = digits or fewer_digits()
    return f"\nCall:\n{fit.call}\n\n{_coefficients(fit, digits)}\n"


def glm_text(fit: GeneralizedLinearModel, digits: int | None = None) -> str:
    digits = digits or fewer_digits()
    gap = "" if fit.model_data.design.coefficient_names else "\n"
    return f"\nCall:  {fit.call}\n\n{_coefficients(fit, digits)}\n{gap}\n{glm_measures(fit, digits)}"


def glm_measures(fit: GeneralizedLinearModel, digits: int | None = None) -> str:
    digits = digits or fewer_digits()
    return "\n".join(
        [
            f"Degrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual",
            *_missingness(fit),
            f"Null Deviance:\t    {_rounded(fit.null_deviance, digits)} ",
            f"Residual Deviance: {_rounded(fit.deviance, digits)} \tAIC: {_rounded(fit.aic, digits)}",
        ]
    )


def lm_summary_text(summary: LinearSummary, digits: int | None = None) -> str:
    digits = digits or fewer_digits()
    residuals = [_residuals(summary.fit, digits)] if summary.fit.model_data.in_memory else []
    return _summary_text(summary, *residuals, _coefficient_table(summary, digits), lm_summary_measures(summary, digits))


def lm_summary_measures(summary: LinearSummary, digits: int | None = None) -> str:
    digits = digits or fewer_digits()
    df = summary.fit.df_residual
    sigma = _rounded(summary.sigma, digits).replace("NA", "NaN")
    lines = [f"Residual standard error: {sigma} on {df} degrees of freedom", *_missingness(summary.fit)]
    if summary.model_df:
        p_value = format_pvalues(summary.f_p_value, digits)[0]
        lines += [
            f"Multiple R-squared:  {_general(summary.r_squared, digits)},\t"
            f"Adjusted R-squared:  {_general(summary.adj_r_squared, digits)} ",
            f"F-statistic: {_general(summary.f_value, digits)} on {summary.model_df} and {df} DF,  p-value: {p_value}",
        ]
    return "\n".join(lines)


def glm_summary_text(summary: GlmSummary, digits: int | None = None) -> str:
    digits = digits or fewer_digits()
    return _summary_text(summary, _coefficient_table(summary, digits), glm_summary_measures(summary, digits))


def glm_summary_measures(summary: GlmSummary, digits: int | None = None) -> str:
    digits = digits or fewer_digits()
    dispersion = format_numbers([summary.dispersion], na="NaN")[0]
    deviances = format_numbers([summary.null_deviance, summary.deviance], max(5, digits + 1), na="NaN")
    dfs = format_numbers([summary.df_null, summary.df_residual])
    return "\n".join(
        [
            f"(Dispersion parameter for {summary.family.family} family taken to be {dispersion})",
            "",
            f"    Null deviance: {deviances[0]}  on {dfs[0]}  degrees of freedom",
            f"Residual deviance: {deviances[1]}  on {dfs[1]}  degrees of freedom",
            *_missingness(summary.fit),
            f"AIC: {format_number(summary.aic, max(4, digits + 1))}",
            "",
            f"Number of Fisher Scoring iterations: {summary.iter}",
        ]
    )


def _summary_text(summary: RegressionSummary, *paragraphs: str) -> str:
    blocks = [f"\nCall:\n{summary.call}", *paragraphs]
    if (correlation := summary.correlation) is not None and len(correlation) > 1:
        blocks.append(
            f"Correlation of Coefficients:\n{correlation_text(correlation.to_numpy(), correlation.columns.tolist())}"
        )
    return "\n\n".join(blocks) + "\n"


def _coefficients(fit: Regression, digits: int) -> str:
    names = fit.model_data.design.coefficient_names
    if not names:
        return "No coefficients"
    return f"Coefficients:\n{vector_text(fit.solution.spread(fit.solution.estimates), names, digits, gap=2)}"


def _coefficient_table(summary: RegressionSummary, digits: int) -> str:
    solution, names = summary.fit.solution, summary.fit.model_data.design.coefficient_names
    if not names:
        return "No Coefficients"
    aliased = len(names) - solution.rank
    title = f"Coefficients: ({aliased} not defined because of singularities)" if aliased else "Coefficients:"
    return f"{title}\n{coefficient_text(solution.spread(summary.tests), names, summary.heads, digits)}"


def _residuals(fit: LinearModel, digits: int) -> str:
    weights = fit.model_data.weights
    title = "Weighted Residuals:" if weights is not None and np.ptp(weights) else "Residuals:"
    residuals = fit.residual_values("deviance")
    if fit.df_residual > _FEW_RESIDUALS:
        quartiles = zapsmall(np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1]), digits + 1)
        return f"{title}\n{vector_text(quartiles, ['Min', '1Q', 'Median', '3Q', 'Max'], digits)}"
    if fit.df_residual:
        return f"{title}\n{vector_text(residuals, fit.model_data.row_labels, digits)}"
    return f"{title}\nALL {fit.rank} residuals are 0: no residual degrees of freedom!"


def _missingness(fit: Regression) -> list[str]:
    return [f"  {line}" for line in missingness_lines(fit.model_data.n_omitted)]


def _rounded(value: float, digits: int) -> str:
    return format_number(float(signif(value, digits)))


def _general(value: float, digits: int) -> str:
    """C's general format, which R uses for R-squared and F."""
    return f"{value:.{digits}g}".replace("nan", "NaN").replace("inf", "Inf").rjust(digits + 1)
