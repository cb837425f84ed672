import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rstyle import coef, cv_regsubsets, data, glance, predict, regsubsets, summary, tidy
from tests.subsets.problems import regression


def by_hand(x, y, folds, weights, sizes, **options):
    total = np.zeros(sizes)
    for fold in np.unique(folds):
        out = folds == fold
        fit = regsubsets(x[~out], y[~out], weights[~out], **options)
        for id in range(1, sizes + 1):
            total[id - 1] += weights[out] @ (y[out] - predict(fit, x[out], min(id, len(fit.subsets)))) ** 2
    return total / weights.sum()


@pytest.mark.parametrize(
    ("n", "p", "nfolds", "options"),
    [
        (60, 7, 4, {}),
        (30, 4, 30, {"method": "backward"}),
        (60, 7, 3, {"method": "seqrep", "intercept": False}),
        (60, 7, 5, {"force_in": 2, "force_out": 5}),
        (25, 90, 5, {"method": "forward", "nvmax": 5}),
        (200, 36, 3, {"nvmax": 4}),
    ],
)
def test_the_errors_are_those_of_selecting_within_each_fold(n, p, nfolds, options):
    x, y = regression(0, n, p)
    x, folds, weights = x + 3, np.arange(n) % nfolds + 1, np.arange(n) % 7.0
    cv = cv_regsubsets(x, y, weights, foldid=folds, **options)
    assert_allclose(cv.cvm, by_hand(x, y, folds, weights, len(cv.cvm), **options))


@pytest.mark.filterwarnings("ignore:.*linear dependencies")
def test_a_dummy_that_one_fold_holds_alone():
    x, y = regression(1, p=3)
    x, folds = np.column_stack([x, np.arange(60) == 7]), np.arange(60) % 5 + 1
    assert_allclose(cv_regsubsets(x, y, foldid=folds).cvm, by_hand(x, y, folds, np.ones(60), 4))
    with pytest.raises(ValueError, match="fold 3, force_in holds 'd'"):
        cv_regsubsets(x, y, foldid=folds, force_in=4)


def test_sizes_not_rows_choose_the_model():
    Credit = data("Credit").assign(fold=np.arange(400) % 5 + 1)
    cv = pickle.loads(pickle.dumps(cv_regsubsets("Balance ~ . - fold", Credit, force_in="Age", foldid="fold")))
    assert cv.cvm.idxmin() == cv["size.min"] >= cv.size_1se
    assert len(coef(cv)) == cv.size_1se + 1
    assert len(coef(cv, "size.min")) == cv.size_min + 1
    assert_allclose(predict(cv, Credit, s=3), predict(cv.refit(3)))
    assert tidy(cv)["size"].tolist() == list(range(2, 9))
    assert glance(cv)["nobs"].item() == 400
    assert summary(cv).selected["size.1se"] == list(coef(cv).index[1:])
    assert str(cv).splitlines()[-3].split() == ["Size", "Measure", "SE"]
    assert "size.1se: Age, Income" in str(summary(cv))
    with pytest.raises(ValueError, match="s must be at least 2"):
        coef(cv, 1)
