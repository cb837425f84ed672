"""What the plots hold, and that they can be drawn."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

import rstyle
from rstyle import r
from rstyle.graphics import ticks

ODD = "$x_{1$ 5%"


@pytest.fixture
def cars():
    return r.data("mtcars")


@pytest.fixture(autouse=True)
def drawable(tmp_path, monkeypatch):
    """Whatever a test drew must render, cropped as a notebook crops it."""
    monkeypatch.chdir(tmp_path)
    yield
    if plt.get_fignums():
        plt.gcf().savefig(io.BytesIO(), format="raw", dpi=40, bbox_inches="tight")


def labels():
    return plt.gca().get_xlabel(), plt.gca().get_ylabel()


def test_default_labels_come_from_the_source(cars):
    r.plot(r.labelled("log(a)", [1, 2]), y=r.labelled("b", [3, 4]))
    assert labels() == ("log(a)", "b")
    r.plot(pd.Series([1, 2], name="height"))
    assert labels() == ("Index", "height")
    r.plot("mpg ~ log(wt)", cars)
    assert labels() == ("log(wt)", "mpg")


def test_null_takes_a_histograms_title_away():
    r.hist([1, 2], main=None)
    assert (plt.gca().get_title(), *labels()) == ("", "x", "Frequency")


def test_long_tick_labels_of_own_plots_stay_on_the_page(cars):
    r.plot(r.regsubsets("mpg ~ .", cars), scale="adjr2")
    assert min(plt.gca().get_tightbbox().min) >= 0


def test_a_subset_keeps_each_rows_colour(cars):
    r.plot("mpg ~ wt", data=cars, subset="am == 1", col=cars["am"] + 1)
    assert {to_hex(colour) for colour in plt.gca().collections[0].get_edgecolors()} == {"#df536b"}


def test_a_crowd_of_several_colours_loses_no_point():
    x = np.arange(5000.0)
    r.plot(x, x, col=["red", "blue"])
    reds = np.concatenate([line.get_xdata() for line in plt.gca().lines if to_hex(line.get_color()) == "#ff0000"])
    assert_allclose(np.sort(reds), x[::2])


def test_abline_draws_a_fit_and_leaves_the_limits(cars):
    r.plot(cars["wt"], cars["mpg"])
    limits = plt.gca().axis()
    r.abline(r.lm("mpg ~ wt", cars))
    x, y = plt.gca().lines[-1].get_data()
    assert_allclose(y, 37.285126 - 5.344472 * np.asarray(x), rtol=1e-5)
    r.points(100, 100)
    assert plt.gca().axis() == limits


@pytest.mark.parametrize("draw", [rstyle.plot, r.plot])
def test_own_plots_take_parameters_and_can_be_added_to(draw, cars):
    draw(r.lm("mpg ~ wt", cars), which=1, xlab=ODD, ylim=[-10, 10], pch=19, col="tomato")
    r.abline(h=2)
    ax = plt.gca()
    assert ax.get_xlabel() == ODD.replace("$", r"\$")
    assert_allclose(ax.get_ylim(), [-10.8, 10.8])
    assert "#ff6347" in [to_hex(line.get_color()) for line in ax.lines]
    assert list(ax.lines[-1].get_ydata()[:2]) == [2, 2]


def test_own_plots_share_a_page(cars):
    r.par(mfrow=[1, 3])
    r.plot(r.regsubsets("mpg ~ wt + hp", cars), scale="Cp", main="one")
    r.validationplot(r.pcr("mpg ~ wt + hp", data=cars), main="two", lwd=3)
    r.plot(rstyle.vif(r.lm("mpg ~ wt + hp", cars)), main="three")
    assert [ax.get_title() for ax in plt.gcf().axes] == ["one", "two", "three"]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: r.plot([1, 2], main=ODD, sub=ODD, xlab=ODD, ylab=ODD),
        lambda: r.barplot(r.c(**{ODD: 1})),
        lambda: r.boxplot({ODD: [1, 2], "b": [2, 3]}),
        lambda: r.pairs(pd.DataFrame({ODD: [1, 2], "b": ["u", "v"]})),
        lambda: (r.plot([1, 2]), r.text(1, 1, ODD), r.mtext(ODD), r.axis(3, 1, ODD)),
        lambda: (r.plot([1, 2]), r.legend("top", ODD, title=ODD, fill=2), r.legend(1, 2, ODD, lty=2, pch="$")),
    ],
)
def test_labels_stay_text(draw):
    draw()
    plt.gcf().canvas.draw()
    texts = [text.get_text() for text in plt.gcf().findobj(plt.Text)]
    texts += [label for artist in plt.gca().artists if hasattr(artist, "ticks") for label in artist.ticks()[1]]
    assert ODD.replace("$", r"\$") in texts
    assert ODD not in texts


@pytest.mark.parametrize(
    ("code", "part"),
    [
        ("hat(beta)[1]", r"{\hat{β}}_{1}"),
        ("Adjusted ~ R^2", r"Adjusted\ {R}^{2}"),
        ("frac(a, sqrt(b)) %+-% log(lambda)", r"\frac{a}{\sqrt{b}}\pm log(λ)"),
        (r"""paste("5% of $a_{1}^2 \\ ~ # it's", -sum(x[i], i == 1, n))""", r"5\%\ of\ \$a\_\{1\}"),
    ],
)
def test_expressions_are_set_as_mathematics(code, part):
    r.plot([1, 2], xlab=r.expression(code))
    assert part in labels()[0]


@pytest.mark.parametrize("kind", list("plbcohsS"))
def test_each_type_draws_around_missing_values(kind):
    r.plot([1, 2, r.NA, 4, 3], type=kind, lty=[2, 0], col=[1, 2], log="y")
    assert plt.gca().lines or plt.gca().collections


def test_plot_chooses_by_what_it_is_given(cars):
    r.plot(r.factor(cars["cyl"]), cars["mpg"])
    assert len(plt.gca().collections[0].get_paths()) == 3
    r.plot(r.table(cars["cyl"], cars["am"]))
    assert len(plt.gca().collections[0].get_paths()) == 6
    r.plot(r.sqrt, 0, 4)
    assert plt.gca().lines[0].get_ydata()[-1] == 2
    r.curve("x^2", add=True)
    assert_allclose(plt.gca().lines[1].get_ydata()[-1], 16)
    r.plot(cars.r[:, 1:3])
    assert len(plt.gcf().axes) == 9


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.lines([1, 2]), "call plot"),
        (lambda: r.plot([1, 2], [1, 2, 3]), "lengths differ"),
        (lambda: r.plot([r.NA, r.NA]), "finite 'ylim'"),
        (lambda: r.plot([1, 2], col="redd"), "invalid color name 'redd'"),
        (lambda: r.plot([1, 2], lty="wavy", type="l"), "line type"),
        (lambda: r.hist([1, 5], breaks=[0, 2]), "not counted"),
        (lambda: r.density([1, r.NA]), "missing"),
        (lambda: r.curve("y + 1"), "contains 'x'"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()


def test_breaks_cover_the_data_and_count_all_of_it():
    rng = np.random.default_rng(0)
    for _ in range(100):
        x = (rng.normal(rng.normal(0, 50), size=rng.integers(1, 30)) * 10 ** rng.uniform(-4, 6)).round(rng.integers(4))
        breaks = ticks.pretty(x.min(), x.max(), 5)
        assert breaks[0] <= x.min() <= x.max() <= breaks[-1]
        assert r.sum(r.hist(x, plot=False, right=bool(rng.integers(2)))["counts"]) == len(x)
