import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rstyle import cv_regsubsets, data, plot, regsubsets, summary
from tests.subsets.problems import regression


def texts(labels):
    return [label.get_text() for label in labels]


@pytest.mark.parametrize(("scale", "key", "sign"), [("bic", "bic", 1), ("Cp", "cp", 1), ("adjr2", "adjr2", -1)])
def test_the_best_subset_is_the_top_row_and_the_darkest(scale, key, sign):
    fit = regsubsets("Balance ~ .", data("Credit"), nbest=2)
    ax, table = plot(fit, scale=scale), summary(fit)
    shades, order = ax.images[0].get_array()[::-1], np.argsort(sign * table[key].to_numpy())
    assert_array_equal(~shades.mask, table.which.to_numpy()[order])
    assert (np.diff(shades[:, 0]) >= 0).all()
    assert texts(ax.get_xticklabels()) == fit.xnames
    assert_allclose([float(label) for label in texts(ax.get_yticklabels())][::-1], table[key].iloc[order], 5e-3)
    assert ax.get_ylabel() == scale


def test_labels_are_checked_and_stay_text():
    fit = regsubsets(*regression(0, p=2))
    assert texts(plot(fit, ["1", "$a$", "b"]).get_xticklabels())[1] == r"\$a\$"
    with pytest.raises(ValueError, match="3 values"):
        plot(fit, ["a", "b"])


def test_criteria_show_every_subset_and_the_optimum():
    table = summary(regsubsets("Balance ~ .", data("Credit"), nbest=3))
    axes = plot(table)
    assert [ax.get_ylabel() for ax in axes] == ["RSS", "Adjusted R²", "Cp", "BIC"]
    others, best, optimum = axes[3].lines
    assert (len(others.get_xdata()), len(best.get_xdata())) == (16, 8)
    assert_allclose(optimum.get_xydata(), [[4, table.bic.min()]])


def test_wide_data_has_no_cp_and_shows_only_the_columns_used():
    fit = regsubsets(*regression(0, n=20, p=500), method="forward")
    assert len(plot(fit).get_xticklabels()) == 9
    assert not plot(summary(fit))[2].lines
    with pytest.raises(ValueError, match="error variance"):
        plot(fit, scale="Cp")


def test_cross_validation_marks_both_sizes():
    cv = cv_regsubsets("Balance ~ .", data("Credit"), foldid=np.arange(400) % 10 + 1)
    ax = plot(cv)
    assert_allclose(ax.lines[0].get_ydata().astype(float), cv.cvm)
    assert [line.get_xdata()[0] for line in ax.lines[-2:]] == [cv.size_min, cv.size_1se]


@pytest.mark.parametrize("option", [{"col": -3}, {"col": []}, {"col": "nope"}, {"labels": 3}])
def test_bad_options_are_named(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must"):
        plot(regsubsets(*regression(0)), **option)


def test_plot_of_a_bare_vector_points_to_matplotlib():
    with pytest.raises(TypeError, match="matplotlib"):
        plot(summary(regsubsets("mpg ~ .", data("mtcars"))).rss, type="l")
