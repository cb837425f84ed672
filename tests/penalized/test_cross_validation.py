import numpy as np
import pytest
import scipy.sparse as sp

from rstyle import Surv, assess_glmnet, cv_glmnet, glmnet, rows


def by_hand(x, y, fold, lambdas, **options):
    errors = np.empty((len(y), len(lambdas)))
    for k in np.unique(fold):
        fit = glmnet(x[fold != k], y[fold != k], lambda_=lambdas, **options)
        errors[fold == k] = (np.asarray(fit.predict(x[fold == k])) - y[fold == k, None]) ** 2
    return errors.mean(axis=0)


@pytest.mark.parametrize(("p", "folds"), [(5, 4), (70, 20), (150, 4)], ids=["merged", "subtracted", "rows"])
@pytest.mark.parametrize("intercept", [True, False])
def test_each_route_equals_refitting_by_hand(d, p, folds, intercept):
    x, fold = d.rng.normal(size=(120, p)) + 3, np.arange(120) % folds + 1
    x[:, 0] = 0.1 + (fold == 2) * d.y  # constant once fold 2 is held out
    y, lambdas = d.y + x[:, 1], [0.5, 0.2, 0.1]
    cv = cv_glmnet(x, y, lambda_=lambdas, foldid=fold, intercept=intercept)
    np.testing.assert_allclose(cv.cvm, by_hand(x, y, fold, lambdas, intercept=intercept), rtol=1e-8)


def test_the_number_of_threads_changes_nothing(d, family):
    one, many = (cv_glmnet(d.x, d.responses[family], family=family, foldid=d.fold, parallel=k) for k in (False, 3))
    assert one.cvm.equals(many.cvm)
    assert one.cvsd.equals(many.cvsd)


def test_a_failure_of_the_whole_fit_releases_the_folds(d):
    with pytest.raises(ValueError, match="constant"):
        cv_glmnet(sp.csc_array(d.x), np.ones(120), parallel=3)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson", "multinomial", "mgaussian"])
def test_kept_predictions_give_the_error(d, family):
    y = d.responses[family]
    cv = cv_glmnet(d.x, y, family=family, foldid=d.fold, keep=True, type_measure="mse", nlambda=10)
    np.testing.assert_allclose(assess_glmnet(cv.fit_preval, newy=y, family=family)["mse"], cv.cvm)


def test_cox_concordance_counts_the_offset(d):
    options = {"family": "cox", "type_measure": "C", "foldid": d.fold, "lambda_": [9, 8]}
    assert cv_glmnet(d.x[:, 1:], d.responses["cox"], offset=d.x[:, 0], **options).cvm[1] > 0.6


def test_rows_of_unlabelled_times_pair_with_any_x(d):
    x, train = d.frame.set_axis(range(500, 620)), np.arange(120, 20, -1)
    times = Surv(np.exp(-d.y))
    fit, expected = glmnet(rows(x, train), rows(times, train), "cox"), glmnet(d.x[20:], times[20:], "cox")
    np.testing.assert_allclose(fit.coef(0.1), expected.coef(0.1), atol=1e-4)
