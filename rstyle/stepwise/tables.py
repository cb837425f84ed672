"""The criteria and tests of a model's neighbours, under R's column names."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rstyle.errors import InputError, warn
from rstyle.linear import GeneralizedLinearModel, LinearModel
from rstyle.linear.estimates import linear_fit
from rstyle.numerics.tails import upper_chi_squared
from rstyle.runtime.arguments import match_option, real_number
from rstyle.stepwise.current_model import CurrentModel, Neighbours, normal_misfit
from rstyle.stepwise.glm_model import GlmModel

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Measure:
    """How neighbours are compared."""

    scale: float
    k: float
    test: str | None  # "F", "Chisq" or "Rao"
    like_mass: bool = False  # whether to follow stepAIC, from R's package MASS

    @classmethod
    def checked(cls, function: str, fit: object, scale: float, k: float, test: str | None) -> "Measure":
        """The measure that the arguments of a public function ask for."""
        fit = linear_fit(fit, function)
        name = match_option("none" if test is None else test, ("none", "Rao", "LRT", "Chisq", "F"), "test")
        if name == "Rao" and isinstance(fit, LinearModel):
            raise InputError("test='Rao' is for a glm; for an lm use 'F' or 'Chisq'")
        if name == "F" and isinstance(fit, GeneralizedLinearModel) and fit.dispersion_df == np.inf:
            warn(f"F test assumes 'quasi{fit.family.family}' family")
        largest = np.finfo(float).max
        numbers = real_number(scale, "scale", 0, largest), real_number(k, "k", -largest, largest)
        return cls(*numbers, {"none": None, "LRT": "Chisq"}.get(name, name), function == "stepAIC")

    def criterion_name(self, model: CurrentModel) -> str:
        return "Cp" if self.scale and not isinstance(model, GlmModel) else "AIC"

    def columns(self, model: CurrentModel, neighbours: Neighbours) -> Columns:
        """The table of ``add1`` or ``drop1``. Its last column is the p-value, if there is a test."""
        with np.errstate(invalid="ignore", divide="ignore"):
            if isinstance(model, GlmModel):
                columns, statistic = self._glm_columns(model, neighbours)
            else:
                columns, statistic = self._lm_columns(model, neighbours)
            if self.test == "F":
                return columns | _f_test(neighbours, model.rows - model.rank)
        if self.test is not None:
            columns["Pr(>Chi)"] = upper_chi_squared(np.maximum(statistic, 0), _tested_df(neighbours))
        return columns

    def _lm_columns(self, model: CurrentModel, neighbours: Neighbours) -> tuple[Columns, np.ndarray]:
        rss = neighbours.deviances
        misfit = normal_misfit(rss, model.rows, self.scale)
        columns = {"Df": neighbours.df, "Sum of Sq": neighbours.gain(rss), "RSS": rss}
        ranks = neighbours.ranks
        if self.like_mass:
            # Beside the candidates, the model may be coded with fewer columns. stepAIC still counts all of its own.
            ranks = ranks + (model.rank - ranks[0])
        return columns | {self.criterion_name(model): misfit + self.k * ranks}, neighbours.gain(misfit)

    def _glm_columns(self, model: GlmModel, neighbours: Neighbours) -> tuple[Columns, np.ndarray]:
        """As in R, a neighbour's AIC is found from the model's, by the change in deviance over the dispersion."""
        deviances, dispersion = neighbours.deviances, self.scale or model.fit.dispersion
        is_normal = model.fit.family.family == "gaussian"
        misfit = normal_misfit(deviances, model.rows, self.scale) if is_normal else deviances / dispersion
        columns, statistic = {"Df": neighbours.df, "Deviance": deviances}, neighbours.gain(misfit)
        if not np.isnan(own := model.criterion(self.scale, self.k)):
            criteria = misfit + self.k * neighbours.ranks
            columns["AIC"] = criteria - criteria[0] + own
        if self.test == "Chisq":
            columns["LRT" if dispersion == 1 else "scaled dev."] = statistic
        elif self.test == "Rao" and neighbours.scores is not None:
            columns["Rao score" if dispersion == 1 else "scaled Rao sc."] = statistic = neighbours.scores / dispersion
        return columns, statistic


def _f_test(neighbours: Neighbours, df_residual: int) -> Columns:
    """The F test of each term, with the error variance of whichever of the two models is the larger."""
    df, deviances = _tested_df(neighbours), neighbours.deviances
    error, error_df = (deviances, df_residual - df) if neighbours.are_larger else (deviances[0], df_residual)
    ratios = (neighbours.gain(deviances) / df) / (error / error_df)
    return {"F value": ratios, "Pr(>F)": special.fdtrc(df, error_df, ratios)}


def _tested_df(neighbours: Neighbours) -> np.ndarray:
    """The degrees of freedom of each test. They are NaN for a term that changes nothing, and so has no test."""
    df = neighbours.df
    return np.where(df > 0, df, np.nan)
