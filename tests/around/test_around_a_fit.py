"""Diagnostics checked against their definitions, where R is wrong or has no answer, and their refusals."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rstyle as rs
from rstyle import r
from rstyle.influence.abbreviations import abbreviated
from rstyle.values import Vector

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")


@pytest.fixture
def cars():
    return rs.data("mtcars")


def mean_of(x, i):
    return rs.rows(x, i).mean()


@pytest.mark.parametrize("seed", range(3))
def test_influence_is_what_refitting_without_each_row_gives(seed):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(14, 3)), rng.permutation(14), ["y", "a", "b"]).assign(w=rng.uniform(1, 3, 14))
    d.iloc[2, 3], d.iloc[5, 1] = 0, np.nan
    fit = rs.lm("y ~ a + b", d, weights="w", na_action="na.exclude")
    changes, ratios, sigmas = rs.dfbeta(fit), rs.covratio(fit), rs.lm_influence(fit)["sigma"]
    assert list(changes.index) == list(d.index.delete(2))
    assert np.isnan(rs.dffits(fit)[d.index[5]])
    for label in d.index.delete([2, 5]):
        without = rs.lm("y ~ a + b", d.drop(label), weights="w")
        assert_allclose(changes.loc[label], rs.coef(fit) - rs.coef(without))
        assert_allclose(sigmas[label], rs.sigma(without))
        assert_allclose(ratios[label], np.linalg.det(rs.vcov(without)) / np.linalg.det(rs.vcov(fit)))


def test_rows_without_identities_give_r_values(cars):
    columns = {name: cars[name].to_numpy() for name in ("mpg", "wt")}
    fit, matrix = rs.lm("mpg ~ wt", columns), cars.to_numpy()
    results = [rs.dffits(fit), rs.dfbetas(fit), rs.influence_measures(fit).infmat, rs.hat(matrix), rs.prcomp(matrix).x]
    assert all(isinstance(result, Vector) for result in results)
    assert rs.hat(cars).index.equals(cars.index) and rs.prcomp(cars).x.index.equals(cars.index)


def test_names_are_abbreviated_as_r_does():
    known = {"poly(x, 2)1": "p(,2", "Infant.Mortality": "In.M", "a b c d e f": "abcdef", "the big apple": "thba"}
    known |= {"income:typeprof": "incm:typp", "income:typewc": "incm:typw", "aeiouae": "aeio", "I(x^2)": "I(^2"}
    assert abbreviated(list(known)) == list(known.values())


def test_weighted_tests_are_those_of_the_rescaled_model(cars):
    plain, doubled = rs.lm("mpg ~ wt", cars), rs.lm("mpg ~ wt", cars, weights=np.full(32, 2.0))
    assert_allclose(float(rs.bptest(doubled).statistic), float(rs.bptest(plain).statistic))
    fit = rs.lm("mpg ~ wt", cars, weights="carb")
    squares = rs.residuals(fit, "pearson") ** 2
    auxiliary = rs.summary(rs.lm("squares ~ wt", cars.assign(squares=squares)))
    assert_allclose(float(rs.bptest(fit).statistic), 32 * auxiliary.r_squared)
    logged = rs.lm("log(mpg) ~ wt", cars, weights="carb")
    gain = rs.logLik(fit) - (rs.logLik(logged) - np.log(cars["mpg"]).sum())
    assert_allclose(np.diff(rs.boxcox(fit, [0, 1], plotit=False).y), gain)


def test_faraways_vif_respects_weights_and_finds_exact_dependence(cars):
    fit = rs.glm("carb ~ wt + hp", rs.poisson, cars)
    assert_allclose(r.faraway_vif(fit), rs.vif(fit))
    table = cars[["wt", "hp"]].assign(twice=2 * cars["wt"])
    assert np.isinf(np.asarray(r.faraway_vif(table))).tolist() == [True, False, True]


def test_ridge_without_a_penalty_is_the_limit_of_small_ones(cars):
    path = rs.coef(rs.lm_ridge("mpg ~ wt + I(2 * wt) + hp", cars, lambda_=[0, 1e-9])).to_numpy()
    assert_allclose(path[0], path[1], rtol=1e-7)


def test_an_aov_fit_serves_wherever_an_lm_fit_does(cars):
    fit, same = rs.aov("mpg ~ wt + hp + drat", cars), rs.lm("mpg ~ wt + hp + drat", cars)
    for use in (rs.drop1, rs.vif, rs.augment, rs.dffits, rs.predict, lambda f: rs.coef(rs.step(f, trace=0))):
        assert use(fit).equals(use(same))
    assert rs.glance(fit)["r.squared"].item() == rs.summary(same).r_squared


def test_the_statistic_gets_positions_from_one_and_further_arguments(cars):
    def shifted(d, i, by):
        with pytest.raises((IndexError, TypeError, ValueError)):
            d.iloc[i]
        assert d.iloc[i - 1].equals(rs.rows(d, i))
        return rs.rows(d, i)["mpg"].mean() + by

    assert rs.boot(cars, shifted, 3, by=100).t0 == pytest.approx(cars["mpg"].mean() + 100)
    assert r.catalogue.find("boot").draws


def test_new_rows_are_matched_to_the_components_by_name(cars):
    components = rs.prcomp(cars, scale=True)
    assert_allclose(rs.predict(components, cars.iloc[:3, ::-1].assign(note="text")), components.x.iloc[:3])


PLOTS = {
    "boxcox": lambda d: rs.boxcox("mpg ~ wt", data=d, plotit=False),
    "ridge": lambda d: rs.lm_ridge("mpg ~ wt + hp", d, lambda_=[0, 1, 2]),
    "prcomp": rs.prcomp,
}


@pytest.mark.parametrize("make", PLOTS.values(), ids=PLOTS)
def test_plots_take_axes_and_titles(make, cars):
    ax = plt.subplots()[1]
    assert rs.plot(make(cars), ax=ax, main="Title") is ax
    assert ax.has_data() and ax.get_title() == "Title"


def test_plots_through_r_fill_the_current_panels(cars):
    r.par(mfrow=r.c(2, 2))
    r.boxcox(r.lm("mpg ~ wt", cars))
    r.halfnorm(r.c(1, -5, 2), 1, labs=r.c("a", "$b$", "c"))
    r.plot(r.boot(cars["mpg"], lambda x, i: r.mean(x.r[i]), 50))
    axes = plt.gcf().axes
    r.dev_off()
    assert [ax.get_ylabel() for ax in axes] == ["log-Likelihood", "Sorted Data", "Density", "t*"]
    assert [text.get_text() for text in axes[1].texts] == [r"\$b\$"]


REFUSALS = {
    "from lm or glm": lambda d: rs.dffits(d),
    "more observations": lambda d: rs.influence_measures(rs.lm("mpg ~ wt", d.iloc[1:3])),
    "missing values": lambda d: rs.prcomp(d.assign(wt=np.nan)),
    "column 'wt' of x must be numeric": lambda d: rs.prcomp(d.assign(wt="heavy")),
    "constant/zero column": lambda d: rs.prcomp(d.assign(wt=0.1), scale=True),
    "response not allowed": lambda d: rs.prcomp("mpg ~ wt", d),
    "lacks the columns": lambda d: rs.predict(rs.prcomp(d), d[["wt"]]),
    "exactly 2 levels": lambda d: rs.t_test("mpg ~ cyl", d),
    "which rows are pairs": lambda d: rs.t_test("mpg ~ am", d, paired=True),
    "essentially constant": lambda d: rs.t_test([2, 2, 2], [3, 3]),
    "not enough observations": lambda d: rs.t_test([1]),
    "infinite": lambda d: rs.t_test([1, 2, np.inf]),
    "row labels": lambda d: rs.cor_test(d["mpg"], d["wt"].iloc[::-1]),
    "same length": lambda d: rs.cor_test([1, 2, 3], [1, 2]),
    "standard deviation is zero": lambda d: rs.cor_test([1, 2, 3], [1, 1, 1]),
    "between 3 and 5000": lambda d: rs.shapiro_test([1, 2]),
    "not constant": lambda d: rs.bptest("mpg ~ 1", data=d),
    "must be positive": lambda d: rs.boxcox("am ~ wt", data=d),
    "offset": lambda d: rs.boxcox("mpg ~ wt + offset(hp)", data=d),
    "none negative": lambda d: rs.lm_ridge("mpg ~ wt", d, lambda_=-1),
    "constant predictor": lambda d: rs.lm_ridge("mpg ~ wt", d.assign(wt=1)),
    "must be a function": lambda d: rs.boot(d, "mean", 5),
    "same values each time": lambda d: rs.boot(d, lambda d, i: np.unique(i - 1), 5),
    "strata": lambda d: rs.boot(d["mpg"], mean_of, 5, strata=[1, 2]),
    "memory": lambda d: rs.boot(d["mpg"], mean_of, 1e12),
    "all equal": lambda d: rs.boot_ci(rs.boot(np.ones(5), mean_of, 9)),
    "no variance": lambda d: rs.boot_ci(rs.boot(d, lambda d, i: rs.coef(rs.lm("mpg ~ wt", d, subset=i)), 40)),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_input_is_refused_with_its_cause(words, cars):
    with pytest.raises((ValueError, TypeError), match=words):
        REFUSALS[words](cars)
