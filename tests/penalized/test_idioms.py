"""What R's scripts do with the values that a fit gives."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle import assess_glmnet, coef, confusion_glmnet, cv_glmnet, glmnet, plot, poisson, predict, roc_glmnet


@pytest.mark.parametrize("classes", [(0, 1), (-1.0, 1.0), (False, True), (0.1 * 3, 2.5), ("0", "1"), ("no", "yes")])
def test_predicted_classes_equal_the_response_in_any_container(d, classes):
    y = np.array(classes)[(d.y > 0).astype(int)]
    fit = glmnet(d.x, y, "binomial")
    right = np.mean((predict(fit, d.x, s=0.02) > 0) == (d.y > 0))
    predicted = pickle.loads(pickle.dumps(predict(fit, d.x, s=0.02, type="class")))
    for held in (predicted, predicted.to_pandas(), np.ravel(predicted)):
        for response in (y, pd.Series(y), y.tolist()):
            assert np.mean(held == response) == np.mean(response == held) == right > 0.7
            assert np.mean(held != response) == pytest.approx(1 - right)
    assert set(np.ravel(predicted)) == set(fit.classnames)


def test_a_mask_picks_coefficients_with_their_names(d):
    b = coef(glmnet(d.frame, d.y), s=0.3)
    column = b.iloc[:, 0]
    assert b[b != 0].to_dict() == column[column != 0].to_dict()
    assert len(b[b != 0]) < len(b)
    assert b[column != 0].shape == (len(b[b != 0]), 1)
    b[b < 0] = 0
    assert b.min().item() == 0


def test_positions_along_the_path_count_from_one(d):
    cv = cv_glmnet(d.x, d.y, foldid=d.fold)
    assert cv.nzero[1] == cv.nzero["s0"] == 0
    assert cv.nzero[:2].index.tolist() == [1, 2]
    for vector in (cv.nzero, cv.lambda_):
        for position in (0, -1):
            with pytest.raises(ValueError, match="count from 1"):
                vector[position]


def test_lists_take_positions_only_along_the_path(d):
    y = d.responses["multinomial"]
    fit = glmnet(d.x, y, "multinomial", nlambda=5)
    tables = copy.deepcopy(confusion_glmnet(fit, d.x, y))
    assert tables[5] is tables["s4"] is tables.s4
    with pytest.raises(ValueError, match="one of the 5"):
        tables[[1, 2]]
    with pytest.raises(KeyError):
        coef(fit)[1]


@pytest.mark.parametrize("kind", ["binomial", "poisson", "multinomial", "cox", poisson])
def test_predicted_means_are_assessed_as_their_fit_is(d, kind):
    y = d.responses["poisson" if callable(kind) else kind]
    fit = glmnet(d.x, y, kind, lambda_=[0.1, 0.05])
    given = assess_glmnet(predict(fit, d.x, type="response"), newy=y, family=kind)
    for measure, values in assess_glmnet(fit, d.x, y).items():
        np.testing.assert_allclose(given[measure], values)


def test_assessment_of_classes_or_of_no_rows_is_refused(d):
    y = 1 + (d.y > 0)
    fit = glmnet(d.x, y, "binomial")
    with pytest.raises(ValueError, match="predicted classes"):
        confusion_glmnet(predict(fit, d.x, s=0.1, type="class"), newy=y)
    with pytest.raises(ValueError, match="no new rows"):
        assess_glmnet(fit, d.x[:0], y[:0])


def test_logical_and_numeric_test_responses_stand_for_each_other(d):
    fit = glmnet(d.x, d.y > 0, "binomial", lambda_=0.1)
    assert assess_glmnet(fit, d.x, 1 * (d.y > 0)).auc == assess_glmnet(fit, d.x, d.y > 0).auc


def test_roc_curve_plots_one_rate_against_the_other(d):
    curve = roc_glmnet(glmnet(d.x, d.y > 0, "binomial"), d.x, d.y > 0, s=0.1)
    (line,) = plot(curve).lines
    np.testing.assert_array_equal(line.get_xydata(), curve)


def test_options_that_ask_for_nothing(d):
    fit = glmnet(d.frame, d.y, penalty_factor={}, relax=True, maxp=np.inf)
    np.testing.assert_array_equal(coef(fit, gamma=0), coef(glmnet(d.frame, d.y, relax=True), gamma=0))
