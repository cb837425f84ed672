"""``cv_regsubsets`` as a scikit-learn estimator."""

from typing import Self

import numpy as np
from sklearn.base import RegressorMixin

from rstyle.estimators.base import Seed, Splits, TunedLinearModel
from rstyle.runtime.argument_types import MatrixLike, SelectionLike, VectorLike
from rstyle.subsets import cv_regsubsets


class BestSubsetRegressor(RegressorMixin, TunedLinearModel):
    """Least squares on the best subset of the columns, whose size is chosen by `cv_regsubsets`.

    Parameters
    ----------
    nvmax, method, force_in, force_out, really_big
        As in `regsubsets`: columns are named, or counted from 1.
    fit_intercept : bool
        Whether the models have an intercept.
    cv : int or splitter
        The number of shuffled folds, or a splitter that holds each row out once.
    rule : {"1se", "min"}
        The smallest size within one standard error of the least error, or the size that has it.
    random_state : int or RandomState, optional
        Seeds the folds.

    Attributes
    ----------
    coef_, intercept_
        The chosen model; a column that is left out has a zero.
    support_ : array of bool
        The columns in it.
    size_ : int
        Their number.
    cv_fit_
        The result of `cv_regsubsets`.

    Examples
    --------
    >>> from rstyle import data
    >>> from rstyle.estimators import BestSubsetRegressor
    >>> cars = data("Auto")
    >>> model = BestSubsetRegressor(random_state=0).fit(cars[["weight", "year", "acceleration"]], cars["mpg"])
    >>> list(model.feature_names_in_[model.support_])
    ['weight', 'year']
    """

    def __init__(
        self,
        nvmax: int | None = 8,
        *,
        method: str = "exhaustive",
        force_in: SelectionLike | None = None,
        force_out: SelectionLike | None = None,
        really_big: bool = False,
        fit_intercept: bool = True,
        cv: Splits = 10,
        rule: str = "1se",
        random_state: Seed = None,
    ) -> None:
        self.nvmax = nvmax
        self.method = method
        self.force_in = force_in
        self.force_out = force_out
        self.really_big = really_big
        self.fit_intercept = fit_intercept
        self.cv = cv
        self.rule = rule
        self.random_state = random_state

    def fit(self, X: MatrixLike, y: VectorLike) -> Self:
        """Choose the size, and fit the best subset of that size to all the rows."""
        rule = self._rule()
        X, y = self._training_data(X, y)
        self.cv_fit_ = cv_regsubsets(
            X,
            y,
            nvmax=self.nvmax,
            method=self.method,
            force_in=self.force_in,
            force_out=self.force_out,
            really_big=self.really_big,
            intercept=self.fit_intercept,
            foldid=self._folds(X, y),
        )
        self.size_ = self.cv_fit_.size_min if rule == "min" else self.cv_fit_.size_1se
        estimates = self.cv_fit_.coef(self.size_)
        slopes = estimates.iloc[int(self.fit_intercept) :]
        names = self.cv_fit_.fit.plan.names
        self.support_ = np.isin(names, slopes.index)
        self.coef_ = slopes.reindex(names, fill_value=0.0).to_numpy(copy=True)
        self.intercept_ = float(estimates.iloc[0]) if self.fit_intercept else 0.0
        return self

    def predict(self, X: MatrixLike) -> np.ndarray:
        """The chosen model's predictions."""
        return self._linear_predictor(X)
