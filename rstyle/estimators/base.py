"""What the estimators share: scikit-learn's inputs and splitters in rstyle's terms, and linear prediction."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import KFold, StratifiedKFold, check_cv
from sklearn.utils.validation import check_is_fitted, validate_data

from rstyle.errors import InputError
from rstyle.resampling.folds import FEWEST_FOLDS
from rstyle.runtime.arguments import match_option


class TunedLinearModel(BaseEstimator):
    """A linear predictor whose complexity is chosen by cross-validation."""

    cv: Any
    rule: str
    random_state: Any
    coef_: np.ndarray
    intercept_: Any

    def _training_data(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        """The checked data, with its columns' names if it had them, so that the underlying fit prints with them."""
        X, y = validate_data(
            self, X, y, **self._accepted(), y_numeric=not is_classifier(self), ensure_min_samples=FEWEST_FOLDS
        )
        named = hasattr(self, "feature_names_in_") and isinstance(X, np.ndarray)
        return pd.DataFrame(X, columns=self.feature_names_in_, copy=False) if named else X, y

    def _accepted(self) -> dict[str, Any]:
        return {"accept_sparse": ("csc", "csr") if self.__sklearn_tags__().input_tags.sparse else False}

    def _rule(self) -> str:
        return match_option(self.rule, ("1se", "min"), "rule")

    def _folds(self, X: Any, y: np.ndarray) -> np.ndarray:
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

    def _linear_predictor(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False, **self._accepted()) @ self.coef_.T + self.intercept_)
