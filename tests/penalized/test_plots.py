from itertools import combinations, pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from rstyle import cv_glmnet, glmnet


def top_counts(ax):
    return [int(label.get_text()) for label in ax.child_axes[0].get_xticklabels()]


def test_a_path_has_a_curve_for_each_variable(d):
    fit = glmnet(d.frame, d.y)
    ax = fit.plot()
    assert [line.get_label() for line in ax.lines] == list("abcde")
    np.testing.assert_allclose(ax.lines[0].get_xydata().T, [-np.log(fit.lambda_), fit.beta.loc["a"]])
    assert top_counts(ax)[0] == 0
    assert max(top_counts(ax)) == 5
    np.testing.assert_allclose(fit.plot("norm").lines[0].get_xdata(), fit.beta.abs().sum())
    np.testing.assert_allclose(fit.plot("dev").lines[0].get_xdata(), fit.dev_ratio)


@pytest.mark.parametrize("sign_lambda", [-1, 1])
def test_labels_neither_overlap_nor_leave_the_axes(d, sign_lambda):
    names = [f"a long name of predictor {j}" for j in range(49)] + [r"<b>|$\x_1$"]
    x = pd.DataFrame(d.rng.normal(size=(120, 50)), columns=names)
    ax = glmnet(x, d.y, alpha=0).plot(label=True, sign_lambda=sign_lambda)
    ax.figure.canvas.draw()
    boxes, frame = [Text.get_window_extent(text) for text in ax.texts], ax.get_window_extent()
    assert len(boxes) == 50
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(frame.contains(*box.p0) and frame.contains(*box.p1) for box in boxes)


def test_classes_get_a_panel_each_or_one_of_norms(d):
    fit = glmnet(d.x, d.responses["multinomial"], "multinomial")
    assert [ax.get_ylabel() for ax in fit.plot()] == [f"Coefficients: Response {name}" for name in fit.classnames]
    given = plt.subplots()[1]
    assert fit.plot(type_coef="2norm", ax=given) is given


def test_gamma_mixes_the_curves(d):
    fit = glmnet(d.frame, d.y, relax=True)
    np.testing.assert_allclose(fit.plot(gamma=0.5).lines[0].get_ydata(), fit.coef(gamma=0.5).loc["a"])


@pytest.mark.parametrize("relax", [False, True])
def test_the_error_curve_marks_both_choices(d, relax):
    cv = cv_glmnet(d.x, d.y, foldid=d.fold, relax=relax)
    ax, chosen = cv.plot(), cv.relaxed if relax else cv
    marks = [line.get_xdata()[0] for line in ax.lines if len(line.get_xdata()) == 2]
    np.testing.assert_allclose(marks, -np.log([chosen.lambda_min, chosen.lambda_1se]))
    assert ax.get_ylabel() == "Mean-Squared Error"
    assert top_counts(ax)[0] == 0
    assert ax.collections


def test_ticks_stay_apart_where_long_names_squeeze_the_curves(d):
    x = pd.DataFrame(d.rng.normal(size=(120, 30))).add_prefix("a_rather_long_name_for_a_predictor_")
    ax = plt.subplots(figsize=(5, 4))[1]
    glmnet(x, d.y).plot(label=True, ax=ax)
    ax.figure.canvas.draw()
    for axes in (ax, *ax.child_axes):
        boxes = sorted(tuple(label.get_window_extent().intervalx) for label in axes.get_xticklabels())
        assert len(boxes) > 1
        assert all(left[1] < right[0] for left, right in pairwise(boxes))


def test_a_crowd_of_curves_is_one_collection_within_the_limits():
    rng = np.random.default_rng(0)
    fit = glmnet(rng.normal(size=(20, 150)), rng.normal(size=20), alpha=0)
    ax, beta = fit.plot(), fit.beta.to_numpy()
    (crowd,) = ax.collections
    np.testing.assert_allclose([curve[:, 1] for curve in crowd.get_segments()], beta)
    assert ax.get_ylim()[0] < beta.min() < beta.max() < ax.get_ylim()[1]
