import matplotlib.pyplot as plt
import numpy as np
import pytest

from rstyle.components import MSEP, pcr, plsr, validationplot
from rstyle.datasets import data


@pytest.fixture
def fit():
    yield pcr("mpg ~ .", 4, data=data("mtcars"), scale=True, validation="LOO")
    plt.close("all")


def test_the_validation_plot_tells_its_curves_apart_without_colour(fit):
    ax = validationplot(fit, val_type="MSEP", legendpos="topright")
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == ("mpg", "number of components", "MSEP")
    assert [(line.get_label(), line.get_linestyle()) for line in ax.lines] == [("CV", "-"), ("adjCV", "--")]
    np.testing.assert_array_equal(ax.lines[1].get_xydata().T, [range(5), MSEP(fit).val[1, 0]])


def test_each_type_draws_its_numbers(fit):
    np.testing.assert_array_equal(fit.plot().lines[0].get_ydata(), fit.validation["pred"][:, 0, -1])
    np.testing.assert_array_equal(fit.plot("coef", ncomp=2).lines[-1].get_ydata(), fit.coef(2)[:, 0, 0])
    np.testing.assert_array_equal(fit.plot("loadings").lines[-1].get_ydata(), fit.loadings["Comp 2"])
    np.testing.assert_array_equal(fit.plot("scores", comps=[1, 2, 3])[2].lines[0].get_xydata(), fit.scores.iloc[:, 1:3])
    correlation = np.corrcoef(data("mtcars")["cyl"], fit.scores["Comp 1"])[0, 1]
    assert fit.plot("correlation").lines[0].get_xdata()[0] == pytest.approx(correlation)


def test_a_panel_for_each_response_on_the_given_axes(fit):
    given = plt.subplots(1, 2)[1]
    cars = data("mtcars").rename(columns={"hp": "$hp$"})
    axes = validationplot(plsr("cbind(mpg, `$hp$`) ~ wt + qsec", data=cars), ax=given)
    assert list(axes) == list(given)
    assert [ax.get_title() for ax in axes] == ["mpg", r"\$hp\$"]
