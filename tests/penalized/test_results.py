import copy
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from rstyle import assess_glmnet, confusion_glmnet, cv_glmnet, formula, glmnet, makeX, names


def test_results_pickle_copy_and_report(d, family):
    cv = cv_glmnet(d.frame, d.responses[family], family=family, nlambda=6, relax=True, keep=True, exclude=lambda x: [5])
    for result in (cv, cv.glmnet_fit, cv.summary(), cv.glmnet_fit.summary()):
        for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
            assert repr(twin) == repr(result)
        assert "<table" in result.to_html()
        for name in names(result):
            assert repr(pickle.loads(pickle.dumps(result[name]))) == repr(result[name])
    assert "e" not in set(cv.glmnet_fit.tidy()["term"])


def test_editing_data_or_components_changes_no_fit(d):
    lambdas, new = np.array([0.01, 0.3]), d.x[:3].copy()
    fit = glmnet(d.x, d.y, lambda_=lambdas)
    before = fit.predict(new)
    assert lambdas.tolist() == [0.01, 0.3]
    d.x[:], lambdas[:] = 0, 0
    for component in (fit.a0, fit.lambda_, fit.beta, fit.coef()):
        component.iloc[:] = 7.0
    fit.coef().columns.name = "renamed"
    np.testing.assert_array_equal(fit.predict(new), before)
    assert fit.coef().columns.name == "step"


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, sp.csr_array, pd.DataFrame])
def test_predictions_are_the_coefficients_applied(d, layout):
    x = np.column_stack([d.x, d.rng.normal(size=(120, 200))])
    fit = glmnet(x, d.y, dfmax=8)
    coefficients = fit.coef().to_numpy()
    new = np.where(coefficients[1:].any(axis=1), x, np.nan)
    np.testing.assert_allclose(fit.predict(layout(new)), coefficients[0] + x @ coefficients[1:], atol=1e-12)


def test_a_formula_predicts_from_variables_or_columns(d):
    frame = d.frame.assign(y=d.y, g=d.responses["binomial"])
    fit = glmnet("y ~ a + g", frame)
    columns = pd.DataFrame({"gyes": frame["g"] == "yes", "a": frame["a"]})
    for new in (frame, columns, columns.iloc[:, ::-1].to_numpy(float)):
        np.testing.assert_allclose(fit.predict(new, 0.1), fit.predict(newdata=frame, s=0.1))
    assert formula(fit) == "y ~ a + g"
    assert str(fit.call) == "glmnet(formula = y ~ a + g, data = frame)"


def test_an_incomplete_row_has_no_class(d):
    fit = glmnet(d.x, d.responses["multinomial"], "multinomial")
    d.x[0] = np.nan
    assert fit.predict(d.x[:2], 0.05, "class").is_na().tolist() == [True, False]


def test_values_by_column_are_matched_by_name(d):
    expected = glmnet(d.frame, d.y, penalty_factor=[1, 1, 1, 0, 1]).coef()
    for factors in ({"d": 0}, pd.Series([1, 0, 1, 1, 1], index=list("edcba"))):
        pd.testing.assert_frame_equal(glmnet(d.frame, d.y, penalty_factor=factors).coef(), expected)


def test_names_that_an_array_cannot_have_are_ignored(d):
    factors = pd.Series([1, 1, 1, 0, 1], index=list("abcde"))
    assert glmnet(d.x, d.y, penalty_factor=factors).beta.iloc[3, 0] != 0


def test_relaxed_coefficients_are_least_squares(d):
    relaxed = glmnet(d.x, d.y, relax=True, thresh=1e-20).relaxed.coef().to_numpy()[:, 8]
    columns = np.column_stack([np.ones(120), d.x])[:, relaxed != 0]
    np.testing.assert_allclose(relaxed[relaxed != 0], np.linalg.lstsq(columns, d.y)[0])


def test_summaries_list_entries_and_choices(d):
    cv = cv_glmnet(d.frame, d.y, foldid=d.fold)
    assert list(cv.glmnet_fit.summary().entries.index[:3]) == ["a", "b", "c"]
    chosen = cv.summary().coefficients["lambda.1se"]
    np.testing.assert_array_equal(chosen, cv.coef().loc[chosen.index, "lambda.1se"])
    assert "none" in repr(glmnet(d.x, d.y, lambda_=99).summary())


def test_test_data_may_lack_a_class(d):
    classes = d.responses["multinomial"]
    fit, some = glmnet(d.x, classes, "multinomial"), classes != "low"
    wrong = np.mean(np.ravel(fit.predict(d.x[some], 0.02, "class")) != classes[some])
    assert assess_glmnet(fit, d.x[some], classes[some], s=0.02)["class"] == pytest.approx(wrong)
    assert f"{1 - wrong:.4g}" in repr(confusion_glmnet(fit, d.x[some], classes[some], s=0.02))


def test_the_share_correct_follows_the_labels_when_one_class_is_predicted(d):
    truth = np.arange(120) < 90
    assert "Percent Correct:  0.75" in repr(confusion_glmnet(glmnet(d.x, truth, "binomial"), d.x, truth, s=9))


def test_a_very_wide_path_prints_shortened(d):
    fit = glmnet(d.rng.normal(size=(20, 4000)), d.y[:20], nlambda=40, control={"devmax": 1, "fdev": 0})
    assert "suppressing 8 columns and 877 rows" in repr(fit.coef())


@pytest.mark.parametrize("impute", [False, True])
def test_make_x_is_the_same_dense_and_sparse(impute):
    train, test = {"g": ["b", None, "a"], "v": [0, 2, None]}, {"v": [None], "g": ["c"]}
    dense, sparse = (makeX(train, test, impute, sparse) for sparse in (False, True))
    for part in ("x", "xtest"):
        np.testing.assert_array_equal(sparse[part].toarray(), dense[part])
        assert sparse[part].columns == tuple(dense[part].labels(1)) == ("ga", "gb", "gc", "v")
