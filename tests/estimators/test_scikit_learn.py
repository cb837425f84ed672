import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV, PredefinedSplit, StratifiedKFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from rstyle import cv_glmnet, cv_regsubsets, data, runif, set_seed
from rstyle.estimators import BestSubsetRegressor, GlmnetClassifier, GlmnetRegressor

AUTO = data("Auto")
X, Y = AUTO.drop(columns=["mpg", "name", "origin"]), AUTO["mpg"]
FOLDS = np.arange(392) % 5 + 1


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([GlmnetRegressor(), GlmnetClassifier(), BestSubsetRegressor()])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("rule", ["min", "1se"])
def test_the_regressors_are_the_plain_fits(rule):
    options = {"cv": PredefinedSplit(FOLDS), "rule": rule}
    lasso = cv_glmnet(X, Y, alpha=0.5, foldid=FOLDS).predict(X, s=f"lambda.{rule}")
    assert_allclose(GlmnetRegressor(0.5, **options).fit(X, Y).predict(X), np.ravel(lasso))
    subsets = cv_regsubsets(X, Y, foldid=FOLDS, force_in="acceleration")
    model = BestSubsetRegressor(force_in="acceleration", **options).fit(X, Y)
    assert_allclose(model.predict(X), subsets.predict(X, subsets[f"size.{rule}"]))


@pytest.mark.parametrize(("y", "family"), [(Y > 23, "binomial"), (AUTO["origin"], "multinomial")])
def test_the_classifier_is_the_plain_fit(y, family):
    expected = np.squeeze(np.asarray(cv_glmnet(X, y, family=family, foldid=FOLDS).predict(X, type="response")))
    found = GlmnetClassifier(cv=PredefinedSplit(FOLDS)).fit(X, y).predict_proba(X)
    assert_allclose(found[:, 1] if family == "binomial" else found, expected)


def test_a_pipeline_in_a_parallel_grid_search():
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), GlmnetRegressor(random_state=0))
    search = GridSearchCV(pipeline, {"glmnetregressor__alpha": [0.1, 1]}, cv=3, n_jobs=2).fit(X, Y)
    assert search.score(X, Y) > 0.75
    assert "horsepower" in search.best_estimator_[-1].cv_fit_.coef().index


def test_random_state_seeds_the_folds_and_leaves_rs_stream():
    set_seed(1)
    first, again, other = (GlmnetRegressor(random_state=seed).fit(X, Y).cv_fit_.cvm for seed in (0, 0, 1))
    assert first.equals(again) and not first.equals(other)
    assert runif(1)[0] == pytest.approx(0.2655086631)


def test_a_splitter_that_is_no_partition_is_refused():
    with pytest.raises(ValueError, match="each row out once"):
        GlmnetRegressor(cv=TimeSeriesSplit(4)).fit(X, Y)


def test_scikit_learns_default_folds_are_stratified_for_classes():
    iris = data("iris")  # sorted by class, so that plain folds would hold out most of one
    X, y = iris.iloc[:, :4], iris["Species"]
    default, stratified = (GlmnetClassifier(cv=cv, nlambda=10).fit(X, y) for cv in (None, StratifiedKFold(5)))
    np.testing.assert_array_equal(default.cv_fit_.cvm, stratified.cv_fit_.cvm)
