"""``cv_glmnet`` as scikit-learn estimators."""

import math
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets

from rstyle.estimators.base import Seed, Splits, TunedLinearModel
from rstyle.penalized import cv_glmnet
from rstyle.runtime.argument_types import MatrixLike, NumbersLike, VectorLike

_TUNING = ("cv", "rule", "random_state", "lambdas", "fit_intercept")


class _Glmnet(TunedLinearModel):
    def __init__(
        self,
        alpha: float = 1.0,
        *,
        lambdas: NumbersLike | None = None,
        nlambda: int = 100,
        lambda_min_ratio: float | None = None,
        standardize: bool = True,
        fit_intercept: bool = True,
        penalty_factor: NumbersLike | None = None,
        lower_limits: NumbersLike = -math.inf,
        upper_limits: NumbersLike = math.inf,
        thresh: float = 1e-7,
        type_measure: str = "default",
        cv: Splits = 10,
        rule: str = "1se",
        random_state: Seed = None,
    ) -> None:
        self.alpha = alpha
        self.lambdas = lambdas
        self.nlambda = nlambda
        self.lambda_min_ratio = lambda_min_ratio
        self.standardize = standardize
        self.fit_intercept = fit_intercept
        self.penalty_factor = penalty_factor
        self.lower_limits = lower_limits
        self.upper_limits = upper_limits
        self.thresh = thresh
        self.type_measure = type_measure
        self.cv = cv
        self.rule = rule
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _tune(self, X: MatrixLike, y: VectorLike, folds: np.ndarray, family: str) -> np.ndarray:
        """Cross-validate, and give the chosen intercept and coefficients as a row for each linear predictor."""
        rule = self._rule()
        options = {name: value for name, value in self.get_params(deep=False).items() if name not in _TUNING}
        self.cv_fit_ = cv_glmnet(
            X, y, family=family, lambda_=self.lambdas, intercept=self.fit_intercept, foldid=folds, **options
        )
        self.lambda_ = self.cv_fit_.lambda_min if rule == "min" else self.cv_fit_.lambda_1se
        chosen = self.cv_fit_.coef(s=self.lambda_)
        columns = chosen.values() if isinstance(chosen, dict) else [chosen]
        return np.array([np.asarray(column).ravel() for column in columns])


class GlmnetRegressor(RegressorMixin, _Glmnet):
    """The Gaussian elastic net, whose penalty is chosen by `cv_glmnet`.

    Parameters
    ----------
    alpha : float
        glmnet's mix, which scikit-learn calls ``l1_ratio``: 1 for the lasso and 0 for ridge.
    lambdas : array_like, optional
        Two or more penalties to choose among, in place of glmnet's own sequence.
    nlambda, lambda_min_ratio, standardize, penalty_factor, lower_limits, upper_limits, thresh, type_measure
        As in `cv_glmnet`.
    fit_intercept : bool
        Whether to fit an intercept.
    cv : int or splitter
        The number of shuffled folds, or a splitter that holds each row out once.
    rule : {"1se", "min"}
        The largest penalty within one standard error of the least error, or the penalty that has it.
    random_state : int or RandomState, optional
        Seeds the folds.

    Attributes
    ----------
    coef_, intercept_
        The chosen model.
    lambda_ : float
        Its penalty.
    cv_fit_
        The result of `cv_glmnet`.

    Examples
    --------
    >>> from rstyle import data
    >>> from rstyle.estimators import GlmnetRegressor
    >>> cars = data("Auto")
    >>> X, y = cars.drop(columns=["mpg", "name"]), cars["mpg"]
    >>> round(GlmnetRegressor(rule="min", random_state=0).fit(X, y).score(X, y), 2)
    0.82
    """

    def fit(self, X: MatrixLike, y: VectorLike) -> Self:
        """Choose the penalty, and fit all the rows with it."""
        X, y = self._training_data(X, y)
        (estimates,) = self._tune(X, y, self._folds(X, y), "gaussian")
        self.intercept_, self.coef_ = float(estimates[0]), estimates[1:]
        return self

    def predict(self, X: MatrixLike) -> np.ndarray:
        """The chosen model's predictions."""
        return self._linear_predictor(X)


class GlmnetClassifier(ClassifierMixin, _Glmnet):
    """The binomial or multinomial elastic net, whose penalty is chosen by `cv_glmnet`.

    Its parameters and attributes are those of `GlmnetRegressor`, with ``classes_``. Shuffled folds are stratified, and
    ``coef_`` has a row for each class, or a single row for two classes.

    Examples
    --------
    >>> from rstyle import data
    >>> from rstyle.estimators import GlmnetClassifier
    >>> iris = data("iris")
    >>> model = GlmnetClassifier(random_state=0).fit(iris.iloc[:, :4], iris["Species"])
    >>> list(model.predict(iris.iloc[[0, 149], :4]))
    ['setosa', 'virginica']
    """

    def fit(self, X: MatrixLike, y: VectorLike) -> Self:
        """Choose the penalty, and fit all the rows with it."""
        X, y = self._training_data(X, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        labelled = pd.Categorical.from_codes(codes, pd.Index(self.classes_).astype(str))
        family = "multinomial" if len(self.classes_) > 2 else "binomial"
        estimates = self._tune(X, labelled, self._folds(X, codes), family)
        self.intercept_, self.coef_ = estimates[:, 0], estimates[:, 1:]
        return self

    def decision_function(self, X: MatrixLike) -> np.ndarray:
        """Each class's linear predictor; for two classes, the log-odds of the second."""
        scores = self._linear_predictor(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: MatrixLike) -> np.ndarray:
        """Each class's probability."""
        scores = self._linear_predictor(X)
        return np.asarray(expit(scores * [-1, 1]) if len(self.classes_) == 2 else softmax(scores, axis=1))

    def predict(self, X: MatrixLike) -> np.ndarray:
        """The most probable class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])
