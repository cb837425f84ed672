"""At the width of a journal's column, no two labels of a plot touch."""

import itertools

import matplotlib.pyplot as plt
import pytest
from matplotlib.text import Text

from rstyle import cv_glmnet, data, glmnet, lm, na_omit, plot, regsubsets, set_seed, summary, vif

HITTERS, CARS = na_omit(data("Hitters")), data("mtcars")
INCHES = (3.5, 2.8)
PLOTS = {
    "cross-validation": lambda **where: plot(cv_glmnet("Salary ~ .", data=HITTERS, nfolds=3), **where),
    "named curves": lambda **where: plot(glmnet("Salary ~ .", data=HITTERS), label=True, **where),
    "subsets": lambda **where: plot(regsubsets("Salary ~ .", HITTERS, nvmax=19), **where),
    "inflation": lambda **where: plot(vif(lm("Salary ~ .", HITTERS)), **where),
    "named points": lambda **where: plot(lm("mpg ~ wt + hp", CARS), which=2, **where),
}


@pytest.fixture(autouse=True)
def fresh_figures():
    set_seed(1)
    yield
    plt.close("all")


def touching(figure):
    figure.canvas.draw()
    texts = []
    for ax in figure.axes:
        texts += [ax.title, *ax.texts]
        for axis in (ax.xaxis, ax.yaxis, *(child.xaxis for child in ax.child_axes)):
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
            texts += [axis.label, *(label for place, label in ticks if low <= place <= high)]
    # An annotation's own extent takes in its line.
    shown = [
        (text.get_text(), Text.get_window_extent(text)) for text in texts if text.get_visible() and text.get_text()
    ]
    assert len(shown) > 8
    pairs = itertools.combinations(shown, 2)
    return [(one, other) for (one, box), (other, next_box) in pairs if box.padded(-0.5).overlaps(next_box.padded(-0.5))]


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_that_is_made_smaller_afterwards(name):
    figure = PLOTS[name]().figure
    figure.set_size_inches(INCHES)
    assert touching(figure) == []


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_in_small_axes(name):
    figure, ax = plt.subplots(figsize=INCHES, layout="constrained")
    PLOTS[name](ax=ax)
    assert touching(figure) == []


@pytest.mark.parametrize("make", [lambda: lm("mpg ~ wt + hp", CARS), lambda: summary(regsubsets("mpg ~ .", CARS))])
def test_the_text_of_several_panels_shrinks_and_grows_back(make):
    figure = plot(make())[0].figure
    usual, size = figure.axes[0].xaxis.label.get_fontsize(), figure.get_size_inches()
    figure.set_size_inches(3.5, 3.5)
    assert touching(figure) == []
    figure.set_size_inches(size)
    figure.canvas.draw()
    assert figure.axes[0].xaxis.label.get_fontsize() == pytest.approx(usual)


def test_the_user_s_limits_stand():
    ax = PLOTS["named curves"](xlim=[-4, 6])
    limits = ax.get_xlim()
    ax.figure.set_size_inches(INCHES)
    ax.figure.canvas.draw()
    assert ax.get_xlim() == limits


@pytest.mark.parametrize("make", [lambda fit: plot(fit, which=5), lambda fit: plot(vif(fit))])
def test_a_long_label_stays_on_the_page(make):
    ax = make(lm("mpg ~ factor(cyl) + disp + hp + drat + wt + qsec + vs + am + gear + carb", CARS))
    ax.figure.set_size_inches(INCHES)
    ax.figure.canvas.draw()
    label, page = ax.xaxis.label.get_window_extent(), ax.figure.bbox.padded(1)
    assert page.contains(label.x0, label.y0)
    assert page.contains(label.x1, label.y1)
