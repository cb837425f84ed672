"""What the estimators share: scikit-learn's inputs and splitters in rstyle's terms, and linear prediction."""

from collections.abc import Iterable
from numbers import Integral
from typing import TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import BaseCrossValidator, KFold, StratifiedKFold, check_cv
from sklearn.utils.validation import check_is_fitted, validate_data

from rstyle.errors import InputError
from rstyle.resampling.folds import FEWEST_FOLDS
from rstyle.runtime.argument_types import MatrixLike, VectorLike
from rstyle.runtime.arguments import match_option

Splits: TypeAlias = int | BaseCrossValidator | Iterable[tuple[np.ndarray, np.ndarray]]
"""scikit-learn's ``cv``: a number of folds, a splitter, or the training and test rows of each fold."""
Seed: TypeAlias = int | np.random.RandomState | None


class TunedLinearModel(BaseEstimator):
    """A linear predictor whose complexity is chosen by cross-validation."""

    cv: Splits
    rule: str
    random_state: Seed
    coef_: np.ndarray
    intercept_: float | np.ndarray

    def _training_data(self, X: MatrixLike, y: VectorLike) -> tuple[MatrixLike, np.ndarray]:
        """The checked data, with its columns' names if it had them, so that the underlying fit prints with them."""
        predictors, response = validate_data(
            self,
            X,
            y,
            accept_sparse=self._sparse_formats(),
            y_numeric=not is_classifier(self),
            ensure_min_samples=FEWEST_FOLDS,
        )
        if hasattr(self, "feature_names_in_") and isinstance(predictors, np.ndarray):
            predictors = pd.DataFrame(predictors, columns=self.feature_names_in_, copy=False)
        return predictors, response

    def _sparse_formats(self) -> tuple[str, ...] | bool:
        return ("csc", "csr") if self.__sklearn_tags__().input_tags.sparse else False

    def _rule(self) -> str:
        return match_option(self.rule, ("1se", "min"), "rule")

    def _folds(self, X: MatrixLike, y: np.ndarray) -> np.ndarray:
        """Each row's fold, from 1. R's random stream is left alone."""
        splitter = self.cv
        if isinstance(splitter, Integral):
            kind, most = (StratifiedKFold, np.bincount(y).max()) if is_classifier(self) else (KFold, len(y))
            splitter = kind(min(int(splitter), max(most, FEWEST_FOLDS)), shuffle=True, random_state=self.random_state)
        folds = np.zeros(len(y), int)
        for number, (train, test) in enumerate(check_cv(splitter, y, classifier=is_classifier(self)).split(X, y), 1):
            if folds[test].any() or len(train) + len(test) != len(y):
                raise InputError("cv must hold each row out once and train on all the others, as KFold does")
            folds[test] = number
        if not folds.all():
            raise InputError(f"cv never holds out {np.sum(folds == 0)} of the rows; it must hold each out once")
        return folds

    def _linear_predictor(self, X: MatrixLike) -> np.ndarray:
        check_is_fitted(self)
        predictors = validate_data(self, X, reset=False, accept_sparse=self._sparse_formats())
        return np.asarray(predictors @ self.coef_.T + self.intercept_)
