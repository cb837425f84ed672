"""R's order of arguments for relaxed fits, and the scale of predictions that are assessed."""

import numpy as np
import pytest

from rstyle import Gamma, assess_glmnet, binomial, coef, confusion_glmnet, cv_glmnet, data, glmnet, predict, roc_glmnet

CARS = data("mtcars")
X = CARS[["wt", "hp", "qsec"]]


@pytest.mark.parametrize("function", [glmnet, cv_glmnet])
def test_a_relaxed_fit_takes_gamma_after_s(function):
    fit = function(X, CARS["carb"], family="poisson", relax=True)
    by_name = predict(fit, X, s=0.2, gamma=0.5, type="response")
    np.testing.assert_array_equal(predict(fit, X, 0.2, 0.5, "response"), by_name)
    np.testing.assert_array_equal(coef(fit, 0.2, 0.5), coef(fit, s=0.2, gamma=0.5))
    for call in (lambda: predict(fit, X, 0.2, "response"), lambda: coef(fit, 0.2, True)):
        with pytest.raises(TypeError, match="takes gamma where"):
            call()
    with pytest.raises(TypeError, match="twice"):
        coef(fit, 0.2, 0.5, gamma=1)


@pytest.mark.parametrize(
    ("family", "response"),
    [("binomial", "am"), (binomial(), "am"), ("poisson", "carb"), (Gamma("log"), "mpg"), ("multinomial", "gear")],
)
@pytest.mark.filterwarnings("ignore:.*fewer than")
def test_bare_means_need_their_type(family, response):
    y = CARS[response]
    fit = glmnet(X, y, family=family)
    right = dict(assess_glmnet(fit, X, y, s=0.05))
    marked, links = predict(fit, X, s=0.05, type="response"), np.array(predict(fit, X, s=0.05))
    means = np.array(marked).round(12)
    with pytest.raises(ValueError, match='type="link" or type="response"'):
        assess_glmnet(means, newy=y, family=family)
    for given, kind in ((marked, None), (means, "response"), (links, "link")):
        found = assess_glmnet(given, newy=y, family=family, type=kind)
        for name, value in right.items():
            np.testing.assert_allclose(found[name], value, rtol=1e-8)


def test_numbers_that_can_be_read_only_one_way_need_no_type():
    y, fit = CARS["am"], glmnet(X, CARS["am"], family="binomial")
    links, means = (np.ravel(predict(fit, X, s=0.05, type=kind)) for kind in ("link", "response"))
    right = np.asarray(confusion_glmnet(fit, X, y, s=0.05))
    np.testing.assert_array_equal(confusion_glmnet(links, newy=y), right)
    np.testing.assert_array_equal(confusion_glmnet(means.round(), newy=y, type="response"), right)
    np.testing.assert_array_equal(roc_glmnet(means, newy=y), roc_glmnet(links, newy=y))
    with pytest.raises(ValueError, match="probabilities"):
        confusion_glmnet(means, newy=y)
    with pytest.raises(ValueError, match="does not suit"):
        confusion_glmnet(links, newy=y, type="response")


@pytest.mark.parametrize("weights", [None, 1 + np.arange(1, 33) % 4])
def test_the_auc_of_counts_weighs_each_fold_by_its_rows(weights):
    counts, folds = CARS[["carb", "gear"]].to_numpy(), np.arange(32) % 3 + 1
    cv = cv_glmnet(X, counts, weights, family="binomial", type_measure="auc", foldid=folds, keep=True)
    shares, eta = np.ones(32) if weights is None else weights, np.asarray(cv.fit_preval)[:, 19]
    areas = []
    for rows in (folds == fold for fold in (1, 2, 3)):
        pairs = np.outer(shares[rows] * counts[rows, 1], shares[rows] * counts[rows, 0])
        areas.append(np.average((1 + np.sign(eta[rows, None] - eta[rows])) / 2, weights=pairs))
    assert np.asarray(cv.cvm)[19] == pytest.approx(np.average(areas, weights=np.bincount(folds, shares)[1:]))
