from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text

from rstyle import binomial, data, glm, lm, plot


@pytest.fixture
def fit():
    return lm("mpg ~ wt + hp", data("mtcars"))


def points(ax):
    return next(line for line in ax.lines if line.get_marker() == "o").get_xydata().T


def row_labels(ax):
    return [text for text in ax.texts if text.get_text()[0].isalpha()]


def test_the_default_panels(fit):
    titles = [ax.get_title() for ax in plot(fit)]
    assert titles == ["Residuals vs Fitted", "Q-Q Residuals", "Scale-Location", "Residuals vs Leverage"]


def test_panels_hold_the_diagnostics(fit):
    axes = plot(fit, which=range(1, 7))
    np.testing.assert_allclose(points(axes[0]), [fit.fitted(), fit.residuals])
    np.testing.assert_allclose(points(axes[2])[1] ** 2, fit.rstandard().abs())
    np.testing.assert_allclose(points(axes[4]), [fit.hatvalues(), fit.rstandard()])
    np.testing.assert_allclose(points(axes[5])[1], fit.cooks_distance())
    assert points(axes[1])[0].max() == pytest.approx(2.153875)


def test_the_extreme_rows_are_labelled_apart(fit):
    axes = plot(fit, which=range(1, 7))
    axes[0].figure.canvas.draw()
    assert {text.get_text() for text in row_labels(axes[0])} == {"Toyota Corolla", "Fiat 128", "Chrysler Imperial"}
    assert {text.get_text() for text in row_labels(axes[4])} == {"Toyota Corolla", "Maserati Bora", "Chrysler Imperial"}
    for ax in axes:
        boxes = [Text.get_window_extent(text) for text in row_labels(ax)]
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_the_smoother_is_lowess(fit):
    curve = next(line for line in plot(fit, which=1).lines if line.get_label() == "_lowess").get_ydata()
    # R's lowess(fitted(fit), residuals(fit))$y at its two ends.
    assert curve[[0, -1]] == pytest.approx([2.322774, 2.029793], abs=1e-4)


def test_a_glm_has_its_own_axes_and_draws_where_told():
    _, given = plt.subplots(1, 2)
    axes = plot(glm("am ~ wt", binomial, data("mtcars")), which=[1, 2], ax=given, id_n=0)
    assert list(axes) == list(given)
    assert [ax.get_ylabel() for ax in axes] == ["Pearson Residuals", "|Std. Deviance resid.|"]
    assert not axes[0].texts


def test_a_balanced_design_is_plotted_by_level():
    ax = plot(lm("breaks ~ wool + tension", data("warpbreaks")), which=5)
    assert ax.get_title().startswith("Constant Leverage")
    assert sorted(set(points(ax)[0])) == list(range(6))


def test_rows_of_leverage_one_are_left_out():
    with pytest.warns(UserWarning, match="Ferrari Dino"):
        ax = plot(lm("mpg ~ wt + factor(carb)", data("mtcars")), which=5)
    assert points(ax).shape == (2, 30)


def test_an_unknown_panel_is_refused(fit):
    with pytest.raises(ValueError, match="which"):
        plot(fit, which=7)


def test_long_row_labels_stay_distinct():
    cars = data("mtcars").set_axis([f"A car with a very long description, number {i}" for i in range(32)])
    labels = {text.get_text() for text in plot(lm("mpg ~ wt", cars), which=1).texts}
    assert len(labels) == 3
    assert max(map(len, labels)) < 30
